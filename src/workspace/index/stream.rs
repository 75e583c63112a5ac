//! A stream of scored commits that can grow: a stored beginning, and a tail in memory.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Index;
use crate::domain::{CommitId, PatchId, Result};
use crate::history::{CommitDiff, Kind, Ledger, LedgerState, MinedCommit};
use crate::risk::{Assessment, Example, Predictor, WINDOW};
use crate::store::Checkpoint;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub commit: MinedCommit,
    /// Seconds between the author dates of the previous scored commit and this one.
    pub pause: i64,
    /// `None` for a merge.
    pub assessment: Option<Assessment>,
}

impl Entry {
    pub fn example(&self) -> Example {
        Example::new(
            &self.commit.features,
            self.commit.kind,
            self.commit.made_at,
            self.pause,
        )
    }
}

/// What a checkpoint holds besides the ledger's.
#[derive(Serialize, Deserialize)]
struct Learning {
    predictor: Predictor,
    last_authored_at: Option<i64>,
    labels_learned: usize,
}

/// The latest commits as training examples. Loaded at the first refit, which most pushes never reach.
#[derive(Default)]
struct Window {
    first: u32,
    examples: Vec<Example>,
    ids: Vec<(CommitId, Option<PatchId>)>,
}

impl Window {
    fn push(&mut self, entry: &Entry) {
        for position in &entry.commit.indicts {
            if let Some(index) = position.checked_sub(self.first) {
                self.examples[index as usize].indicted = true;
            }
        }
        self.examples.push(entry.example());
        self.ids.push((entry.commit.id, entry.commit.patch));
        if self.examples.len() == 2 * WINDOW {
            self.examples.drain(..WINDOW);
            self.ids.drain(..WINDOW);
            self.first += WINDOW as u32;
        }
    }
}

pub struct Stream<'i> {
    index: &'i Index<'i>,
    ledger: Ledger<'i>,
    learning: Learning,
    window: Option<Window>,
    stored: u32,
    tail: Vec<Entry>,
    tail_indexes: FxHashMap<CommitId, usize>,
    /// How many of its commits the cache had not seen in a stream.
    pub(super) new_commits: usize,
}

impl<'i> Stream<'i> {
    pub(super) fn resume(index: &'i Index<'i>, checkpoint: Option<&Checkpoint>) -> Result<Self> {
        let (state, learning): (LedgerState, Learning) = match checkpoint {
            Some(checkpoint) => index.cache.state(checkpoint)?,
            None => {
                let predictor = Predictor::new(&index.settings);
                (
                    LedgerState::default(),
                    Learning {
                        predictor,
                        last_authored_at: None,
                        labels_learned: 0,
                    },
                )
            }
        };
        let ledger = Ledger::resume(&index.cache, state, &index.rules);
        let (tail, tail_indexes) = Default::default();
        Ok(Self {
            index,
            ledger,
            learning,
            window: None,
            stored: state.length,
            tail,
            tail_indexes,
            new_commits: 0,
        })
    }

    pub fn len(&self) -> u32 {
        self.stored + self.tail.len() as u32
    }

    pub fn entries(&self, positions: Range<u32>) -> Result<Vec<Entry>> {
        let mut entries = self
            .index
            .cache
            .entries(positions.start.min(self.stored)..positions.end.min(self.stored))?;
        let in_tail = |position: u32| position.saturating_sub(self.stored) as usize;
        entries.extend_from_slice(&self.tail[in_tail(positions.start)..in_tail(positions.end)]);
        Ok(entries)
    }

    pub fn position(&self, id: CommitId) -> Result<Option<u32>> {
        match self.tail_indexes.get(&id) {
            Some(&index) => Ok(Some(self.stored + index as u32)),
            None => Ok(self
                .index
                .cache
                .position(id)?
                .filter(|position| *position < self.stored)),
        }
    }

    pub fn find(&self, id: CommitId) -> Result<Option<Entry>> {
        self.position(id)?.map_or(Ok(None), |position| {
            Ok(self.entries(position..position + 1)?.pop())
        })
    }

    pub fn fixed_files(&mut self) -> Result<Vec<(String, usize)>> {
        self.ledger.fixed_files()
    }

    /// Scores a commit against the stream so far, then adds it.
    pub fn push(&mut self, diff: &CommitDiff) -> Result<&Entry> {
        self.push_merging(diff, 0)
    }

    pub(super) fn push_merging(&mut self, diff: &CommitDiff, brings_in: u32) -> Result<&Entry> {
        let commit = self.ledger.read(diff, brings_in)?;
        let pause = self
            .learning
            .last_authored_at
            .map_or(0, |last| commit.authored_at.saturating_sub(last));
        let mut entry = Entry {
            commit,
            pause,
            assessment: None,
        };
        if entry.commit.kind != Kind::Merge {
            self.learn(entry.commit.clock)?;
            entry.assessment = Some(self.learning.predictor.assess(
                &entry.example(),
                &self.index.settings,
                true,
            ));
            self.learning.last_authored_at = Some(entry.commit.authored_at);
        }
        if let Some(window) = &mut self.window {
            window.push(&entry);
        }
        self.tail_indexes.insert(entry.commit.id, self.tail.len());
        Ok(self.tail.push_mut(entry))
    }

    fn learn(&mut self, now: i64) -> Result<()> {
        let Index {
            labels, settings, ..
        } = self.index;
        let known = labels.count_before(now);
        let has_feedback = known != self.learning.labels_learned;
        if !self.learning.predictor.wants_to_learn() && !has_feedback {
            return Ok(());
        }
        let mut window = self.window.take().map_or_else(|| self.load_window(), Ok)?;
        for (example, &(id, patch)) in window
            .examples
            .iter_mut()
            .zip(&window.ids)
            .filter(|_| known > 0)
        {
            labels.inform(example, now, id, patch);
        }
        let length = self.len() as usize;
        self.learning
            .predictor
            .learn(&window.examples, length, now, has_feedback, settings);
        self.learning.labels_learned = known;
        self.window = Some(window);
        Ok(())
    }

    fn load_window(&self) -> Result<Window> {
        let mut window = Window {
            first: self.len().saturating_sub(WINDOW as u32),
            ..Window::default()
        };
        self.entries(window.first..self.len())?
            .iter()
            .for_each(|entry| window.push(entry));
        Ok(window)
    }

    /// Stores the tail, with a checkpoint at its end.
    pub(super) fn save(&mut self) -> Result<()> {
        let Some(commit) = self.tail.last().map(|entry| entry.commit.id) else {
            return Ok(());
        };
        let (cache, state) = (&self.index.cache, self.ledger.state());
        for (position, entry) in (self.stored..).zip(self.tail.drain(..)) {
            cache.put_entry(position, entry.commit.id, &entry)?;
        }
        self.tail_indexes.clear();
        self.stored = state.length;
        self.ledger.save_facts()?;
        let clock = state.clock.now();
        let checkpoint = Checkpoint {
            length: state.length,
            commit,
            clock,
            digest: self.index.digest(clock),
        };
        cache.put_checkpoint(&checkpoint, &(state, &self.learning))
    }
}
