//! The paper's reinforcement-learning selector: its rewards, delay buffer and replay memory.
//! The worker holds no state; it only takes the steps.

mod policy;

use std::collections::VecDeque;

pub use policy::Policy;
use policy::state;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::selector::MIN_TRIALS;
use super::{Example, Settings};
use crate::backend::{Agent, Backend, Transition};
use crate::domain::Result;

const MEMORY: usize = 10_000;
const BATCH: usize = 32;
const FOUND: f32 = 1.0;
const NOTHING_FOUND: f32 = -0.5;
const MISSED: f32 = -1.0;
/// Until enough tests have run, the agent imagines ones that find this share of the defects.
const IMAGINED_FINDS: f32 = 0.3;
/// The commits among which a share is kept.
const RECENT: usize = 300;

/// A commit as the selector met it.
pub struct Step<'a> {
    /// Stays with the commit.
    pub key: u64,
    pub example: &'a Example,
    pub risk: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Lesson {
    Tested {
        found: bool,
    },
    /// In the delay buffer.
    Pending,
    Skipped {
        defective: bool,
    },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Learner {
    agent: Option<Agent>,
    /// Each with whether it was imagined.
    memory: VecDeque<(Transition, bool)>,
    taught: FxHashMap<u64, Lesson>,
    trials: usize,
}

impl Learner {
    /// Takes a training step for each commit that has a new reward. `past` holds only what was known at `now`.
    /// Gives the policy, if it changed.
    pub fn catch_up(
        &mut self,
        past: &[Step],
        now: i64,
        settings: &Settings,
        backend: &mut Backend,
    ) -> Result<Option<Policy>> {
        let mut draw =
            fastrand::Rng::with_seed(self.agent.as_ref().map_or(0, |agent| agent.steps as u64));
        let mut batches = Vec::new();
        for (index, step) in past
            .iter()
            .enumerate()
            .filter(|(_, step)| step.example.is_learned_from())
        {
            let label =
                step.example
                    .label(now, settings.waiting_days.into(), past.len() - 1 - index);
            let lesson = match (step.example.tests_found, label, self.taught.get(&step.key)) {
                (Some(found), ..) => Lesson::Tested { found },
                // A settled reward has left the delay buffer.
                (_, _, Some(Lesson::Skipped { .. })) => continue,
                (_, Some(defective), _) => Lesson::Skipped { defective },
                _ if index + 1 < past.len() => Lesson::Pending,
                _ => continue,
            };
            if self.taught.insert(step.key, lesson) != Some(lesson) {
                self.remember(lesson, step, past.get(index + 1));
                let sample = || {
                    (0..BATCH)
                        .map(|_| self.memory[draw.usize(..self.memory.len())].0)
                        .collect()
                };
                batches.extend((self.memory.len() >= BATCH).then(sample));
            }
        }
        if self.taught.len() > 2 * super::WINDOW {
            self.taught = past
                .iter()
                .filter_map(|step| Some((step.key, *self.taught.get(&step.key)?)))
                .collect();
        }
        if batches.is_empty() {
            return Ok(None);
        }
        self.agent = Some(backend.teach(self.agent.take(), batches)?);
        Ok(self.policy(past, settings))
    }

    pub fn policy(&self, past: &[Step], settings: &Settings) -> Option<Policy> {
        let recent = past
            .iter()
            .rev()
            .take(RECENT)
            .map(|step| state(step.example, step.risk));
        Some(Policy::new(
            self.agent.as_ref()?.weights.clone(),
            recent,
            settings.test_share,
        ))
    }

    fn remember(&mut self, lesson: Lesson, step: &Step, next: Option<&Step>) {
        let ending = |tested, reward| Transition {
            state: state(step.example, step.risk),
            tested,
            reward,
            next: None,
        };
        let real = match lesson {
            Lesson::Tested { found } => ending(true, if found { FOUND } else { NOTHING_FOUND }),
            Lesson::Pending => Transition {
                next: next.map(|next| state(next.example, next.risk)),
                ..ending(false, 0.0)
            },
            Lesson::Skipped { defective } => ending(false, if defective { MISSED } else { 0.0 }),
        };
        self.memory.push_back((real, false));
        self.trials += usize::from(real.tested);
        match lesson {
            // Live advice is never random, so without this the value of testing would stay untrained.
            Lesson::Skipped { defective } if self.trials < MIN_TRIALS => {
                let finds = if defective { IMAGINED_FINDS } else { 0.0 };
                self.memory.push_back((
                    ending(true, finds * FOUND + (1.0 - finds) * NOTHING_FOUND),
                    true,
                ));
            }
            Lesson::Tested { .. } if self.trials == MIN_TRIALS => {
                self.memory.retain(|(_, imagined)| !imagined)
            }
            _ => {}
        }
        self.memory
            .drain(..self.memory.len().saturating_sub(MEMORY));
    }
}
