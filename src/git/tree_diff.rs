//! Which files differ between two trees.

use gix_diff::tree::recorder::Change;
use gix_diff::tree::{Recorder, State};
use gix_object::tree::EntryMode;

use super::{Objects, renames};
use crate::domain::{ObjectId, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub path: String,
    pub id: ObjectId,
}

/// A regular file that was added, deleted, edited or renamed. At least one side is present.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

impl FileChange {
    pub fn path(&self) -> &str {
        &self
            .new
            .as_ref()
            .or(self.old.as_ref())
            .expect("a change has a side")
            .path
    }

    pub fn renamed_from(&self) -> Option<&str> {
        self.old
            .as_ref()
            .map(|old| old.path.as_str())
            .filter(|old| *old != self.path())
    }
}

impl Objects {
    /// Sorted by path, with renames paired up.
    pub fn changes(&self, old_tree: ObjectId, new_tree: ObjectId) -> Result<Vec<FileChange>> {
        self.pair_renames(self.changes_without_renames(old_tree, new_tree)?)
    }

    /// Every regular file.
    pub fn files(&self, tree: ObjectId) -> Result<Vec<Blob>> {
        let added = self.changes_without_renames(self.store().empty_tree(), tree)?;
        Ok(added.into_iter().filter_map(|change| change.new).collect())
    }

    pub fn pair_renames(&self, changes: Vec<FileChange>) -> Result<Vec<FileChange>> {
        let mut changes = renames::pair(self, changes)?;
        changes.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(changes)
    }

    /// Symlinks, submodules and changes of mode alone are left out: they have no lines.
    pub fn changes_without_renames(
        &self,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Vec<FileChange>> {
        let (mut old_buffer, mut new_buffer) = (Vec::new(), Vec::new());
        let old = self.tree_entries(old_tree, &mut old_buffer)?;
        let new = self.tree_entries(new_tree, &mut new_buffer)?;
        let mut recorder = Recorder::default();
        gix_diff::tree(old, new, State::default(), &self.database, &mut recorder)
            .map_err(|_| self.store().missing(old_tree))?;

        let blob = |mode: EntryMode, id, path: &bstr::BString| {
            mode.is_blob().then(|| Blob {
                path: path.to_string(),
                id,
            })
        };
        let changes = recorder.records.iter().map(|record| match record {
            Change::Addition {
                entry_mode,
                oid,
                path,
                ..
            } => FileChange {
                old: None,
                new: blob(*entry_mode, *oid, path),
            },
            Change::Deletion {
                entry_mode,
                oid,
                path,
                ..
            } => FileChange {
                old: blob(*entry_mode, *oid, path),
                new: None,
            },
            Change::Modification {
                previous_entry_mode,
                previous_oid,
                entry_mode,
                oid,
                path,
            } => FileChange {
                old: blob(*previous_entry_mode, *previous_oid, path),
                new: blob(*entry_mode, *oid, path),
            },
        });
        Ok(changes.filter(|change| change.old != change.new).collect())
    }
}
