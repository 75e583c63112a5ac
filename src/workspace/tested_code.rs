//! The code that a run of tests was made on.

use super::open::Workspace;
use crate::domain::{CommitId, ObjectId, Result, time};
use crate::git::Uncommitted;
use crate::store::{RunConditions, RunOrigin};

/// A commit's tree, or a snapshot of uncommitted work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TestedCode {
    pub tree: ObjectId,
    /// For uncommitted work, this is the commit that it lies on.
    pub commit: Option<CommitId>,
    /// The tree differs from the commit's own.
    pub has_uncommitted_work: bool,
}

impl TestedCode {
    /// Takes the revision, or else the working tree, or else HEAD in a bare repository.
    pub fn resolve(workspace: &Workspace, revision: Option<&str>) -> Result<Self> {
        let repository = &workspace.repository;
        match revision {
            Some(revision) => Self::of_commit(workspace, repository.resolve(revision)?),
            None if repository.work_tree.is_none() => {
                Self::of_commit(workspace, repository.resolve("HEAD")?)
            }
            None => Self::of_working_tree(workspace),
        }
    }

    pub fn of_commit(workspace: &Workspace, commit: CommitId) -> Result<Self> {
        Ok(Self {
            tree: workspace.repository.objects.open()?.tree_of(commit)?,
            commit: Some(commit),
            has_uncommitted_work: false,
        })
    }

    /// The snapshot is kept, so that the run can be compared with later code.
    fn of_working_tree(workspace: &Workspace) -> Result<Self> {
        let snapshot =
            workspace.snapshot(Uncommitted::WorkTree, Some(&workspace.kept_objects()))?;
        let head = workspace.repository.head;
        let dirty = match head {
            Some(head) => Self::of_commit(workspace, head)?.tree != snapshot.tree,
            None => true,
        };
        Ok(Self {
            tree: snapshot.tree,
            commit: head,
            has_uncommitted_work: dirty,
        })
    }

    /// Describes a partial run of this tree, recorded at the current time.
    pub fn partial_run_conditions(self, origin: RunOrigin) -> RunConditions {
        RunConditions {
            origin,
            tree: self.tree,
            commit: self.commit,
            has_uncommitted_work: self.has_uncommitted_work,
            is_full_run: false,
            environment_hash: 0,
            arguments: Vec::new(),
            recorded_at: time::now(),
        }
    }
}
