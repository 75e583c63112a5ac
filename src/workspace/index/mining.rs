//! Diffs for a run of commits, in order: from the cache, or computed on other threads meanwhile.

use std::sync::mpsc;

use super::Index;
use crate::domain::{CommitId, Error, Job, Result};
use crate::git::Objects;
use crate::history::CommitDiff;
use crate::history::stream::Step;

/// Neighbouring commits share delta chains, so one thread takes many in a row.
const CHUNK: usize = 512;
/// Each thread has its own delta cache, and more would only wait for the replay.
const MAX_THREADS: usize = 4;

pub(super) fn each_diff(
    index: &Index,
    objects: &Objects,
    steps: &[Step],
    mut each: impl FnMut(&Step, &CommitDiff) -> Result<()>,
) -> Result<()> {
    let Index { cache, job, .. } = index;
    let is_cached =
        |step: &Step| Ok(!objects.store().is_shallow_edge(step.id) && cache.has_diff(step.id)?);
    let cached = steps.iter().map(is_cached).collect::<Result<Vec<_>>>()?;
    let wanted: Vec<CommitId> = steps
        .iter()
        .zip(&cached)
        .filter(|(_, cached)| !**cached)
        .map(|(step, _)| step.id)
        .collect();
    let chunks: Vec<&[CommitId]> = wanted.chunks(CHUNK).collect();
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if chunks.len() > 1 {
        cores().min(MAX_THREADS)
    } else {
        0
    };

    std::thread::scope(|scope| {
        let spawn = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(2);
            let (chunks, store) = (chunks.iter().skip(first).step_by(threads), objects.store());
            scope.spawn(move || {
                let objects = store.open();
                chunks
                    .map(|chunk| mine(objects.as_ref().map_err(Error::clone)?, chunk, job))
                    .try_for_each(|diffs| sender.send(diffs))
                    .ok()
            });
            receiver
        };
        let miners: Vec<_> = (0..threads).map(spawn).collect();
        let (mut ready, mut next_chunk) = (Vec::new(), 0);
        for (done, (step, cached)) in steps.iter().zip(cached).enumerate() {
            if done % 64 == 0 {
                job.check_cancelled()?;
                job.report("Reading history", done, steps.len());
            }
            if cached {
                each(step, &cache.diff(step.id)?)?;
                continue;
            }
            if ready.is_empty() {
                ready = match miners.get(next_chunk % threads.max(1)) {
                    Some(miner) => miner
                        .recv()
                        .map_err(|_| Error::environment("a mining thread stopped"))??,
                    None => mine(objects, chunks[next_chunk], job)?,
                };
                next_chunk += 1;
            }
            let diff = ready.pop().expect("chunks are not empty");
            // Deepening the clone gives an edge commit its parents, and so another diff.
            if cache.is_writable() && !diff.commit.at_shallow_edge {
                cache.put_diff(step.id, &diff)?;
            }
            each(step, &diff)?;
        }
        Ok(())
    })
}

/// Newest first, because packs store an older version as a delta of a newer one.
fn mine(objects: &Objects, commits: &[CommitId], job: &Job) -> Result<Vec<CommitDiff>> {
    commits
        .iter()
        .rev()
        .map(|&id| {
            job.check_cancelled()
                .and_then(|()| CommitDiff::of(objects, objects.commit(id)?))
        })
        .collect()
}
