//! Reads the cover profile that `go test -coverprofile` writes.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::ops::RangeInclusive;

use super::content::LineReport;
use super::line_records::{LineRecords, is_positive_count};
use crate::domain::{Context, Error, Job, Result};

/// A profile starts with this, and so does each of several that were joined into one file.
pub(super) const HEADER_START: &str = "mode:";
const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_LINES_OF_BLOCK: u32 = 100_000;

/// Statements that run together, written as `path:12.5,14.2 statements count`.
struct Block<'a> {
    path: &'a str,
    lines: RangeInclusive<u32>,
    has_statements: bool,
    has_run: bool,
}

/// A line counts as covered if any block on it ran.
pub(super) fn read(mut text: impl BufRead, job: &Job) -> Result<LineReport> {
    let mut files: BTreeMap<String, BTreeMap<u32, bool>> = BTreeMap::new();
    for number in 1.. {
        job.check_cancelled()?;
        let mut line = String::new();
        let length = text.by_ref().take(MAX_LINE_BYTES).read_line(&mut line);
        if length.or_input("is not text")? == 0 {
            break;
        }
        let line = line.trim();
        if line.is_empty() || line.starts_with(HEADER_START) {
            continue;
        }
        let block = Block::parse(line)
            .ok_or_else(|| Error::input(format!("is damaged at line {number}")))?;
        if block.has_statements {
            let has_run_by_line = files.entry(block.path.into()).or_default();
            for line in block.lines {
                *has_run_by_line.entry(line).or_default() |= block.has_run;
            }
        }
    }

    let mut report = LineReport::default();
    for (path, has_run_by_line) in files {
        let mut records = LineRecords::default();
        for (line, has_run) in has_run_by_line {
            records.add_line(line, has_run);
        }
        records.add_to(&mut report, &path, "");
    }
    Ok(report)
}

impl<'a> Block<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (path, numbers) = line.rsplit_once(':')?;
        let numbers: Vec<_> = numbers.split(['.', ',', ' ']).collect();
        let [first_line, _, last_line, _, statements, count] = numbers[..] else {
            return None;
        };
        let first_line: u32 = first_line.parse().ok()?;
        let last_line: u32 = last_line.parse().ok()?;
        if last_line.checked_sub(first_line)? > MAX_LINES_OF_BLOCK {
            return None;
        }
        Some(Self {
            path,
            lines: first_line..=last_line,
            has_statements: is_positive_count(statements)?,
            has_run: is_positive_count(count)?,
        })
    }
}
