//! Finds the pushed lines that no test ran.

use crate::coverage::PatchTotals;
use crate::domain::{Frame, Job, Result};
use crate::ops::changes::{Changes, CoverageReports};
use crate::workspace::{ChangeRange, Workspace};

/// The gaps in the coverage of a push.
pub struct UntestedLines {
    /// How many changed lines no test ran.
    pub count: usize,
    /// How many changed lines could have run.
    pub executable_count: usize,
    /// The first line that no test ran.
    pub first: Option<Frame>,
    /// How many changed files have no coverage at all.
    pub unmeasured_files: usize,
}

/// Gives `None` unless there is fresh coverage of the pushed code, and it has gaps.
pub fn untested_lines(
    workspace: &Workspace,
    range: ChangeRange,
    job: &Job,
) -> Result<Option<UntestedLines>> {
    let changes = Changes::of_lines(range, job)?.with_coverage(
        workspace,
        &CoverageReports::default(),
        job,
    )?;
    let PatchTotals {
        covered,
        executable,
        unmeasured_files,
    } = changes.totals();
    let is_fresh = changes.has_coverage && changes.stale_reason.is_none();
    let has_gaps = covered < executable || unmeasured_files > 0;
    if !is_fresh || !has_gaps {
        return Ok(None);
    }
    let first = changes.files.iter().find_map(|file| {
        let line = file.delta.uncovered.iter().next()?;
        Some(Frame {
            path: file.diff.path.clone(),
            line,
        })
    });
    Ok(Some(UntestedLines {
        count: executable - covered,
        executable_count: executable,
        first,
        unmeasured_files,
    }))
}
