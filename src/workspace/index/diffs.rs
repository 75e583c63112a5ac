//! Supplies the diffs of a run of commits in order. Each comes from the cache, or is computed on
//! other threads while the earlier ones are being scored.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, Scope};

use crate::domain::{CommitId, Error, Job, Result};
use crate::git::{ObjectStore, Objects};
use crate::history::CommitDiff;
use crate::history::stream::StreamCommit;
use crate::store::Cache;

/// Neighbouring commits share delta chains, so one thread takes this many in a row.
const COMMITS_PER_CHUNK: usize = 512;
/// Each thread has its own delta cache, and more threads would only wait for the scoring.
const MAX_THREADS: usize = 4;
/// A thread waits once it is this many chunks ahead of the scoring.
const CHUNKS_AHEAD: usize = 2;
const COMMITS_PER_PROGRESS_REPORT: usize = 64;

/// The diffs of one chunk of commits, newest first.
type ChunkDiffs = Result<Vec<CommitDiff>>;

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
        let mut new_diffs = NewDiffs::start(scope, &uncached, objects, job);
        for (index, commit) in commits.iter().enumerate() {
            if index % COMMITS_PER_PROGRESS_REPORT == 0 {
                job.check_cancelled()?;
                job.report("Reading history", index, commits.len());
            }
            let diff = if is_cached[index] {
                cache.diff(commit.id)?
            } else {
                new_diffs.next_and_cache(cache)?
            };
            visit(index, &diff)?;
        }
        Ok(())
    })
}

/// The diffs that the cache lacks, computed a chunk at a time.
struct NewDiffs<'a> {
    commits: &'a [CommitId],
    objects: &'a Objects,
    job: &'a Job,
    /// The threads take the chunks in turn. There are none if there is only one chunk.
    threads: Vec<Receiver<ChunkDiffs>>,
    chunks_taken: usize,
    /// What is left of the current chunk, newest first.
    ready: Vec<CommitDiff>,
}

impl<'a> NewDiffs<'a> {
    fn start<'scope>(
        scope: &'scope Scope<'scope, 'a>,
        commits: &'a [CommitId],
        objects: &'a Objects,
        job: &'a Job,
    ) -> Self {
        let thread_count = thread_count(commits.len());
        let store = objects.store();
        let mut threads = Vec::new();
        for first_chunk in 0..thread_count {
            let (sender, receiver) = mpsc::sync_channel(CHUNKS_AHEAD);
            let chunks = commits
                .chunks(COMMITS_PER_CHUNK)
                .skip(first_chunk)
                .step_by(thread_count);
            scope.spawn(move || send_diffs(chunks, store, job, &sender));
            threads.push(receiver);
        }
        Self {
            commits,
            objects,
            job,
            threads,
            chunks_taken: 0,
            ready: Vec::new(),
        }
    }

    fn next_and_cache(&mut self, cache: &Cache) -> Result<CommitDiff> {
        if self.ready.is_empty() {
            self.ready = self.next_chunk()?;
        }
        let diff = self.ready.pop().expect("chunks are not empty");
        // Deepening a shallow clone gives its edge commit parents, and so another diff.
        if cache.is_writable() && !diff.commit.at_shallow_edge {
            cache.put_diff(diff.commit.id, &diff)?;
        }
        Ok(diff)
    }

    fn next_chunk(&mut self) -> ChunkDiffs {
        if self.threads.is_empty() {
            return diff_chunk(self.commits, self.objects, self.job);
        }
        let thread = &self.threads[self.chunks_taken % self.threads.len()];
        self.chunks_taken += 1;
        match thread.recv() {
            Ok(diffs) => diffs,
            Err(_) => Err(Error::environment("a mining thread stopped")),
        }
    }
}

fn thread_count(commits: usize) -> usize {
    if commits <= COMMITS_PER_CHUNK {
        return 0;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    cores.min(MAX_THREADS)
}

/// The work of one thread. It ends early if the scoring stops listening.
fn send_diffs<'a>(
    chunks: impl Iterator<Item = &'a [CommitId]>,
    store: &ObjectStore,
    job: &Job,
    sender: &SyncSender<ChunkDiffs>,
) {
    let objects = store.open();
    for chunk in chunks {
        let diffs = match &objects {
            Ok(objects) => diff_chunk(chunk, objects, job),
            Err(error) => Err(error.clone()),
        };
        if sender.send(diffs).is_err() {
            return;
        }
    }
}

/// Goes newest first, because packs store an older version as a delta of a newer one.
fn diff_chunk(commits: &[CommitId], objects: &Objects, job: &Job) -> ChunkDiffs {
    let mut diffs = Vec::with_capacity(commits.len());
    for &id in commits.iter().rev() {
        job.check_cancelled()?;
        diffs.push(CommitDiff::of(objects, objects.commit(id)?)?);
    }
    Ok(diffs)
}
