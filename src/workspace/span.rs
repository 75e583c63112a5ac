//! The two ends of a change.

use crate::domain::{CommitId, Error, ObjectId, Result};
use crate::git::{ObjectStore, Uncommitted};
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct ChangeRange {
    /// `None` before the first commit.
    pub base: Option<CommitId>,
    /// `None` for the working tree.
    pub tip: Option<CommitId>,
    pub old_tree: ObjectId,
    pub new_tree: ObjectId,
    pub objects: ObjectStore,
}

impl ChangeRange {
    /// A range as `git diff` reads it. With none, from the branch's merge base to the working tree.
    pub fn resolve(workspace: &Workspace, range: Option<&str>) -> Result<Self> {
        let repository = &workspace.repository;
        let Some(range) = range else {
            let base = repository
                .head
                .map(|head| Self::branch_base(workspace, head))
                .transpose()?;
            return Self::between(workspace, base, None);
        };
        let revisions = repository.revisions(range)?;
        match (&revisions.tips[..], revisions.hidden.first()) {
            ([tip], _) if range.ends_with("^!") => Self::of_commit(workspace, *tip),
            ([base], None) => Self::between(workspace, Some(*base), None),
            ([tip, ..], Some(base)) => Self::between(workspace, Some(*base), Some(*tip)),
            _ => Err(
                Error::input(format!("`{range}` has no two ends to compare"))
                    .hint("name a range such as main...HEAD"),
            ),
        }
    }

    /// Where `tip` left the configured branch, or the main one. It is its own base if there is neither.
    pub fn branch_base(workspace: &Workspace, tip: CommitId) -> Result<CommitId> {
        let repository = &workspace.repository;
        let base = match &workspace.config.diff.base {
            Some(branch) => {
                repository.merge_base(tip, &[repository.resolve(branch)?.to_string()])?
            }
            None => repository.fork_point(tip)?,
        };
        Ok(base.unwrap_or(tip))
    }

    /// A merge is compared with its first parent.
    pub fn of_commit(workspace: &Workspace, id: CommitId) -> Result<Self> {
        Self::between(
            workspace,
            workspace
                .repository
                .objects
                .open()?
                .parents(id)?
                .first()
                .copied(),
            Some(id),
        )
    }

    pub fn between(
        workspace: &Workspace,
        base: Option<CommitId>,
        tip: Option<CommitId>,
    ) -> Result<Self> {
        let repository = &workspace.repository;
        let tip = tip.or(repository.head.filter(|_| repository.work_tree.is_none()));
        let (new_tree, objects) = match tip {
            Some(tip) => (
                repository.objects.open()?.tree_of(tip)?,
                workspace.objects(),
            ),
            None => {
                let snapshot = workspace.snapshot(Uncommitted::WorkTree, None)?;
                (
                    snapshot.tree,
                    snapshot.objects.with_layer(&workspace.kept_objects()),
                )
            }
        };
        let old_tree = base.map_or(Ok(objects.empty_tree()), |base| {
            objects.open()?.tree_of(base)
        })?;
        Ok(Self {
            base,
            tip,
            old_tree,
            new_tree,
            objects,
        })
    }

    /// `1a2b3c4d..working tree`.
    pub fn title(&self) -> String {
        let end = |commit: Option<CommitId>, otherwise: &str| {
            commit.map_or(otherwise.into(), |commit| commit.short())
        };
        format!(
            "{} → {}",
            end(self.base, "nothing"),
            end(self.tip, "working tree")
        )
    }
}
