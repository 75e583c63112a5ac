//! A stream of scored commits that can grow. Its beginning lies in the cache, and its tail in
//! memory.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::context::ScoringContext;
use super::entry::IndexEntry;
use super::training_window::TrainingWindow;
use crate::domain::{CommitId, Result};
use crate::history::{CommitDiff, CommitKind, FixedFile, Miner, MinerState};
use crate::risk::{Assessment, Predictor, RiskSettings, TRAINING_WINDOW};
use crate::store::Checkpoint;

/// What a checkpoint holds of the scoring, beside the miner's state.
#[derive(Serialize, Deserialize)]
struct ScoringState {
    predictor: Predictor,
    /// The author date of the latest scored commit.
    last_authored_at: Option<i64>,
    /// How many pieces of feedback the predictor has learned from.
    feedback_learned: usize,
}

impl ScoringState {
    fn new(settings: &RiskSettings) -> Self {
        Self {
            predictor: Predictor::new(settings),
            last_authored_at: None,
            feedback_learned: 0,
        }
    }
}

/// The commits up to some tip in stream order, each scored against those before it.
pub struct ScoredStream<'a> {
    context: &'a ScoringContext,
    miner: Miner<'a>,
    scoring: ScoringState,
    /// This is loaded for the first refit, which most pushes never reach.
    training_window: Option<TrainingWindow>,
    /// How many of the commits lie in the cache.
    stored_length: u32,
    tail: Vec<IndexEntry>,
    tail_indexes: FxHashMap<CommitId, usize>,
    /// How many of the commits the cache had not seen in a stream.
    pub(super) new_commits: usize,
}

impl<'a> ScoredStream<'a> {
    /// The stream as it was at a checkpoint, or else an empty one.
    pub(super) fn resume(
        context: &'a ScoringContext,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Self> {
        let (miner_state, scoring): (MinerState, ScoringState) = match checkpoint {
            Some(checkpoint) => context.cache.state(checkpoint)?,
            None => (MinerState::default(), ScoringState::new(&context.settings)),
        };
        Ok(Self {
            context,
            miner: Miner::resume(&context.cache, miner_state, &context.rules),
            scoring,
            training_window: None,
            stored_length: miner_state.stream_length,
            tail: Vec::new(),
            tail_indexes: FxHashMap::default(),
            new_commits: 0,
        })
    }

    pub fn len(&self) -> u32 {
        self.stored_length + self.tail.len() as u32
    }

    pub fn entries(&self, positions: Range<u32>) -> Result<Vec<IndexEntry>> {
        let in_cache = |position: u32| position.min(self.stored_length);
        let in_tail = |position: u32| position.saturating_sub(self.stored_length) as usize;
        let Range { start, end } = positions;
        let mut entries = self.context.cache.entries(in_cache(start)..in_cache(end))?;
        entries.extend_from_slice(&self.tail[in_tail(start)..in_tail(end)]);
        Ok(entries)
    }

    pub fn position(&self, id: CommitId) -> Result<Option<u32>> {
        if let Some(&index) = self.tail_indexes.get(&id) {
            return Ok(Some(self.stored_length + index as u32));
        }
        // The cache may go on beyond the checkpoint from which this stream was resumed.
        let in_cache = self.context.cache.position(id)?;
        Ok(in_cache.filter(|&position| position < self.stored_length))
    }

    pub fn find(&self, id: CommitId) -> Result<Option<IndexEntry>> {
        match self.position(id)? {
            Some(position) => Ok(self.entries(position..position + 1)?.pop()),
            None => Ok(None),
        }
    }

    /// The files that still exist and have been fixed, with the most fixed first.
    pub fn most_fixed_files(&mut self) -> Result<Vec<FixedFile>> {
        self.miner.most_fixed_files()
    }

    /// Scores a commit against the stream so far, and then adds it.
    pub fn push(&mut self, diff: &CommitDiff) -> Result<&IndexEntry> {
        self.push_merging(diff, 0)
    }

    /// Pushes a commit that merges in the last `merged_commits` of the stream.
    pub(super) fn push_merging(
        &mut self,
        diff: &CommitDiff,
        merged_commits: u32,
    ) -> Result<&IndexEntry> {
        let commit = self.miner.mine(diff, merged_commits)?;
        let previous_authored_at = self.scoring.last_authored_at.unwrap_or(commit.authored_at);
        let mut entry = IndexEntry {
            seconds_since_previous: commit.authored_at.saturating_sub(previous_authored_at),
            commit,
            assessment: None,
        };
        if entry.commit.kind != CommitKind::Merge {
            entry.assessment = Some(self.assess(&entry)?);
        }
        if let Some(window) = &mut self.training_window {
            window.push(&entry);
        }
        self.tail_indexes.insert(entry.commit.id, self.tail.len());
        Ok(self.tail.push_mut(entry))
    }

    fn assess(&mut self, entry: &IndexEntry) -> Result<Assessment> {
        self.learn_what_was_known_at(entry.commit.stream_time)?;
        self.scoring.last_authored_at = Some(entry.commit.authored_at);
        let predictor = &mut self.scoring.predictor;
        Ok(predictor.assess(&entry.example(), &self.context.settings))
    }

    fn learn_what_was_known_at(&mut self, now: i64) -> Result<()> {
        let feedback = &self.context.feedback;
        let feedback_known = feedback.count_before(now);
        let has_new_feedback = feedback_known != self.scoring.feedback_learned;
        if !has_new_feedback && !self.scoring.predictor.wants_to_learn() {
            return Ok(());
        }
        let mut window = match self.training_window.take() {
            Some(window) => window,
            None => self.load_training_window()?,
        };
        if feedback_known > 0 {
            window.apply_feedback(feedback, now);
        }
        let stream_length = self.len() as usize;
        self.scoring.predictor.learn(
            window.examples(),
            stream_length,
            now,
            has_new_feedback,
            &self.context.settings,
        );
        self.scoring.feedback_learned = feedback_known;
        self.training_window = Some(window);
        Ok(())
    }

    fn load_training_window(&self) -> Result<TrainingWindow> {
        let first_position = self.len().saturating_sub(TRAINING_WINDOW as u32);
        let mut window = TrainingWindow::starting_at(first_position);
        for entry in &self.entries(first_position..self.len())? {
            window.push(entry);
        }
        Ok(window)
    }

    /// Stores the tail, with a checkpoint at its end.
    pub(super) fn save(&mut self) -> Result<()> {
        let Some(last) = self.tail.last() else {
            return Ok(());
        };
        let miner_state = self.miner.state();
        let stream_time = miner_state.clock.now();
        let checkpoint = Checkpoint {
            length: miner_state.stream_length,
            commit: last.commit.id,
            clock: stream_time,
            digest: self.context.digest_at(stream_time),
        };

        let cache = &self.context.cache;
        for (position, entry) in (self.stored_length..).zip(self.tail.drain(..)) {
            cache.put_entry(position, entry.commit.id, &entry)?;
        }
        self.tail_indexes.clear();
        self.stored_length = miner_state.stream_length;
        self.miner.save_histories()?;
        cache.put_checkpoint(&checkpoint, &(miner_state, &self.scoring))
    }
}
