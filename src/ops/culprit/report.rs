//! What a search for culprits found.

use crate::domain::{CommitId, TestId};

/// The result of a search for culprits.
pub struct CulpritReport {
    /// The oldest comes first.
    pub culprits: Vec<Culprit>,
    /// How many times tests were run.
    pub run_count: usize,
    /// What the user should know of the tests that were not searched for.
    pub notes: Vec<String>,
}

/// A commit that made tests fail.
pub struct Culprit {
    pub commit: CommitId,
    /// The first line of its message.
    pub subject: String,
    /// The tests that it broke.
    pub tests: Vec<TestId>,
    /// The commits just before it that do not build, any of which may be the real culprit.
    pub unbuilt: Vec<CommitId>,
    /// Whether the record has it labelled as defective.
    pub labelled: bool,
}
