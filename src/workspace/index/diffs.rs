//! Supplies the diffs of a run of commits in order. Each comes from the cache, or is computed on
//! other threads while the earlier ones are being scored.

use std::sync::mpsc;
use std::thread;

use crate::domain::{Job, Result};
use crate::git::Objects;
use crate::history::stream::StreamCommit;
use crate::history::{CommitDiff, diffs_of};
use crate::store::Cache;

/// A larger chunk unpacks fewer versions of files twice. A smaller one lets the scoring start
/// sooner, and so overlap more of the reading.
const COMMITS_PER_CHUNK: usize = 4096;
/// The reading waits once it is this many chunks ahead of the scoring.
const CHUNKS_AHEAD: usize = 1;
const COMMITS_PER_PROGRESS_REPORT: usize = 64;

/// Calls `visit` with the index and the diff of each commit in turn, and caches the new diffs.
pub(super) fn for_each_diff(
    commits: &[StreamCommit],
    cache: &Cache,
    objects: &Objects,
    job: &Job,
    mut visit: impl FnMut(usize, &CommitDiff) -> Result<()>,
) -> Result<()> {
    let mut is_cached = Vec::with_capacity(commits.len());
    let mut uncached = Vec::new();
    for commit in commits {
        let has_diff = !objects.store().is_shallow_edge(commit.id) && cache.has_diff(commit.id)?;
        is_cached.push(has_diff);
        if !has_diff {
            uncached.push(commit.id);
        }
    }

    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(CHUNKS_AHEAD);
        let store = objects.store();
        scope.spawn(move || {
            // The sending fails, and so the reading ends, if the scoring stops listening.
            uncached
                .chunks(COMMITS_PER_CHUNK)
                .try_for_each(|chunk| sender.send(diffs_of(store, chunk, job)))
        });
        // If a chunk fails, its error takes the place of its first diff.
        let mut new_diffs = receiver.into_iter().flat_map(|chunk| match chunk {
            Ok(diffs) => Vec::from_iter(diffs.into_iter().map(Ok)),
            Err(error) => vec![Err(error)],
        });
        for (index, commit) in commits.iter().enumerate() {
            if index % COMMITS_PER_PROGRESS_REPORT == 0 {
                job.check_cancelled()?;
                job.report("Reading history", index, commits.len());
            }
            let diff = if is_cached[index] {
                cache.diff(commit.id)?
            } else {
                let diff = new_diffs.next().expect("each uncached commit is read")?;
                remember(&diff, cache)?;
                diff
            };
            visit(index, &diff)?;
        }
        Ok(())
    })
}

fn remember(diff: &CommitDiff, cache: &Cache) -> Result<()> {
    // Deepening a shallow clone gives its edge commit parents, and so another diff.
    if cache.is_writable() && !diff.commit.at_shallow_edge {
        cache.put_diff(diff.commit.id, diff)?;
    }
    Ok(())
}
