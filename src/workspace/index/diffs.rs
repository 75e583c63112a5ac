//! Supplies the diffs of a run of commits in order. Each comes from the cache, or is computed on
//! other threads while the earlier ones are being scored.

use std::sync::mpsc;
use std::thread;

use crate::domain::{Context, Job, Result};
use crate::git::Objects;
use crate::history::CommitDiff;
use crate::history::stream::StreamCommit;
use crate::store::Cache;

/// The more commits are read together, the fewer versions of files are unpacked twice. But the
/// scoring waits for the first chunk, and has the last one left when the reading ends.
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
                .try_for_each(|chunk| sender.send(CommitDiff::of_each(store, chunk, job)))
        });
        let mut ready = Vec::new().into_iter();
        for (index, commit) in commits.iter().enumerate() {
            if index % COMMITS_PER_PROGRESS_REPORT == 0 {
                job.check_cancelled()?;
                job.report("Reading history", index, commits.len());
            }
            if is_cached[index] {
                visit(index, &cache.diff(commit.id)?)?;
                continue;
            }
            if ready.len() == 0 {
                let chunk = receiver
                    .recv()
                    .or_environment("the mining thread stopped")?;
                ready = chunk?.into_iter();
            }
            let diff = ready.next().expect("chunks are not empty");
            // Deepening a shallow clone gives its edge commit parents, and so another diff.
            if cache.is_writable() && !diff.commit.at_shallow_edge {
                cache.put_diff(diff.commit.id, &diff)?;
            }
            visit(index, &diff)?;
        }
        Ok(())
    })
}
