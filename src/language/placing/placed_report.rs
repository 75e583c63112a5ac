//! A report once it is placed in the repository, and what to tell the user about it.

use crate::domain::text::pluralize;
use crate::domain::{FileCoverage, Observations};
use crate::reports::ReportKind;

/// What a report says of the repository's own files and tests.
pub struct PlacedReport {
    pub kind: ReportKind,
    pub counts: ReportCounts,
    pub observations: Observations,
    /// The paths that fit no file, as the report spells them.
    pub unmatched: Vec<String>,
    /// The paths that fit several files equally well, and were left out.
    pub ambiguous: Vec<String>,
}

/// Totals over a whole report, with the files that match none in the repository.
#[derive(Debug, Clone, Copy)]
pub enum ReportCounts {
    Tests(TestCounts),
    Lines(CoverageTotals),
}

/// The totals of a report of test results.
#[derive(Debug, Clone, Copy, Default)]
pub struct TestCounts {
    pub tests: usize,
    pub failed: usize,
    pub skipped: usize,
    /// The suites that failed outside any test. They are not among `tests`.
    pub broken_suites: usize,
}

/// The totals of a coverage report.
#[derive(Debug, Clone, Copy, Default)]
pub struct CoverageTotals {
    /// The files that have at least one line that can run.
    pub files: usize,
    /// The lines that can run.
    pub lines: usize,
    pub covered: usize,
}

impl CoverageTotals {
    pub(super) fn of<'a>(files: impl Iterator<Item = &'a FileCoverage>) -> Self {
        let mut counts = Self::default();
        for file in files.filter(|file| !file.executable.is_empty()) {
            counts.files += 1;
            counts.lines += file.executable.len();
            counts.covered += file.covered.len();
        }
        counts
    }
}

impl PlacedReport {
    /// What the user should know about this report, each as a phrase to follow its path.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(example) = self.unmatched.first() {
            if self.observations.coverage.is_empty() {
                warnings.push(format!(
                    "no path matches a file in the repository, such as {example}"
                ));
            } else {
                let paths = pluralize(self.unmatched.len(), "path");
                warnings.push(format!(
                    "no file in the repository matches {paths}, such as {example}"
                ));
            }
        }
        if let Some(example) = self.ambiguous.first() {
            let paths = pluralize(self.ambiguous.len(), "path");
            warnings.push(format!(
                "left out {paths} that could be several files, such as {example}; \
                 keep the report in its module's folder"
            ));
        }
        if let ReportCounts::Tests(counts) = self.counts
            && counts.broken_suites > 0
        {
            warnings.push("the run failed: a suite did not load".into());
        }
        warnings
    }
}
