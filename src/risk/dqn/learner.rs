//! Trains the DQN selector: its rewards, its delay buffer and its replay memory.

use std::collections::VecDeque;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::policy::{Policy, State, state_of};
use crate::backend::{DqnAgent, Transition};
use crate::domain::Result;
use crate::risk::example::{Elapsed, Example};
use crate::risk::selector::MIN_TESTED_COMMITS;
use crate::risk::settings::{RiskSettings, TRAINING_WINDOW};

const MEMORY_CAPACITY: usize = 10_000;
const BATCH_SIZE: usize = 32;
const REWARD_FOR_FIND: f32 = 1.0;
const REWARD_FOR_NO_FIND: f32 = -0.5;
const REWARD_FOR_SKIPPED_DEFECT: f32 = -1.0;
/// Until enough real tests have run, the agent imagines tests that find this share of the defects.
const IMAGINED_FIND_RATE: f32 = 0.3;
/// A policy keeps to the budgeted share among this many of the latest commits.
const COMMITS_FOR_SHARE: usize = 300;

/// Takes one gradient step for each batch, starting from a new agent if it is given none.
pub type TrainAgent<'a> =
    dyn FnMut(Option<DqnAgent>, Vec<Vec<Transition>>) -> Result<DqnAgent> + 'a;

/// A commit with the risk that the predictor gave it, as the selector met it.
pub struct ScoredExample<'a> {
    /// Identifies the commit from one round of training to the next.
    pub key: u64,
    pub example: &'a Example,
    pub risk: f32,
}

impl ScoredExample<'_> {
    fn state(&self) -> State {
        state_of(self.example, self.risk)
    }

    /// A transition from this commit that ends its episode.
    fn final_transition(&self, tested: bool, reward: f32) -> Transition {
        Transition {
            state: self.state(),
            tested,
            reward,
            next: None,
        }
    }
}

/// What came of testing or skipping a commit, which decides the reward.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum DecisionOutcome {
    Tested {
        found_defect: bool,
    },
    /// It was skipped, and waits in the paper's delay buffer for its label.
    AwaitingLabel,
    Skipped {
        was_defective: bool,
    },
}

#[derive(Serialize, Deserialize)]
struct RememberedTransition {
    transition: Transition,
    is_imagined: bool,
}

/// All of the DQN's training state. The worker that takes the gradient steps holds none.
#[derive(Default, Serialize, Deserialize)]
pub struct Learner {
    agent: Option<DqnAgent>,
    memory: VecDeque<RememberedTransition>,
    /// The outcome last learned of each commit, by its key.
    learned_outcomes: FxHashMap<u64, DecisionOutcome>,
    tested_commits: usize,
}

impl Learner {
    /// Takes a training step for each commit that has a new reward, and returns the new policy if
    /// it took any. `commits` must hold only what was known at `now`.
    pub fn catch_up(
        &mut self,
        commits: &[ScoredExample],
        now: i64,
        settings: &RiskSettings,
        train: &mut TrainAgent,
    ) -> Result<Option<Policy>> {
        // The count of steps is the seed, so that no generator's state needs to be stored.
        let steps_taken = self.agent.as_ref().map_or(0, |agent| agent.steps);
        let mut random = SmallRng::seed_from_u64(steps_taken as u64);
        let mut batches = Vec::new();
        for (index, commit) in commits.iter().enumerate() {
            let later_commits = commits.len() - 1 - index;
            let elapsed = Elapsed { now, later_commits };
            let Some(outcome) = self.new_outcome(commit, elapsed, settings) else {
                continue;
            };
            self.learned_outcomes.insert(commit.key, outcome);
            self.remember(outcome, commit, commits.get(index + 1));
            if self.memory.len() >= BATCH_SIZE {
                batches.push(self.random_batch(&mut random));
            }
        }
        if self.learned_outcomes.len() > 2 * TRAINING_WINDOW {
            self.keep_only_outcomes_of(commits);
        }
        if batches.is_empty() {
            return Ok(None);
        }
        self.agent = Some(train(self.agent.take(), batches)?);
        Ok(self.policy(commits, settings))
    }

    /// The policy of the agent as it stands, or `None` before its first training step.
    pub fn policy(&self, commits: &[ScoredExample], settings: &RiskSettings) -> Option<Policy> {
        let weights = self.agent.as_ref()?.weights.clone();
        let latest = commits.iter().rev().take(COMMITS_FOR_SHARE);
        let states = latest.map(ScoredExample::state);
        Some(Policy::new(weights, states, settings.test_share))
    }

    /// The commit's outcome, unless there is none yet or it has been learned already.
    fn new_outcome(
        &self,
        commit: &ScoredExample,
        elapsed: Elapsed,
        settings: &RiskSettings,
    ) -> Option<DecisionOutcome> {
        let example = commit.example;
        if !example.is_learned_from() {
            return None;
        }
        let learned = self.learned_outcomes.get(&commit.key).copied();
        let outcome = if let Some(found_defect) = example.tests_found_defect {
            DecisionOutcome::Tested { found_defect }
        } else if let Some(DecisionOutcome::Skipped { .. }) = learned {
            // A settled reward has left the delay buffer, and a later fix does not change it.
            return None;
        } else if let Some(was_defective) = example.is_defective(elapsed, settings) {
            DecisionOutcome::Skipped { was_defective }
        } else if elapsed.later_commits > 0 {
            DecisionOutcome::AwaitingLabel
        } else {
            return None;
        };
        if learned == Some(outcome) {
            return None;
        }
        Some(outcome)
    }

    fn remember(
        &mut self,
        outcome: DecisionOutcome,
        commit: &ScoredExample,
        next: Option<&ScoredExample>,
    ) {
        self.memory.push_back(RememberedTransition {
            transition: real_transition(outcome, commit, next),
            is_imagined: false,
        });
        match outcome {
            DecisionOutcome::Tested { .. } => {
                self.tested_commits += 1;
                if self.tested_commits == MIN_TESTED_COMMITS {
                    self.memory.retain(|remembered| !remembered.is_imagined);
                }
            }
            // Live advice is never random, so without imagined tests the value of testing would
            // stay untrained.
            DecisionOutcome::Skipped { was_defective } => {
                if self.tested_commits < MIN_TESTED_COMMITS {
                    self.memory.push_back(RememberedTransition {
                        transition: imagined_test(commit, was_defective),
                        is_imagined: true,
                    });
                }
            }
            DecisionOutcome::AwaitingLabel => {}
        }
        let excess = self.memory.len().saturating_sub(MEMORY_CAPACITY);
        self.memory.drain(..excess);
    }

    fn random_batch(&self, random: &mut SmallRng) -> Vec<Transition> {
        (0..BATCH_SIZE)
            .map(|_| self.memory[random.gen_range(0..self.memory.len())].transition)
            .collect()
    }

    fn keep_only_outcomes_of(&mut self, commits: &[ScoredExample]) {
        let mut kept = FxHashMap::default();
        for commit in commits {
            if let Some(&outcome) = self.learned_outcomes.get(&commit.key) {
                kept.insert(commit.key, outcome);
            }
        }
        self.learned_outcomes = kept;
    }
}

fn real_transition(
    outcome: DecisionOutcome,
    commit: &ScoredExample,
    next: Option<&ScoredExample>,
) -> Transition {
    let reward = match outcome {
        DecisionOutcome::Tested { found_defect } if found_defect => REWARD_FOR_FIND,
        DecisionOutcome::Tested { .. } => REWARD_FOR_NO_FIND,
        DecisionOutcome::Skipped { was_defective } if was_defective => REWARD_FOR_SKIPPED_DEFECT,
        DecisionOutcome::Skipped { .. } | DecisionOutcome::AwaitingLabel => 0.0,
    };
    let was_tested = matches!(outcome, DecisionOutcome::Tested { .. });
    let mut transition = commit.final_transition(was_tested, reward);
    if outcome == DecisionOutcome::AwaitingLabel {
        transition.next = next.map(ScoredExample::state);
    }
    transition
}

/// Testing a commit that was in fact skipped, with the reward to be expected for that.
fn imagined_test(commit: &ScoredExample, was_defective: bool) -> Transition {
    let find_chance = if was_defective {
        IMAGINED_FIND_RATE
    } else {
        0.0
    };
    let reward = find_chance * REWARD_FOR_FIND + (1.0 - find_chance) * REWARD_FOR_NO_FIND;
    commit.final_transition(true, reward)
}
