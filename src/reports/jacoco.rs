//! Reads JaCoCo's XML report.

use super::content::LineReport;
use super::line_records::LineRecords;
use super::xml::{Element, Tag, XmlReader};
use crate::domain::{Branches, Result};

/// Reads the rest of a file whose `root` element has just been opened.
pub(super) fn read(xml: &mut XmlReader, root: &Element) -> Result<LineReport> {
    let mut report = LineReport::default();
    // This holds the name of the report, and then those of the groups that are open.
    let mut open_names = vec![root.attribute_or_empty("name").into_owned()];
    while let Some(tag) = xml.next_tag()? {
        match tag {
            Tag::Open(element) if element.name() == "package" => {
                read_package(xml, &element, &module_name(&open_names), &mut report)?;
            }
            Tag::Open(element) => open_names.push(element.attribute_or_empty("name").into_owned()),
            Tag::Close => {
                open_names.pop();
            }
        }
    }
    Ok(report)
}

/// The report's own name stands for the module only where there are no groups.
fn module_name(open_names: &[String]) -> String {
    match open_names {
        [] => String::new(),
        [report_name] => report_name.clone(),
        [_, groups @ ..] => groups.join("/"),
    }
}

fn read_package(
    xml: &mut XmlReader,
    package: &Element,
    module: &str,
    report: &mut LineReport,
) -> Result<()> {
    let folder = package.attribute_or_empty("name");
    while let Some(child) = xml.next_child()? {
        if child.name() == "sourcefile" {
            let path = format!("{folder}/{}", child.attribute_or_empty("name"));
            read_source_file(xml)?.add_to(report, path.trim_start_matches('/'), module);
        } else {
            xml.skip_element()?;
        }
    }
    Ok(())
}

fn read_source_file(xml: &mut XmlReader) -> Result<LineRecords> {
    let mut records = LineRecords::default();
    while let Some(child) = xml.next_child()? {
        if child.name() == "line" {
            let covered_instructions = child.attribute("ci").unwrap_or("0".into());
            let line = records
                .add(&child.attribute_or_empty("nr"), &covered_instructions)
                .ok_or_else(|| xml.damaged("a <line> has no numbers in nr and ci"))?;
            let branches = branches_of(&child);
            if branches.total > 0 {
                records.branches.insert(line, branches);
            }
        }
        xml.skip_element()?;
    }
    Ok(records)
}

fn branches_of(line: &Element) -> Branches {
    let taken: u16 = line.attribute_or_empty("cb").parse().unwrap_or(0);
    let missed: u16 = line.attribute_or_empty("mb").parse().unwrap_or(0);
    Branches::counted(taken, taken.saturating_add(missed))
}
