//! Reads what a change says of itself, for comparing it with the texts of tests.

use super::change_range::ChangeRange;
use super::open::Workspace;
use crate::domain::Result;
use crate::git::Revisions;
use crate::test_order::ChangeText;

/// The messages of at most this many commits are read.
const MESSAGES_READ: usize = 30;

/// The messages of the newest commits in the range, each followed by a line break.
pub fn commit_messages(workspace: &Workspace, range: &ChangeRange) -> Result<String> {
    let mut messages = String::new();
    let Some(tip) = range.tip.or(workspace.repository.head) else {
        return Ok(messages);
    };
    if range.base == Some(tip) {
        return Ok(messages);
    }
    let revisions = Revisions {
        tips: vec![tip],
        hidden: Vec::from_iter(range.base),
    };
    let commits = workspace
        .repository
        .list_commits(&revisions, Some(MESSAGES_READ))?;
    let objects = range.objects.open()?;
    for commit in commits {
        messages += &objects.commit(commit)?.message;
        messages.push('\n');
    }
    Ok(messages)
}

/// The range's commit messages, and the paths that it changes.
pub fn messages_and_paths(workspace: &Workspace, range: &ChangeRange) -> Result<ChangeText> {
    let objects = range.objects.open()?;
    let changes = objects.changes_without_renames(range.old_tree, range.new_tree)?;
    let paths: Vec<_> = changes.iter().map(|change| change.path()).collect();
    let text = commit_messages(workspace, range)? + &paths.join("\n");
    Ok(ChangeText::of(&text))
}
