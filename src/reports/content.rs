//! What a test or coverage report holds, whatever its format.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::domain::{FileCoverage, TestResult};

#[derive(Debug)]
pub enum ReportContent {
    Tests(TestReport),
    Lines(LineReport),
    Traces(TraceReport),
}

/// The outcomes of tests.
#[derive(Debug, Default)]
pub struct TestReport {
    pub cases: Vec<TestResult>,
    /// The suites that failed outside any test.
    pub broken_suites: Vec<TestResult>,
}

/// Coverage that says which lines can run, and which of them did.
#[derive(Debug, Default)]
pub struct LineReport {
    pub files: BTreeMap<ReportedFile, FileCoverage>,
    /// The folders that relative paths start from.
    pub roots: Vec<String>,
}

/// A source file as a report names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportedFile {
    /// The path, with forward slashes.
    pub path: String,
    /// The module of the build that the file belongs to. It is empty if the report names none.
    pub module: String,
}

impl ReportedFile {
    pub fn new(path: &str, module: &str) -> Self {
        Self {
            path: path.replace('\\', "/"),
            module: module.into(),
        }
    }
}

/// Coverage that says what ran, and not what could have.
#[derive(Debug, Default)]
pub struct TraceReport {
    /// The jumps in each file, by its path with forward slashes.
    pub files: BTreeMap<String, JumpsByContext>,
}

/// The jumps in one file, by the tracer's name for what was running, which is usually a test.
pub type JumpsByContext = BTreeMap<String, Vec<Jump>>;

/// A step from one line to the next that ran, which coverage.py calls an arc.
///
/// A negative number stands for the entry to, or the exit from, the function that starts at that
/// line. A line that was recorded without a next one jumps to zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Jump {
    pub from: i32,
    pub to: i32,
}

impl Jump {
    /// Records that a line ran, without saying what ran next.
    pub fn of_single_line(line: i32) -> Self {
        Self { from: line, to: 0 }
    }

    /// The line that the jump leaves, unless it is the entry to a function.
    pub fn source_line(self) -> Option<u32> {
        as_line(self.from)
    }

    /// The line that the jump reaches, if it reaches one.
    pub fn target_line(self) -> Option<u32> {
        as_line(self.to)
    }

    /// The first line of the function that the jump exits, if it exits one.
    pub fn exited_function(self) -> Option<u32> {
        as_line(self.to.checked_neg()?)
    }

    /// The lines that this jump shows to have run.
    pub fn lines(self) -> impl Iterator<Item = u32> {
        self.source_line().into_iter().chain(self.target_line())
    }
}

fn as_line(number: i32) -> Option<u32> {
    u32::try_from(number).ok().filter(|line| *line > 0)
}
