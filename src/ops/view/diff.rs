//! Loads a diff with its changed methods and its coverage.

pub use crate::change::{FileDiff, MethodChange};

use crate::domain::{CommitId, Job, Result};
use crate::ops::changes::{Changes, CoverageReports};
use crate::workspace::{ChangeRange, Workspace};

/// Loads what `commit` changed or, without one, what the branch and its uncommitted work change.
pub fn load(workspace: &Workspace, commit: Option<CommitId>, job: &Job) -> Result<Changes> {
    let range = match commit {
        Some(commit) => ChangeRange::of_commit(workspace, commit)?,
        None => ChangeRange::resolve(workspace, None)?,
    };
    Changes::of_lines(range, job)?
        .with_methods(job)?
        .with_coverage(workspace, &CoverageReports::default(), job)
}
