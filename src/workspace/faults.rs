//! Reads the fixes among a repository's newest commits, to rate how fault-prone each file is.

use std::collections::HashMap;

use super::open::Workspace;
use crate::domain::{CommitId, Job, Result};
use crate::git::{FileChange, Revisions};
use crate::history::fault_proneness::{self, COMMITS_CONSIDERED, RecentFix};
use crate::history::fixes;

/// Rates each file that was fixed in the history of `tip`, from 0 to 1. This needs no index.
pub fn by_path(
    workspace: &Workspace,
    tip: Option<CommitId>,
    job: &Job,
) -> Result<HashMap<String, f64>> {
    match tip {
        Some(tip) => Ok(fault_proneness::by_path(recent_fixes(workspace, tip, job)?)),
        None => Ok(HashMap::new()),
    }
}

fn recent_fixes(workspace: &Workspace, tip: CommitId, job: &Job) -> Result<Vec<RecentFix>> {
    let repository = &workspace.repository;
    let objects = repository.objects.open()?;
    let revisions = Revisions {
        tips: vec![tip],
        hidden: Vec::new(),
    };
    let newest_commits = repository.list_commits(&revisions, Some(COMMITS_CONSIDERED))?;
    let fix_pattern = workspace.config.history.fix_pattern.as_ref();

    let mut recent_fixes = Vec::new();
    for (commits_ago, id) in newest_commits.into_iter().enumerate() {
        job.check_cancelled()?;
        let commit = objects.commit(id)?;
        if let Some(&parent) = commit.parents.first()
            && fixes::recognize(&commit.message, fix_pattern).is_some()
        {
            let changes = objects.changes_without_renames(objects.tree_of(parent)?, commit.tree)?;
            recent_fixes.push(recent_fix(commits_ago, &changes));
        }
    }
    Ok(recent_fixes)
}

fn recent_fix(commits_ago: usize, changes: &[FileChange]) -> RecentFix {
    let existing_paths: Vec<String> = changes
        .iter()
        .filter(|change| change.old.is_some())
        .map(|change| change.path().to_owned())
        .collect();
    RecentFix {
        commits_ago,
        added_files: changes.len() - existing_paths.len(),
        existing_paths,
    }
}
