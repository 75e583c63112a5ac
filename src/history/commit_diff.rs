//! Reads what one commit changed, as far as that depends on the commit alone. This is the slow
//! part of indexing, so the index runs it in parallel and caches the result by commit id.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::mined_file::{self, ComparedFile, MinedFile};
use crate::domain::{PatchId, Result, Role};
use crate::git::{Commit, FileChange, Objects};
use crate::languages::role_of;

/// A commit with the changes that mining needs to know of.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommitDiff {
    pub commit: Commit,
    /// Identifies the change across rebases. A merge, the edge of a shallow clone and a commit
    /// that changes no file have none.
    pub patch: Option<PatchId>,
    /// The handwritten text files that changed. For a merge, these are only the code files that
    /// differ from every parent.
    pub(super) files: Vec<MinedFile>,
}

impl CommitDiff {
    pub fn of(objects: &Objects, commit: Commit) -> Result<Self> {
        let mut listed = ListedCommit::of(objects, commit)?;
        for file in listed.files_to_compare() {
            file.compare(objects)?;
        }
        Ok(listed.into_diff())
    }

    fn of_compared_files(commit: Commit, changed: Vec<FileToCompare>) -> Self {
        let has_patch = !changed.is_empty() && !commit.at_shallow_edge;
        let mut files = Vec::new();
        let mut patch_hash = 0_u64;
        for FileToCompare { change, compared } in changed {
            let change_hash = match compared {
                Some(compared) => {
                    files.push(compared.file);
                    compared.changed_lines_hash
                }
                None => new_blob_hash(&change),
            };
            let file_hash = xxh3_64_with_seed(change.path().as_bytes(), change_hash);
            patch_hash = patch_hash.wrapping_add(file_hash);
        }
        Self {
            commit,
            patch: has_patch.then_some(PatchId(patch_hash)),
            files,
        }
    }

    fn of_merge(objects: &Objects, merge: Commit) -> Result<Self> {
        let mut files: Vec<MinedFile> = Vec::new();
        for changes in code_new_to_every_parent(objects, &merge)? {
            for change in &objects.pair_renames(changes)? {
                if change.new.is_none() {
                    continue;
                }
                let Some(compared) = mined_file::compare(objects, change)? else {
                    continue;
                };
                let file = compared.file;
                match files.iter_mut().find(|known| known.path == file.path) {
                    Some(known) => known.parent_versions.extend(file.parent_versions),
                    None => files.push(file),
                }
            }
        }
        Ok(Self {
            commit: merge,
            patch: None,
            files,
        })
    }
}

/// A commit whose changed files are known. They can then be compared in any order.
pub(super) enum ListedCommit {
    /// Few files of a merge need comparing, so that is done at once.
    Merge(CommitDiff),
    Ordinary(Commit, Vec<FileToCompare>),
}

pub(super) struct FileToCompare {
    pub change: FileChange,
    /// This stays `None` for a file that is not mined, such as a binary one.
    compared: Option<ComparedFile>,
}

impl FileToCompare {
    pub fn compare(&mut self, objects: &Objects) -> Result<()> {
        self.compared = mined_file::compare(objects, &self.change)?;
        Ok(())
    }
}

impl ListedCommit {
    pub fn of(objects: &Objects, commit: Commit) -> Result<Self> {
        let parent_tree = match commit.parents[..] {
            [] => objects.store().empty_tree(),
            [parent] => objects.tree_of(parent)?,
            _ => return Ok(Self::Merge(CommitDiff::of_merge(objects, commit)?)),
        };
        let changes = objects.changes(parent_tree, commit.tree)?;
        let files = changes.into_iter().map(|change| FileToCompare {
            change,
            compared: None,
        });
        Ok(Self::Ordinary(commit, files.collect()))
    }

    pub fn files_to_compare(&mut self) -> &mut [FileToCompare] {
        match self {
            Self::Merge(_) => &mut [],
            Self::Ordinary(_, files) => files,
        }
    }

    /// Each of the files must have been compared.
    pub fn into_diff(self) -> CommitDiff {
        match self {
            Self::Merge(diff) => diff,
            Self::Ordinary(commit, files) => CommitDiff::of_compared_files(commit, files),
        }
    }
}

/// Stands in for the changed lines of a file that is not compared, such as a binary one.
fn new_blob_hash(change: &FileChange) -> u64 {
    match &change.new {
        Some(blob) => xxh3_64(blob.id.as_slice()),
        None => 0,
    }
}

/// For each parent, the merge's changes to those code files that differ from all of its parents.
/// A version that equals some parent's is known already, and needs no comparing. Deletions are
/// kept, since they may be the old halves of renames.
fn code_new_to_every_parent(objects: &Objects, merge: &Commit) -> Result<Vec<Vec<FileChange>>> {
    let mut new_paths = FxHashSet::<String>::default();
    let mut changes_by_parent = Vec::new();
    for &parent in &merge.parents {
        let changes = objects.changes_without_renames(objects.tree_of(parent)?, merge.tree)?;
        let paths = changes
            .iter()
            .filter_map(|change| change.new.as_ref())
            .map(|blob| blob.path.clone());
        new_paths = if changes_by_parent.is_empty() {
            paths.filter(|path| role_of(path) == Role::Code).collect()
        } else {
            paths.filter(|path| new_paths.contains(path)).collect()
        };
        if new_paths.is_empty() {
            return Ok(Vec::new());
        }
        changes_by_parent.push(changes);
    }
    for changes in &mut changes_by_parent {
        changes.retain(|change| change.new.is_none() || new_paths.contains(change.path()));
    }
    Ok(changes_by_parent)
}
