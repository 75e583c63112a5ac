//! Says where the open repository stands, and reads it again after it has changed.

use crate::domain::{CommitId, ObjectId, Result};
use crate::git::Uncommitted;
use crate::workspace::Workspace;

/// The repository's folder name and its branch, as in `shop · main`.
pub fn name_and_branch(workspace: &Workspace) -> String {
    let repository = &workspace.repository;
    let name = repository.root().file_name().unwrap_or_default();
    let branch = match repository.branch() {
        Ok(Some(branch)) => branch,
        Ok(None) | Err(_) => "detached".into(),
    };
    format!("{} · {branch}", name.to_string_lossy())
}

/// The commit that was checked out when the workspace was opened.
pub fn head(workspace: &Workspace) -> Option<CommitId> {
    workspace.repository.head
}

/// Opens the repository again. A manual test plan is kept, since a flag may have named it.
pub fn reopen(workspace: &Workspace) -> Result<Workspace> {
    let mut reopened = workspace.reopen()?;
    if let Some(plan) = &workspace.config.test.plan {
        reopened.config.test.plan = Some(plan.clone());
    }
    Ok(reopened)
}

/// An id for the contents of the working tree, which changes whenever a file does.
pub fn working_tree_id(workspace: &Workspace) -> Result<ObjectId> {
    Ok(workspace.snapshot(Uncommitted::WorkTree, None)?.tree)
}
