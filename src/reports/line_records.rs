//! Gathers the records of single lines, which every format of line coverage is made of.

use std::collections::BTreeMap;

use super::content::{LineReport, ReportedFile};
use crate::domain::{Branches, FileCoverage};

/// The records of one file, in the order that the report gives them.
#[derive(Default)]
pub(super) struct LineRecords {
    executable: Vec<u32>,
    covered: Vec<u32>,
    pub branches: BTreeMap<u32, Branches>,
}

impl LineRecords {
    /// Records how often a line ran, and returns its number. Returns `None` if either text is not
    /// a number.
    pub fn add(&mut self, line: &str, hits: &str) -> Option<u32> {
        let line = line.trim().parse().ok()?;
        self.add_line(line, is_positive_count(hits)?);
        Some(line)
    }

    pub fn add_line(&mut self, line: u32, is_covered: bool) {
        self.executable.push(line);
        if is_covered {
            self.covered.push(line);
        }
    }

    /// Adds the file to `report`, unless it has no lines. A file may be reported more than once.
    pub fn add_to(self, report: &mut LineReport, path: &str, module: &str) {
        if self.executable.is_empty() {
            return;
        }
        let coverage = FileCoverage {
            executable: self.executable.into_iter().collect(),
            covered: self.covered.into_iter().collect(),
            branches: self.branches,
        };
        report
            .files
            .entry(ReportedFile::new(path.trim(), module))
            .and_modify(|known| known.add(&coverage))
            .or_insert(coverage);
    }
}

/// Whether a count is above zero, or `None` if the text is not a number.
///
/// Counts overflow every integer type, and some tools write them as `1.0` or `1e+06`.
pub(super) fn is_positive_count(text: &str) -> Option<bool> {
    let count: f64 = text.trim().parse().ok()?;
    Some(count > 0.0)
}
