//! Puts commits in stream order. A commit's stream is its first parent's stream, then the commits
//! that it merges in, and then itself. So a stream only ever grows at the end.

use rustc_hash::FxHashSet;

use crate::domain::{CommitId, Job, Result};
use crate::git::Objects;

/// A commit in its place in a stream.
#[derive(Debug, Clone, Copy)]
pub struct StreamCommit {
    pub id: CommitId,
    /// Whether the tip reaches it through first parents alone. Only after such a commit is the
    /// stream so far some commit's whole stream, and so fit for a checkpoint.
    pub is_on_mainline: bool,
    /// How many of the commits just before it this merge brings in.
    pub merged_commits: u32,
}

/// A tip and its first-parent ancestors, back to a commit whose stream is already known.
pub struct Mainline<T> {
    /// The newest comes first. The known commit is not among them.
    commits: Vec<MainlineCommit>,
    /// What was found for the known commit, or `None` if the walk reached the root.
    pub base: Option<T>,
}

struct MainlineCommit {
    id: CommitId,
    parents: Vec<CommitId>,
}

/// A commit that waits for its parents to get their places in the stream.
struct WaitingCommit {
    id: CommitId,
    parents: Vec<CommitId>,
    /// The index of the parent to visit next.
    next_parent: usize,
    /// The length of the stream once the first parent had its place.
    first_merged_position: usize,
}

impl<T> Mainline<T> {
    /// Follows first parents from `tip` until `find_base` returns something for a commit.
    pub fn walk(
        objects: &Objects,
        tip: CommitId,
        find_base: impl Fn(CommitId) -> Option<T>,
        job: &Job,
    ) -> Result<Self> {
        let mut commits = Vec::new();
        let mut base = None;
        let mut next = Some(tip);
        while let Some(id) = next {
            base = find_base(id);
            if base.is_some() {
                break;
            }
            job.check_cancelled()?;
            let parents = objects.parents(id)?;
            next = parents.first().copied();
            commits.push(MainlineCommit { id, parents });
        }
        Ok(Self { commits, base })
    }

    /// The commits that follow the base's stream in the tip's. `is_in_base` says whether the
    /// base's stream has a commit already.
    pub fn commits_after_base(
        &self,
        objects: &Objects,
        is_in_base: impl Fn(CommitId) -> Result<bool>,
        job: &Job,
    ) -> Result<Vec<StreamCommit>> {
        let mut stream = Vec::new();
        let mut seen = FxHashSet::default();
        for commit in self.commits.iter().rev() {
            job.check_cancelled()?;
            seen.insert(commit.id);
            let is_unplaced = |id| Ok(seen.insert(id) && !is_in_base(id)?);
            append_with_merged(&mut stream, commit, objects, is_unplaced)?;
        }
        Ok(stream)
    }
}

/// Appends the commits that a mainline commit merges in, each after its parents, and then the
/// commit itself. It keeps its own stack, since a merged branch may be very long.
fn append_with_merged(
    stream: &mut Vec<StreamCommit>,
    commit: &MainlineCommit,
    objects: &Objects,
    mut is_unplaced: impl FnMut(CommitId) -> Result<bool>,
) -> Result<()> {
    let mut stack = vec![WaitingCommit {
        id: commit.id,
        parents: commit.parents.clone(),
        // Its first parent is on the mainline too, and has its place already.
        next_parent: 1,
        first_merged_position: stream.len(),
    }];
    while let Some(mut waiting) = stack.pop() {
        if waiting.next_parent == 1 {
            waiting.first_merged_position = stream.len();
        }
        let Some(&parent) = waiting.parents.get(waiting.next_parent) else {
            stream.push(StreamCommit {
                id: waiting.id,
                is_on_mainline: stack.is_empty(),
                merged_commits: (stream.len() - waiting.first_merged_position) as u32,
            });
            continue;
        };
        waiting.next_parent += 1;
        stack.push(waiting);
        if is_unplaced(parent)? {
            stack.push(WaitingCommit {
                id: parent,
                parents: objects.parents(parent)?,
                next_parent: 0,
                first_merged_position: stream.len(),
            });
        }
    }
    Ok(())
}
