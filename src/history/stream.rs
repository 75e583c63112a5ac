//! The order of history. A commit's stream is its first parent's stream, then the commits that it
//! merges in, then itself, so a stream only ever grows at the end.

use rustc_hash::FxHashSet;

use crate::domain::{CommitId, Job, Result};
use crate::git::Objects;

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub id: CommitId,
    /// Only here is the stream so far some commit's whole stream, and so fit for a checkpoint.
    pub on_first_parent: bool,
}

/// The tip's first-parent ancestors with their parents, newest first, down to a known one.
pub struct Mainline<T> {
    commits: Vec<(CommitId, Vec<CommitId>)>,
    pub base: Option<T>,
}

impl<T> Mainline<T> {
    pub fn walk(objects: &Objects, tip: CommitId, known: impl Fn(CommitId) -> Option<T>, job: &Job) -> Result<Self> {
        let (mut commits, mut next) = (Vec::new(), Some(tip));
        while let Some(id) = next {
            if let Some(base) = known(id) {
                return Ok(Self { commits, base: Some(base) });
            }
            job.check()?;
            let parents = objects.parents(id)?;
            next = parents.first().copied();
            commits.push((id, parents));
        }
        Ok(Self { commits, base: None })
    }

    /// What follows the base's stream, to which `in_base` answers.
    pub fn steps(&self, objects: &Objects, in_base: impl Fn(CommitId) -> Result<bool>, job: &Job) -> Result<Vec<Step>> {
        let (mut steps, mut seen) = (Vec::new(), FxHashSet::default());
        for (id, parents) in self.commits.iter().rev() {
            job.check()?;
            seen.insert(*id);
            // Each commit waits on the stack with the parents that it has yet to see placed.
            let mut waiting = vec![(*id, parents.iter().skip(1).copied().collect::<Vec<_>>().into_iter())];
            while let Some((id, parents)) = waiting.last_mut() {
                match parents.next() {
                    Some(parent) if !seen.insert(parent) || in_base(parent)? => {}
                    Some(parent) => waiting.push((parent, objects.parents(parent)?.into_iter())),
                    None => {
                        steps.push(Step { id: *id, on_first_parent: waiting.len() == 1 });
                        waiting.pop();
                    }
                }
            }
        }
        Ok(steps)
    }
}
