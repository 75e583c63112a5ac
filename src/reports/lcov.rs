//! Reads LCOV tracefiles.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use super::content::LineReport;
use super::kind::KNOWN_KINDS_HINT;
use super::line_records::{LineRecords, is_positive_count};
use crate::domain::text::clipped;
use crate::domain::{Branches, Context, Error, Job, Result, Way};

const MAX_LINE_MEGABYTES: usize = 1;
const MAX_LINE_BYTES: usize = MAX_LINE_MEGABYTES << 20;
/// An error quotes this much of a damaged line.
const QUOTED_COLUMNS: usize = 80;

/// The part of a tracefile between an `SF:` line and the next `end_of_record`.
struct FileSection {
    path: String,
    records: LineRecords,
    /// For each line, the names of its ways out, each with whether it was taken.
    ways: BTreeMap<u32, BTreeMap<String, bool>>,
}

/// Returns `None` if the text is something other than LCOV.
pub(super) fn read(mut text: impl BufRead, job: &Job) -> Result<Option<LineReport>> {
    let mut report = LineReport::default();
    let mut is_lcov = false;
    let mut open_section: Option<FileSection> = None;
    let mut buffer = String::new();
    for line_number in 1.. {
        let Some(line) = read_line(&mut text, &mut buffer, line_number)? else {
            break;
        };
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        match key {
            "SF" | "end_of_record" => {
                job.check_cancelled()?;
                is_lcov = true;
                if let Some(section) = open_section.take() {
                    section.add_to(&mut report);
                }
                if key == "SF" {
                    open_section = Some(FileSection::new(value));
                }
            }
            "DA" | "BRDA" => {
                let Some(section) = &mut open_section else {
                    let hint = "a record starts with SF: and a path";
                    return Err(damaged(line, line_number).hint(hint));
                };
                let added = match key {
                    "DA" => section.add_line(value),
                    _ => section.add_branch(value),
                };
                added.ok_or_else(|| damaged(line, line_number))?;
            }
            _ => {}
        }
    }
    if let Some(FileSection { path, .. }) = open_section {
        let message = format!("is cut short: the record of {path} has no end_of_record");
        return Err(Error::input(message));
    }
    if !is_lcov {
        return Ok(None);
    }
    Ok(Some(report))
}

impl FileSection {
    fn new(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            records: LineRecords::default(),
            ways: BTreeMap::new(),
        }
    }

    /// Adds `line,hits[,checksum]` and returns the line, or `None` if the text is not that.
    fn add_line(&mut self, text: &str) -> Option<u32> {
        let mut fields = text.split(',');
        let line = fields.next()?;
        let hits = fields.next()?;
        self.records.add(line, hits)
    }

    /// Adds `line,block,branch,hits` and returns the line, or `None` if the text has none. The hits
    /// are `-` if the line never ran.
    fn add_branch(&mut self, text: &str) -> Option<u32> {
        let (line, rest) = text.split_once(',')?;
        let line = line.trim().parse().ok()?;
        let (name, hits) = rest.rsplit_once(',').unwrap_or(("", rest));
        let is_taken = self.ways.entry(line).or_default().entry(name.into());
        *is_taken.or_default() |= is_positive_count(hits) == Some(true);
        Some(line)
    }

    fn add_to(mut self, report: &mut LineReport) {
        for (line, ways) in &self.ways {
            self.records.branches.insert(*line, branches_of(ways));
        }
        self.records.add_to(report, &self.path, "");
    }
}

/// Some tools number only the ways that they saw, so a name means the same in two reports only if
/// the line has all the same names in both.
fn branches_of(ways: &BTreeMap<String, bool>) -> Branches {
    let to_count = |count: usize| u16::try_from(count).unwrap_or(u16::MAX);
    let taken = ways.values().filter(|is_taken| **is_taken).count();
    let all_names: Vec<_> = ways.keys().map(String::as_str).collect();
    let naming = all_names.join("\n");
    let missed_ways = ways
        .iter()
        .filter(|(_, is_taken)| !**is_taken)
        .map(|(name, _)| Way::new(&naming, name.as_bytes()));
    Branches::counted(to_count(taken), to_count(ways.len())).with_missed_ways(missed_ways)
}

/// The next line without the space around it, or `None` at the end of the text.
fn read_line<'a>(
    text: &mut impl BufRead,
    buffer: &'a mut String,
    line_number: usize,
) -> Result<Option<&'a str>> {
    buffer.clear();
    let length = text
        .take(MAX_LINE_BYTES as u64)
        .read_line(buffer)
        .or_input(format_args!("is not text at line {line_number}"))?;
    match length {
        0 => Ok(None),
        MAX_LINE_BYTES => Err(Error::input(format!(
            "is no report: line {line_number} is over the limit of {MAX_LINE_MEGABYTES} MB"
        ))
        .hint(KNOWN_KINDS_HINT)),
        _ => Ok(Some(buffer.trim())),
    }
}

fn damaged(line: &str, line_number: usize) -> Error {
    let quoted = clipped(line, QUOTED_COLUMNS);
    Error::input(format!("is damaged at line {line_number}: `{quoted}`"))
}
