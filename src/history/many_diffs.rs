//! Reads the diffs of many commits on all cores, in the order that suits git's packs.
//!
//! A pack stores an older version of a file as a delta of a newer one. So the work goes file by
//! file and newest first, and most versions are unpacked while their base is still in the cache.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::commit_diff::{CommitDiff, FileToCompare, ListedCommit};
use crate::domain::text::file_name;
use crate::domain::{CommitId, Job, Result};
use crate::git::ObjectStore;

/// Neighbours share delta chains, so one thread takes this many commits, or changed files, in a row.
const BATCH_LENGTH: usize = 256;

/// Gives what [`CommitDiff::of`] would for each commit. The commits come oldest first.
pub fn diffs_of(store: &ObjectStore, commits: &[CommitId], job: &Job) -> Result<Vec<CommitDiff>> {
    let batches: Vec<_> = commits
        .par_chunks(BATCH_LENGTH)
        .map(|batch| list_batch(store, batch, job))
        .collect::<Result<_>>()?;
    let mut listed: Vec<_> = batches.into_iter().flatten().collect();

    let newest_first = listed.iter_mut().rev();
    let mut files = Vec::from_iter(newest_first.flat_map(ListedCommit::files_to_compare));
    // Git looks for a delta's base among the files of the same name, in any folder.
    files.sort_by_cached_key(|file| xxh3_64(file_name(file.change.path()).as_bytes()));
    files
        .par_chunks_mut(BATCH_LENGTH)
        .try_for_each(|batch| compare_batch(store, batch, job))?;
    Ok(listed.into_iter().map(ListedCommit::into_diff).collect())
}

/// Goes newest first, since trees too are stored as deltas of newer ones.
fn list_batch(store: &ObjectStore, commits: &[CommitId], job: &Job) -> Result<Vec<ListedCommit>> {
    let objects = store.open()?;
    let mut listed = Vec::with_capacity(commits.len());
    for &id in commits.iter().rev() {
        job.check_cancelled()?;
        listed.push(ListedCommit::of(&objects, objects.commit(id)?)?);
    }
    listed.reverse();
    Ok(listed)
}

fn compare_batch(store: &ObjectStore, files: &mut [&mut FileToCompare], job: &Job) -> Result<()> {
    let objects = store.open()?;
    for file in files {
        job.check_cancelled()?;
        file.compare(&objects)?;
    }
    Ok(())
}
