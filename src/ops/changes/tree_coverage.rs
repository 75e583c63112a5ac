//! The coverage that was found for one end of a change.

use crate::domain::Coverage;

#[derive(Default)]
pub(super) struct TreeCoverage {
    pub files: Coverage,
    /// Why the coverage may not describe the tree.
    pub stale_reason: Option<String>,
    /// The runner's arguments, if the coverage is of a stored run of this code that left no test
    /// out. Only runs that agree on them can be compared.
    pub full_run_arguments: Option<Vec<String>>,
    /// Warnings for the user.
    pub notes: Vec<String>,
}
