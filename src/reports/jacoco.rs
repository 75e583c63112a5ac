//! JaCoCo's XML report.

use super::report::Lines;
use super::xml::{Step, Tag, Xml};
use super::{Kind, Report};
use crate::domain::{Branches, Result};

pub(super) fn read(xml: &mut Xml, root: &Tag) -> Result<Report> {
    let (mut report, mut groups) = (
        Report::new(Kind::Jacoco),
        vec![root.text("name").into_owned()],
    );
    while let Some(step) = xml.next()? {
        match step {
            Step::Close => drop(groups.pop()),
            Step::Open(tag) if tag.name() == "package" => {
                read_package(xml, &tag, &groups, &mut report)?
            }
            Step::Open(tag) => groups.push(tag.text("name").into_owned()),
        }
    }
    Ok(report)
}

fn read_package(
    xml: &mut Xml,
    package: &Tag,
    groups: &[String],
    report: &mut Report,
) -> Result<()> {
    // The report's own name stands for the module only where there are no groups.
    let group = groups[usize::from(groups.len() > 1)..].join("/");
    while let Some(file) = xml.child()? {
        if file.name() != "sourcefile" {
            xml.skip()?;
            continue;
        }
        let mut lines = Lines::default();
        while let Some(record) = xml.child()? {
            if record.name() == "line" {
                let line = lines.add(
                    &record.text("nr"),
                    &record.attribute("ci").unwrap_or("0".into()),
                );
                let line = line.ok_or_else(|| xml.error("a <line> has no numbers in nr and ci"))?;
                let [taken, missed] =
                    ["cb", "mb"].map(|name| record.text(name).parse::<u16>().unwrap_or(0));
                let total = taken.saturating_add(missed);
                lines
                    .branches
                    .extend((total > 0).then_some((line, Branches { taken, total })));
            }
            xml.skip()?;
        }
        let path = format!("{}/{}", package.text("name"), file.text("name"));
        report.add_file(&group, path.trim_start_matches('/'), lines);
    }
    Ok(())
}
