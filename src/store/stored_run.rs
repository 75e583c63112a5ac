//! What the record says about a run of tests, apart from its results and coverage.

use strum::{EnumString, IntoStaticStr};

use crate::domain::{CommitId, ObjectId};

/// How a run came to be on record. The record stores these names in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum RunOrigin {
    /// The user had forewarn run the tests.
    Test,
    /// The results were imported from a test runner's reports.
    Import,
    /// The results came from a table, or were ticked off by a tester.
    Manual,
    /// The tests were run to answer a question of ours, perhaps with files laid over the tree.
    /// Such a run is no part of the tests' history.
    Probe,
}

/// What was run, on which code, and when.
#[derive(Debug, Clone)]
pub struct RunConditions {
    pub origin: RunOrigin,
    /// The files that were tested.
    pub tree: ObjectId,
    /// The commit that was tested, or on which the uncommitted work lay.
    pub commit: Option<CommitId>,
    /// Whether the tree held uncommitted work.
    pub has_uncommitted_work: bool,
    /// Whether no test was left out.
    pub is_full_run: bool,
    /// A hash of the runner, its arguments and its environment.
    pub environment_hash: u64,
    /// The arguments that the user gave for the runner.
    pub arguments: Vec<String>,
    pub recorded_at: i64,
}

/// A run on record. Its results and coverage are loaded by its id.
#[derive(Debug, Clone)]
pub struct StoredRun {
    pub id: i64,
    pub conditions: RunConditions,
    /// How many results it has.
    pub test_count: u32,
    /// How many of its results are failures.
    pub failure_count: u32,
    /// Whether the record has its total coverage.
    pub has_coverage: bool,
    /// Whether the record has the coverage of each of its tests.
    pub has_footprints: bool,
}

impl StoredRun {
    /// Whether we ran every test ourselves, so that a test which this run lacks is gone.
    pub fn is_complete(&self) -> bool {
        self.conditions.is_full_run
            && self.conditions.origin == RunOrigin::Test
            && self.conditions.arguments.is_empty()
    }

    /// Whether it has results that belong to the history of the project's automated tests.
    pub fn has_automated_results(&self) -> bool {
        self.test_count > 0 && matches!(self.conditions.origin, RunOrigin::Test | RunOrigin::Import)
    }
}
