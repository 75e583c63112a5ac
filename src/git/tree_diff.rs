//! Finds the files that differ between two trees.

use bstr::BString;
use gix_diff::tree::recorder::Change;
use gix_diff::tree::{Recorder, State};
use gix_object::tree::EntryMode;

use super::file_change::{Blob, FileChange};
use super::objects::Objects;
use super::renames;
use crate::domain::{ChangedPath, ObjectId, PathChange, Result};

impl Objects {
    /// The files that differ, sorted by path, with renames paired up.
    pub fn changes(&self, old_tree: ObjectId, new_tree: ObjectId) -> Result<Vec<FileChange>> {
        self.pair_renames(self.changes_without_renames(old_tree, new_tree)?)
    }

    /// Every regular file in a tree.
    pub fn files(&self, tree: ObjectId) -> Result<Vec<Blob>> {
        let added = self.changes_without_renames(self.store().empty_tree(), tree)?;
        Ok(added.into_iter().filter_map(|change| change.new).collect())
    }

    /// Joins each deletion and addition that make up a rename, and sorts the changes by path.
    pub fn pair_renames(&self, changes: Vec<FileChange>) -> Result<Vec<FileChange>> {
        let mut changes = renames::pair(self, changes)?;
        changes.sort_by(|left, right| left.path().cmp(right.path()));
        Ok(changes)
    }

    /// The files that differ, with a rename as a deletion and an addition. Symlinks, submodules and
    /// changes of mode alone are left out, since they have no lines.
    pub fn changes_without_renames(
        &self,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Vec<FileChange>> {
        let records = self.compare_entries(old_tree, new_tree)?;
        let changes = records.iter().map(file_change);
        Ok(changes.filter(|change| change.old != change.new).collect())
    }

    /// Every path that differs, whatever it is. A folder is listed only if it came or went.
    pub fn changed_entries(
        &self,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Vec<ChangedPath>> {
        let records = self.compare_entries(old_tree, new_tree)?;
        Ok(records.iter().filter_map(changed_path).collect())
    }

    fn compare_entries(&self, old_tree: ObjectId, new_tree: ObjectId) -> Result<Vec<Change>> {
        let mut old_buffer = Vec::new();
        let mut new_buffer = Vec::new();
        let old = self.tree_entries(old_tree, &mut old_buffer)?;
        let new = self.tree_entries(new_tree, &mut new_buffer)?;
        let mut recorder = Recorder::default();
        gix_diff::tree(old, new, State::default(), &self.database, &mut recorder)
            .map_err(|_| self.store().missing_object_error(old_tree))?;
        Ok(recorder.records)
    }
}

fn changed_path(change: &Change) -> Option<ChangedPath> {
    let leads_elsewhere = |mode: &EntryMode| mode.is_link() || mode.is_commit();
    let (path, kind) = match change {
        Change::Addition {
            entry_mode, path, ..
        }
        | Change::Deletion {
            entry_mode, path, ..
        } => {
            if leads_elsewhere(entry_mode) {
                (path, PathChange::AnythingBelow)
            } else {
                (path, PathChange::Existence)
            }
        }
        Change::Modification {
            previous_entry_mode,
            entry_mode,
            path,
            ..
        } => {
            if entry_mode.is_tree() {
                return None;
            }
            if leads_elsewhere(entry_mode) || leads_elsewhere(previous_entry_mode) {
                (path, PathChange::AnythingBelow)
            } else if entry_mode != previous_entry_mode {
                (path, PathChange::Existence)
            } else {
                (path, PathChange::Content)
            }
        }
    };
    let path = path.to_string();
    Some(ChangedPath { path, kind })
}

/// The versions of an entry that are regular files. There may be none.
fn file_change(change: &Change) -> FileChange {
    match change {
        Change::Addition {
            entry_mode,
            oid,
            path,
            ..
        } => FileChange {
            old: None,
            new: regular_file(*entry_mode, *oid, path),
        },
        Change::Deletion {
            entry_mode,
            oid,
            path,
            ..
        } => FileChange {
            old: regular_file(*entry_mode, *oid, path),
            new: None,
        },
        Change::Modification {
            previous_entry_mode,
            previous_oid,
            entry_mode,
            oid,
            path,
        } => FileChange {
            old: regular_file(*previous_entry_mode, *previous_oid, path),
            new: regular_file(*entry_mode, *oid, path),
        },
    }
}

fn regular_file(mode: EntryMode, id: ObjectId, path: &BString) -> Option<Blob> {
    if !mode.is_blob() {
        return None;
    }
    Some(Blob {
        path: path.to_string(),
        id,
    })
}
