//! Cobertura XML, as coverage.py, Istanbul, Coverlet and others write it.

use super::report::Lines;
use super::xml::{Step, Tag, Xml};
use super::{Kind, Report};
use crate::domain::{Branches, Result};

pub(super) fn read(xml: &mut Xml) -> Result<Report> {
    let mut report = Report::new(Kind::Cobertura);
    while let Some(step) = xml.next()? {
        match step {
            Step::Open(tag) if tag.name() == "source" => {
                report.roots.push(xml.content()?.replace('\\', "/"))
            }
            Step::Open(tag) if tag.name() == "class" => {
                report.add_file("", &tag.text("filename"), read_class(xml)?)
            }
            _ => {}
        }
    }
    Ok(report)
}

/// The lines under `<method>` repeat the class's own, or add declarations that never run.
fn read_class(xml: &mut Xml) -> Result<Lines> {
    let mut lines = Lines::default();
    while let Some(part) = xml.child()? {
        if part.name() != "lines" {
            xml.skip()?;
            continue;
        }
        while let Some(record) = xml.child()? {
            let line = lines.add(&record.text("number"), &record.text("hits"));
            let line =
                line.ok_or_else(|| xml.error("a <line> has no numbers in number and hits"))?;
            if let Some(branches) = branches(&record) {
                lines.branches.entry(line).or_default().raise_to(branches);
            }
            xml.skip()?;
        }
    }
    Ok(lines)
}

/// From `condition-coverage="50% (1/2)"`.
fn branches(line: &Tag) -> Option<Branches> {
    let text = line.attribute("condition-coverage")?;
    let (taken, total) = text
        .split_once('(')?
        .1
        .trim_end()
        .trim_end_matches(')')
        .split_once('/')?;
    Some(Branches {
        taken: taken.trim().parse().ok()?,
        total: total.trim().parse().ok()?,
    })
    .filter(|ways| ways.total > 0)
}
