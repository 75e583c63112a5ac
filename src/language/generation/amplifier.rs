//! The trait for a generator that varies the project's own tests, and what such a one reports.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use crate::domain::{ReachedMethod, Result, WrittenTest};
use crate::language::runner::Session;

/// Runs variants of the project's tests on both versions, and reports how the two differ.
pub trait Amplifier: Sync {
    fn timing(&self) -> Timing;

    /// Searches until the time is up, and passes on each event as it comes.
    fn search(&self, request: &SearchRequest, on_event: &mut dyn FnMut(SearchEvent)) -> Result<()>;

    /// The text of a file that holds these tests, whose names all differ.
    fn write_file(&self, tests: &[WrittenTest]) -> String;
}

/// How an amplifier spends its time.
pub struct Timing {
    pub usual_budget: Duration,
    /// The share of the time that goes to the search. The rest is for trying the written tests.
    pub search_share: f64,
    /// The written tests may take this long even past the budget, or the search was for nothing.
    pub least_verification_time: Duration,
    /// How long the builds may take on top of the usual budget.
    pub longest_builds: Duration,
}

/// One search. Paths are from the repository's root.
pub struct SearchRequest<'a> {
    /// The old code, which has the new tests unless one of those could break its whole build. It is
    /// absent if the aim is to cover new code.
    pub old: Option<&'a Session<'a>>,
    pub new: &'a Session<'a>,
    /// The old text of each changed file of production code, by its new path.
    pub old_sources: &'a BTreeMap<String, String>,
    /// The same for each changed file of tests.
    pub old_tests: BTreeMap<String, String>,
    /// The changed lines that no test ran, by path, if those are the aim and the record knows them.
    pub untested_lines: Option<&'a BTreeMap<String, Vec<u32>>>,
    pub production_files: Vec<&'a str>,
    pub test_files: Vec<&'a str>,
    /// The folder for tests that were made from no file of tests.
    pub test_folder: String,
    /// The part of a new file's name that tells it from all others.
    pub tag: &'a str,
    pub seed: u32,
    pub search_time: Duration,
    /// Whether building the versions uses up `search_time`, as it does if the user set a budget.
    pub counts_builds: bool,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum SearchEvent {
    /// This many statements differ, leaving aside comments and the like.
    Change {
        statements: usize,
    },
    /// The project's tests could not be loaded on this side, which is `old` or `new`.
    NoServer {
        side: String,
    },
    /// Of the project's tests, unvaried, this many run the change.
    Seeds {
        count: usize,
        reaching: usize,
    },
    /// What one of the parallel searches has run so far.
    Progress {
        lane: usize,
        scripts: usize,
        reached: usize,
    },
    Finding(Box<Finding>),
    /// These changed lines are run by none of the project's tests.
    Targets {
        lines: Vec<(String, u32)>,
    },
    Covering(CoveringTest),
    /// What the user should know of the search.
    Note {
        text: String,
    },
    /// What the user should know before adding any of the tests to the project.
    RemarkOnSaving {
        text: String,
    },
}

/// A difference that has shown again in fresh processes.
#[derive(Clone, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// Findings of one family are seen in the same way, and mostly have one cause.
    pub family: String,
    /// Within a family, this tells apart what the values gained and lost.
    pub pattern: String,
    /// Findings with one route met the changed code in the same way, and mostly have one cause.
    pub route: i64,
    /// How many of the edits that led here may have given a value of the wrong type.
    pub odd_edits: u32,
    /// No test asked for the value that differs; it was seen by looking into an object.
    pub is_by_inspection: bool,
    pub pinned: Pinned,
    pub statements: Vec<String>,
    /// This is absent for a crash in new code.
    pub old: Option<Behaviour>,
    pub new: Behaviour,
    pub method: Option<ReachedMethod>,
    /// The file in which the test belongs.
    pub path: String,
    /// A test that expects the old behaviour.
    pub test: WrittenTest,
    pub test_of_new: Option<WrittenTest>,
}

/// An error is *internal* unless the project raised it on purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// A value became an internal error.
    Crash,
    Hang,
    ErrorBecameInternal,
    /// A value became a deliberate error.
    NowRejects,
    Value,
    ApiGone,
    OtherError,
    OtherMessage,
    NowAccepts,
}

/// Whether the change's own tests show the difference too, which means that it was intended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pinned {
    No,
    /// They show one of the same family.
    Similar,
    Same,
}

/// What the last statement of a variant came to.
#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Behaviour {
    /// A value that can be written down, as this text.
    Literal {
        text: String,
    },
    /// Any other value, with the name of its type.
    Object {
        text: String,
    },
    /// An error, with the name of its type.
    Error {
        text: String,
        message: String,
    },
    Hang,
    /// A value that differs from run to run, or that is too long to keep.
    #[serde(other)]
    Other,
}

/// A test that passes on the new code, and runs lines that no other test does.
#[derive(Clone, Deserialize)]
pub struct CoveringTest {
    pub path: String,
    pub test: WrittenTest,
    pub lines: Vec<(String, u32)>,
    pub odd_edits: u32,
}
