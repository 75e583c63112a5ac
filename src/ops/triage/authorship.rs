//! Finds the commit that made each hunk of a cause.

use super::findings::Findings;
use crate::change::FileDiff;
use crate::domain::Result;
use crate::triage::{CauseHunk, CauseMethod};
use crate::workspace::Workspace;

const FIRST_LINES_TRIED: usize = 3;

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
        if is_uncommitted(hunk, &uncommitted) {
            continue;
        }
        for line in &telling_lines(hunk) {
            let repository = &workspace.repository;
            hunk.commit =
                repository.last_commit_with_line(good_commit, head, &method.path, line)?;
            if hunk.commit.is_some() {
                break;
            }
        }
    }
    Ok(())
}

/// A long line is the least likely to stand elsewhere in the file too. But where a method was
/// renamed, only its first lines are gone.
fn telling_lines(hunk: &CauseHunk) -> Vec<String> {
    let mut side = &hunk.new_text;
    if side.is_empty() {
        side = &hunk.old_text;
    }
    let longest = side.iter().max_by_key(|line| line.trim().len());
    let first_lines = side.iter().take(FIRST_LINES_TRIED);
    longest.into_iter().chain(first_lines).cloned().collect()
}

fn is_uncommitted(hunk: &CauseHunk, uncommitted: &FileDiff) -> bool {
    // A deletion that is not committed is in no commit's diff, and so none is found for it.
    let changed_lines = uncommitted.changed_lines();
    !hunk.new_text.is_empty() && !changed_lines.intersection(&hunk.lines).is_empty()
}
