//! Finds the commit that made each hunk of a cause.

use super::findings::Findings;
use crate::change::FileDiff;
use crate::domain::Result;
use crate::triage::{CauseHunk, CauseMethod};
use crate::workspace::Workspace;

pub fn add_commits(
    workspace: &Workspace,
    findings: &Findings,
    method: &mut CauseMethod,
) -> Result<()> {
    let Some(good_commit) = findings.good_commit else {
        return Ok(());
    };
    let Some(head) = findings.failing_code.commit else {
        return Ok(());
    };
    let objects = workspace.objects().open()?;
    let committed = objects.file_in(objects.tree_of(head)?, &method.path)?;
    let tested = objects.file_in(findings.failing_code.tree, &method.path)?;
    let uncommitted = FileDiff::between(
        &method.path,
        committed.unwrap_or_default(),
        tested.unwrap_or_default(),
    );
    for hunk in &mut method.hunks {
        if let Some(line) = most_telling_line(hunk)
            && !is_uncommitted(hunk, &uncommitted)
        {
            let repository = &workspace.repository;
            hunk.commit =
                repository.last_commit_with_line(good_commit, head, &method.path, line)?;
        }
    }
    Ok(())
}

/// A long line is the least likely to stand elsewhere in the file too.
fn most_telling_line(hunk: &CauseHunk) -> Option<&String> {
    let length = |line: &&String| line.trim().len();
    let longest_new = hunk.new_text.iter().max_by_key(length);
    longest_new.or_else(|| hunk.old_text.iter().max_by_key(length))
}

fn is_uncommitted(hunk: &CauseHunk, uncommitted: &FileDiff) -> bool {
    // A deletion that is not committed is in no commit's diff, and so none is found for it.
    let changed_lines = uncommitted.changed_lines();
    !hunk.new_text.is_empty() && !changed_lines.intersection(&hunk.lines).is_empty()
}
