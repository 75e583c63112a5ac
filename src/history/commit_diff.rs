//! Reads what one commit changed, as far as that depends on the commit alone. This is the slow
//! part of indexing, so the index runs it in parallel and caches the result by commit id.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::mined_file::{self, ComparedFile, MinedFile};
use crate::domain::text::file_name;
use crate::domain::{CommitId, Job, PatchId, Result, Role};
use crate::git::{Commit, FileChange, ObjectStore, Objects};
use crate::languages::role_of;

/// Neighbours share delta chains, so one thread takes this many commits, or changed files, in a row.
const COMMITS_PER_BATCH: usize = 256;
const FILES_PER_BATCH: usize = 256;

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
        let mut diff = PartialDiff::list(objects, commit)?;
        for file in &mut diff.files {
            file.compare(objects)?;
        }
        Ok(diff.finish())
    }

    /// Gives the same as [`Self::of`] for each commit, on all cores. The commits come oldest first.
    ///
    /// A pack stores an older version of a file as a delta of a newer one. So the work goes file by
    /// file and newest first, and each version is unpacked while its base is still in the cache.
    pub fn of_each(store: &ObjectStore, commits: &[CommitId], job: &Job) -> Result<Vec<Self>> {
        let batches: Vec<Vec<PartialDiff>> = commits
            .par_chunks(COMMITS_PER_BATCH)
            .map(|batch| list_batch(store, batch, job))
            .collect::<Result<_>>()?;
        let mut diffs: Vec<_> = batches.into_iter().flatten().collect();

        let newest_first = diffs.iter_mut().rev();
        let mut files: Vec<_> = newest_first.flat_map(|diff| &mut diff.files).collect();
        // Git looks for a delta's base among the files of the same name, in any folder.
        files.sort_by_cached_key(|file| xxh3_64(file_name(file.change.path()).as_bytes()));
        files
            .par_chunks_mut(FILES_PER_BATCH)
            .try_for_each(|batch| {
                let objects = store.open()?;
                batch.iter_mut().try_for_each(|file| {
                    job.check_cancelled()?;
                    file.compare(&objects)
                })
            })?;
        Ok(diffs.into_iter().map(PartialDiff::finish).collect())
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

/// A commit whose changed files are known, but may not have been compared yet.
struct PartialDiff {
    /// A merge is complete already. Any other commit lacks its patch id and its files.
    diff: CommitDiff,
    files: Vec<ChangedFile>,
}

struct ChangedFile {
    change: FileChange,
    /// This stays `None` for a file that is not mined, such as a binary one.
    compared: Option<ComparedFile>,
}

impl ChangedFile {
    fn compare(&mut self, objects: &Objects) -> Result<()> {
        self.compared = mined_file::compare(objects, &self.change)?;
        Ok(())
    }
}

impl PartialDiff {
    fn list(objects: &Objects, commit: Commit) -> Result<Self> {
        let parent_tree = match commit.parents[..] {
            [] => objects.store().empty_tree(),
            [parent] => objects.tree_of(parent)?,
            _ => {
                return Ok(Self {
                    diff: CommitDiff::of_merge(objects, commit)?,
                    files: Vec::new(),
                });
            }
        };
        let changes = objects.changes(parent_tree, commit.tree)?;
        let files = changes.into_iter().map(|change| ChangedFile {
            change,
            compared: None,
        });
        Ok(Self {
            diff: CommitDiff {
                commit,
                patch: None,
                files: Vec::new(),
            },
            files: files.collect(),
        })
    }

    fn finish(self) -> CommitDiff {
        let mut diff = self.diff;
        let has_patch = !self.files.is_empty() && !diff.commit.at_shallow_edge;
        let mut patch_hash = 0_u64;
        for ChangedFile { change, compared } in self.files {
            let change_hash = match compared {
                Some(compared) => {
                    diff.files.push(compared.file);
                    compared.changed_lines_hash
                }
                None => new_blob_hash(&change),
            };
            let file_hash = xxh3_64_with_seed(change.path().as_bytes(), change_hash);
            patch_hash = patch_hash.wrapping_add(file_hash);
        }
        diff.patch = has_patch.then_some(PatchId(patch_hash));
        diff
    }
}

/// Goes newest first, since trees too are stored as deltas of newer ones.
fn list_batch(store: &ObjectStore, commits: &[CommitId], job: &Job) -> Result<Vec<PartialDiff>> {
    let objects = store.open()?;
    let mut diffs = Vec::with_capacity(commits.len());
    for &id in commits.iter().rev() {
        job.check_cancelled()?;
        diffs.push(PartialDiff::list(&objects, objects.commit(id)?)?);
    }
    diffs.reverse();
    Ok(diffs)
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
