//! What the fronts show of the tests that were generated for a commit.

use std::collections::BTreeSet;

use crate::domain::{BehaviourDifference, CommitId, GenerationResult};

/// The tests that were generated for a commit, and what a person has said about its change.
pub struct GenerationReport {
    /// For uncommitted work, this is the commit that it starts from.
    pub commit: CommitId,
    /// Only the differences that one commit makes go on record.
    pub is_recorded: bool,
    pub generated: GenerationResult,
    /// A person has labelled the commit clean, so any change of behaviour was intended.
    pub is_intended: bool,
    /// The identities of the single differences that a person has called meant.
    pub meant_differences: BTreeSet<String>,
}

impl GenerationReport {
    pub fn was_meant(&self, difference: &BehaviourDifference) -> bool {
        self.is_intended || self.meant_differences.contains(&difference.identity())
    }

    /// The differences that nobody has called meant, the gravest first.
    pub fn open_differences(&self) -> Vec<&BehaviourDifference> {
        let tests = self.generated.tests().into_iter();
        tests
            .filter_map(|(_, test)| test.difference.as_ref())
            .filter(|difference| !self.was_meant(difference))
            .collect()
    }
}
