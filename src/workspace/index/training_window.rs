//! Keeps the latest commits of a stream as examples for the predictor to learn from.

use super::entry::IndexEntry;
use crate::domain::{CommitId, PatchId};
use crate::risk::{Example, TRAINING_WINDOW};
use crate::workspace::labels::CommitFeedback;

/// The examples for the end of a stream. It grows to twice what training needs before it drops
/// the older half, so that they seldom have to be moved.
pub(super) struct TrainingWindow {
    /// The stream position of the first example.
    first_position: u32,
    examples: Vec<Example>,
    /// For each example, the ids by which feedback on it is found.
    feedback_keys: Vec<FeedbackKey>,
}

struct FeedbackKey {
    commit: CommitId,
    patch: Option<PatchId>,
}

impl TrainingWindow {
    pub fn starting_at(first_position: u32) -> Self {
        Self {
            first_position,
            examples: Vec::new(),
            feedback_keys: Vec::new(),
        }
    }

    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Adds the next commit of the stream, and marks the examples that it indicts.
    pub fn push(&mut self, entry: &IndexEntry) {
        for position in &entry.commit.indicted_positions {
            if let Some(index) = position.checked_sub(self.first_position) {
                self.examples[index as usize].indict(&entry.commit);
            }
        }
        self.examples.push(entry.example());
        self.feedback_keys.push(FeedbackKey {
            commit: entry.commit.id,
            patch: entry.commit.patch,
        });
        if self.examples.len() == 2 * TRAINING_WINDOW {
            self.examples.drain(..TRAINING_WINDOW);
            self.feedback_keys.drain(..TRAINING_WINDOW);
            self.first_position += TRAINING_WINDOW as u32;
        }
    }

    /// Gives each example the feedback that was recorded before `time`.
    pub fn apply_feedback(&mut self, feedback: &CommitFeedback, time: i64) {
        for (example, key) in self.examples.iter_mut().zip(&self.feedback_keys) {
            feedback.apply_to(example, time, key.commit, key.patch);
        }
    }
}
