//! The pushed lines that no test ran.

use crate::domain::{CommitId, Job, Result};
use crate::ops::changes::{ChangeRange, Changes, Given};
use crate::workspace::Workspace;

pub struct Untested {
    pub lines: usize,
    pub executable: usize,
    /// The first untested line.
    pub first: Option<(String, u32)>,
    pub unmeasured: usize,
}

/// What the push changes. `commits` are newest first.
pub fn pushed_span(
    workspace: &Workspace,
    tip: CommitId,
    commits: &[CommitId],
) -> Result<ChangeRange> {
    let objects = workspace.repository.objects.open()?;
    let mut base = Some(tip);
    for commit in commits {
        // Past a merge lie lines that are not this push's own, so the whole branch is judged instead.
        if base != Some(*commit) {
            base = Some(ChangeRange::branch_base(workspace, tip)?);
            break;
        }
        base = objects.parents(*commit)?.first().copied();
    }
    ChangeRange::between(workspace, base, Some(tip))
}

/// `None` unless there is fresh coverage of the span's end, and something to say.
pub fn untested(workspace: &Workspace, span: ChangeRange, job: &Job) -> Result<Option<Untested>> {
    let changes = Changes::of_lines(span, job)?.with_coverage(workspace, &Given::default(), job)?;
    let ((covered, executable), unmeasured) = (changes.line_counts(), changes.unmeasured().len());
    let first = changes
        .files
        .iter()
        .find_map(|file| Some((file.diff.path.clone(), file.delta.uncovered.iter().next()?)));
    let is_news =
        changes.has_coverage && changes.stale.is_none() && (covered < executable || unmeasured > 0);
    Ok(is_news.then_some(Untested {
        lines: executable - covered,
        executable,
        first,
        unmeasured,
    }))
}
