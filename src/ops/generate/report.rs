//! What the fronts show of the tests that were generated for a commit.

use crate::domain::{CommitId, GenerationResult};

/// The tests that were generated for a commit, and what a person has said about its change.
pub struct GenerationReport {
    /// For uncommitted work, this is the commit that it starts from.
    pub commit: CommitId,
    /// Only the differences that one commit makes go on record.
    pub is_recorded: bool,
    pub generated: GenerationResult,
    /// A person has labelled the commit clean, so any change of behaviour was intended.
    pub is_intended: bool,
}
