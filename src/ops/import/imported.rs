//! What importing one file came to.

use std::path::PathBuf;

use crate::language::placing::{CoverageTotals, ReportCounts, TestCounts};
use crate::reports::ReportKind;

/// A summary of one file that was imported.
pub struct ImportedFile {
    pub path: PathBuf,
    pub kind: ReportKind,
    pub counts: ImportCounts,
    /// Whether it was on record already, and so was not added again.
    pub is_duplicate: bool,
    /// How many of its source files, or of its builds' commits, are in the repository.
    pub matched: usize,
    /// The paths in it that fit no file of the repository, or that fit several.
    pub unmatched: Vec<String>,
    pub warnings: Vec<String>,
}

/// Totals over all that a file holds.
#[derive(Debug, Clone, Copy)]
pub enum ImportCounts {
    Tests(TestCounts),
    Lines(CoverageTotals),
    Builds(BuildCounts),
}

/// The totals of a history of CI builds.
#[derive(Debug, Clone, Copy)]
pub struct BuildCounts {
    pub builds: usize,
    pub passed: usize,
    pub failed: usize,
    pub cancelled: usize,
    pub errored: usize,
    /// The builds that had not ended, or that no push started. They are not among `builds`.
    pub left_out: usize,
    /// The builds that were not on record before.
    pub new: usize,
}

impl From<ReportCounts> for ImportCounts {
    fn from(counts: ReportCounts) -> Self {
        match counts {
            ReportCounts::Tests(counts) => Self::Tests(counts),
            ReportCounts::Lines(counts) => Self::Lines(counts),
        }
    }
}
