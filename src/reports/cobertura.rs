//! Reads Cobertura XML, as coverage.py, Istanbul, Coverlet and others write it.

use super::content::LineReport;
use super::line_records::LineRecords;
use super::xml::{Element, Tag, XmlReader};
use crate::domain::{Branches, Result, Way};

/// Reads the rest of a file whose root element has just been opened.
pub(super) fn read(xml: &mut XmlReader) -> Result<LineReport> {
    let mut report = LineReport::default();
    while let Some(tag) = xml.next_tag()? {
        let Tag::Open(element) = tag else {
            continue;
        };
        match element.name() {
            "source" => {
                let root = xml.read_element_text()?;
                report.roots.push(root.replace('\\', "/"));
            }
            "class" => {
                let path = element.attribute_or_empty("filename");
                read_class(xml)?.add_to(&mut report, &path, "");
            }
            _ => {}
        }
    }
    Ok(report)
}

/// Reads the class's own lines. Those under `<method>` repeat them, or add declarations that never
/// run.
fn read_class(xml: &mut XmlReader) -> Result<LineRecords> {
    let mut records = LineRecords::default();
    while let Some(child) = xml.next_child()? {
        if child.name() == "lines" {
            read_lines(xml, &mut records)?;
        } else {
            xml.skip_element()?;
        }
    }
    Ok(records)
}

fn read_lines(xml: &mut XmlReader, records: &mut LineRecords) -> Result<()> {
    while let Some(element) = xml.next_child()? {
        let number = element.attribute_or_empty("number");
        let line = records
            .add(&number, &element.attribute_or_empty("hits"))
            .ok_or_else(|| xml.damaged("a <line> has no numbers in number and hits"))?;
        if let Some(branches) = branches_of(&element)
            && branches.total > 0
        {
            records.branches.entry(line).or_default().add(&branches);
        }
        xml.skip_element()?;
    }
    Ok(())
}

/// Reads an attribute such as `condition-coverage="50% (1/2)"`. coverage.py adds where the missed
/// ways lead, as in `missing-branches="7,exit"`.
fn branches_of(line: &Element) -> Option<Branches> {
    let text = line.attribute("condition-coverage")?;
    let (_percent, fraction) = text.split_once('(')?;
    let (taken, total) = fraction.trim_end().trim_end_matches(')').split_once('/')?;
    let counts = Branches::counted(taken.trim().parse().ok()?, total.trim().parse().ok()?);
    let Some(destinations) = line.attribute("missing-branches") else {
        return Some(counts);
    };
    let missed_ways = destinations
        .split(',')
        .map(|destination| Way::new("destinations", destination.as_bytes()));
    Some(counts.with_missed_ways(missed_ways))
}
