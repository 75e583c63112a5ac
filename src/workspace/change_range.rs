//! Finds the two ends of a change: two commits, or a commit and the working tree.

use super::open::Workspace;
use crate::domain::{CommitId, Error, ObjectId, Result};
use crate::git::{ObjectStore, Uncommitted};

/// The two ends of a change, with the objects that are needed to compare them.
#[derive(Clone)]
pub struct ChangeRange {
    /// The commit that the change starts from. There is none before the first commit.
    pub base: Option<CommitId>,
    /// The commit that the change ends in, or `None` if it ends in the working tree.
    pub tip: Option<CommitId>,
    pub old_tree: ObjectId,
    pub new_tree: ObjectId,
    pub objects: ObjectStore,
}

impl ChangeRange {
    /// Reads a range as `git diff` does. Without one, the change runs from the base of the current
    /// branch to the working tree.
    pub fn resolve(workspace: &Workspace, range: Option<&str>) -> Result<Self> {
        let repository = &workspace.repository;
        let Some(range) = range else {
            let base = match repository.head {
                Some(head) => Some(Self::branch_base(workspace, head)?),
                None => None,
            };
            return Self::between(workspace, base, None);
        };
        let revisions = repository.revisions(range)?;
        match (revisions.tips.as_slice(), revisions.hidden.first()) {
            ([commit], _) if range.ends_with("^!") => Self::of_commit(workspace, *commit),
            ([base], None) => Self::between(workspace, Some(*base), None),
            ([tip, ..], Some(base)) => Self::between(workspace, Some(*base), Some(*tip)),
            _ => {
                let message = format!("`{range}` has no two ends to compare");
                Err(Error::input(message).hint("name a range such as main...HEAD"))
            }
        }
    }

    /// The commit where `tip` left the configured branch, or else the main one. If there is
    /// neither, `tip` is its own base.
    pub fn branch_base(workspace: &Workspace, tip: CommitId) -> Result<CommitId> {
        Ok(Self::find_branch_base(workspace, tip)?.unwrap_or(tip))
    }

    fn find_branch_base(workspace: &Workspace, tip: CommitId) -> Result<Option<CommitId>> {
        let repository = &workspace.repository;
        match &workspace.config.diff.base {
            Some(branch) => {
                let branch_tip = repository.resolve(branch)?;
                repository.merge_base(tip, &[branch_tip.to_string()])
            }
            None => repository.fork_point(tip),
        }
    }

    /// Whether the start of this range is a stand-in, because a shallow clone lacks the real one.
    /// `range` is the text that it was resolved from.
    pub fn lacks_base(&self, workspace: &Workspace, range: Option<&str>) -> Result<bool> {
        let repository = &workspace.repository;
        if repository.objects.shallow_edges().is_empty() {
            return Ok(false);
        }
        let (None, Some(head)) = (range, repository.head) else {
            return Ok(self.base.is_none());
        };
        // A clone of one branch can take that branch for the remote's main one.
        let is_guess = self.old_tree == self.new_tree
            && workspace.config.diff.base.is_none()
            && !repository.has_main_branch()?;
        Ok(is_guess || Self::find_branch_base(workspace, head)?.is_none())
    }

    /// The change that one commit made. A merge is compared with its first parent.
    pub fn of_commit(workspace: &Workspace, commit: CommitId) -> Result<Self> {
        let parents = workspace.repository.objects.open()?.parents(commit)?;
        Self::between(workspace, parents.first().copied(), Some(commit))
    }

    /// Without a `tip`, this takes a snapshot of the working tree, or uses HEAD if there is none.
    pub fn between(
        workspace: &Workspace,
        base: Option<CommitId>,
        mut tip: Option<CommitId>,
    ) -> Result<Self> {
        let repository = &workspace.repository;
        if tip.is_none() && repository.work_tree.is_none() {
            tip = repository.head;
        }
        let new_tree;
        let objects;
        if let Some(tip) = tip {
            new_tree = repository.objects.open()?.tree_of(tip)?;
            objects = workspace.objects();
        } else {
            let snapshot = workspace.snapshot(Uncommitted::WorkTree, None)?;
            new_tree = snapshot.tree;
            objects = snapshot.objects.with_layer(&workspace.kept_objects());
        }
        let old_tree = match base {
            Some(base) => objects.open()?.tree_of(base)?,
            None => objects.empty_tree(),
        };
        Ok(Self {
            base,
            tip,
            old_tree,
            new_tree,
            objects,
        })
    }

    /// The range for a heading, such as `1a2b3c4d → working tree`.
    pub fn title(&self) -> String {
        let base = self.base.map(|commit| commit.short());
        let tip = self.tip.map(|commit| commit.short());
        format!(
            "{} → {}",
            base.as_deref().unwrap_or("nothing"),
            tip.as_deref().unwrap_or("working tree")
        )
    }
}
