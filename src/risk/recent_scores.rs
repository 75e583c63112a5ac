//! Keeps the latest scores, against which a new one is ranked.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const SCORES_KEPT: usize = 300;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct RecentScores(VecDeque<f32>);

impl RecentScores {
    pub fn starting_with(scores: &[f32]) -> Self {
        Self(scores.iter().copied().collect())
    }

    /// Adds a score, and returns the share of the earlier ones that were at least as high.
    pub fn add_and_rank(&mut self, score: f32) -> f64 {
        let at_least_as_high = self.0.iter().filter(|&&earlier| earlier >= score).count();
        let share = at_least_as_high as f64 / (self.0.len() + 1) as f64;
        if self.0.len() == SCORES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(score);
        share
    }
}
