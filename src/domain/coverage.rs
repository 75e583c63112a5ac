//! The lines that tests ran, in total and test by test. Files are keyed by their path in the
//! repository.

use std::collections::BTreeMap;

use super::{Branches, LineSet};

/// What all the tests of a run covered together, by file.
pub type Coverage = BTreeMap<String, FileCoverage>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FileCoverage {
    /// The lines that hold code which could run.
    pub executable: LineSet,
    pub covered: LineSet,
    /// The branches of each line that has a choice.
    pub branches: BTreeMap<u32, Branches>,
}

impl FileCoverage {
    /// Adds the coverage of another run.
    pub fn add(&mut self, other: &Self) {
        self.executable.add(&other.executable);
        self.covered.add(&other.covered);
        for (line, theirs) in &other.branches {
            self.branches.entry(*line).or_default().add(theirs);
        }
    }
}

/// Adds the coverage of more files, or more coverage of the same files, to a total.
pub fn merge_coverage(
    total: &mut Coverage,
    more: impl IntoIterator<Item = (String, FileCoverage)>,
) {
    for (path, file) in more {
        match total.get_mut(&path) {
            Some(known) => known.add(&file),
            None => {
                total.insert(path, file);
            }
        }
    }
}

/// The code that one test ran.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Footprint {
    pub files: BTreeMap<String, ExecutedLines>,
    /// The test started another process, in which nothing was measured.
    pub incomplete: bool,
}

/// The part of one file that one test ran.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ExecutedLines {
    pub lines: LineSet,
    /// For each line with a choice, one bit for each way out that was taken.
    pub branches: BTreeMap<u32, u32>,
}

impl ExecutedLines {
    pub fn add(&mut self, other: &Self) {
        self.lines.add(&other.lines);
        for (line, ways) in &other.branches {
            *self.branches.entry(*line).or_default() |= ways;
        }
    }
}

impl Footprint {
    pub fn add(&mut self, other: &Self) {
        self.incomplete |= other.incomplete;
        for (path, executed) in &other.files {
            self.files.entry(path.clone()).or_default().add(executed);
        }
    }
}
