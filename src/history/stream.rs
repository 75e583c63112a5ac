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
    /// How many of the commits just before it this merge brings in.
    pub brings_in: u32,
}

/// A commit that waits for its parents to be placed.
struct Visit {
    id: CommitId,
    parents: Vec<CommitId>,
    placed: usize,
    merged_from: usize,
}

/// The tip's first-parent ancestors with their parents, newest first, down to a known one.
pub struct Mainline<T> {
    commits: Vec<(CommitId, Vec<CommitId>)>,
    pub base: Option<T>,
}

impl<T> Mainline<T> {
    pub fn walk(
        objects: &Objects,
        tip: CommitId,
        known: impl Fn(CommitId) -> Option<T>,
        job: &Job,
    ) -> Result<Self> {
        let (mut commits, mut next) = (Vec::new(), Some(tip));
        while let Some(id) = next {
            if let Some(base) = known(id) {
                return Ok(Self {
                    commits,
                    base: Some(base),
                });
            }
            job.check_cancelled()?;
            let parents = objects.parents(id)?;
            next = parents.first().copied();
            commits.push((id, parents));
        }
        Ok(Self {
            commits,
            base: None,
        })
    }

    /// What follows the base's stream, to which `in_base` answers.
    pub fn steps(
        &self,
        objects: &Objects,
        in_base: impl Fn(CommitId) -> Result<bool>,
        job: &Job,
    ) -> Result<Vec<Step>> {
        let (mut steps, mut seen) = (Vec::new(), FxHashSet::default());
        for (id, parents) in self.commits.iter().rev() {
            job.check_cancelled()?;
            seen.insert(*id);
            let mut waiting = vec![Visit {
                id: *id,
                parents: parents.clone(),
                placed: 1,
                merged_from: steps.len(),
            }];
            while let Some(visit) = waiting.last_mut() {
                if visit.placed == 1 {
                    visit.merged_from = steps.len();
                }
                visit.placed += 1;
                match visit.parents.get(visit.placed - 1).copied() {
                    Some(parent) if !seen.insert(parent) || in_base(parent)? => {}
                    Some(id) => waiting.push(Visit {
                        id,
                        parents: objects.parents(id)?,
                        placed: 0,
                        merged_from: steps.len(),
                    }),
                    None => {
                        let (id, brings_in) = (visit.id, (steps.len() - visit.merged_from) as u32);
                        waiting.pop();
                        steps.push(Step {
                            id,
                            on_first_parent: waiting.is_empty(),
                            brings_in,
                        });
                    }
                }
            }
        }
        Ok(steps)
    }
}
