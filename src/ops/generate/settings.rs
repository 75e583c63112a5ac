//! What the user has asked of one search for tests.

use crate::domain::CommitId;
use crate::workspace::ChangeRange;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Find tests that pass before the change, and fail after it.
    FindDifferences,
    /// Find tests for the changed lines that no test runs.
    CoverNewCode,
}

pub(super) struct SearchSettings<'a> {
    pub range: &'a ChangeRange,
    pub aim: Aim,
    /// The seed of each target's first round. Its later rounds count up from there.
    pub seed: u32,
    pub runner_arguments: &'a [String],
}

impl SearchSettings<'_> {
    /// The id that new files are named after. For uncommitted work it is that of the tree.
    pub fn tip_id(&self) -> CommitId {
        self.range.tip.unwrap_or(CommitId(self.range.new_tree))
    }
}
