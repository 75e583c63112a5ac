//! What tests ran: in total, and test by test. Files are keyed by their path in the repository.

use std::collections::BTreeMap;

use super::LineSet;

pub type Coverage = BTreeMap<String, FileCoverage>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FileCoverage {
    pub executable: LineSet,
    pub covered: LineSet,
    pub branches: BTreeMap<u32, Branches>,
}

/// The ways out of one line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Branches {
    pub taken: u16,
    pub total: u16,
}

impl FileCoverage {
    /// Counts do not say which branches were taken, so the larger count is all that is sure.
    pub fn add(&mut self, other: &Self) {
        self.executable.add(&other.executable);
        self.covered.add(&other.covered);
        for (line, theirs) in &other.branches {
            self.branches.entry(*line).or_default().raise_to(*theirs);
        }
    }
}

impl Branches {
    pub fn raise_to(&mut self, other: Self) {
        *self = Self {
            taken: self.taken.max(other.taken),
            total: self.total.max(other.total),
        };
    }
}

pub fn merge_coverage(
    total: &mut Coverage,
    more: impl IntoIterator<Item = (String, FileCoverage)>,
) {
    for (path, file) in more {
        match total.get_mut(&path) {
            Some(known) => known.add(&file),
            None => drop(total.insert(path, file)),
        }
    }
}

/// What one test ran.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Footprint {
    pub files: BTreeMap<String, ExecutedLines>,
    /// The test started another process, in which nothing was measured.
    pub incomplete: bool,
}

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
        for (path, touched) in &other.files {
            self.files.entry(path.clone()).or_default().add(touched);
        }
    }
}
