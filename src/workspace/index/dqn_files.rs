//! Stores the DQN selector in two files: all its training state in one, and in the other its
//! policy, which is small enough for the hook to read.

use std::path::Path;

use crate::risk::RiskSettings;
use crate::risk::dqn::{Learner, Policy};
use crate::store::{derived, digest};

const LEARNER_FILE: &str = "cache.dqn";
const POLICY_FILE: &str = "cache.policy";
/// Raise this when the states or the rewards change.
const FORMAT: u32 = 1;

/// Returns an untrained learner if none is stored for these settings.
pub fn load_learner(state_dir: &Path, settings: &RiskSettings) -> Learner {
    derived::load(&state_dir.join(LEARNER_FILE), learner_version(settings)).unwrap_or_default()
}

pub fn save_learner(state_dir: &Path, settings: &RiskSettings, learner: &Learner) {
    derived::save(
        &state_dir.join(LEARNER_FILE),
        learner_version(settings),
        learner,
    );
}

/// Returns `None` unless the selector is the DQN and it has been trained.
pub fn load_policy(state_dir: &Path, settings: &RiskSettings) -> Option<Policy> {
    if !settings.uses_dqn() {
        return None;
    }
    derived::load(&state_dir.join(POLICY_FILE), policy_version(settings))
}

pub fn save_policy(state_dir: &Path, settings: &RiskSettings, policy: &Policy) {
    derived::save(
        &state_dir.join(POLICY_FILE),
        policy_version(settings),
        policy,
    );
}

/// What has been learned stays valid when only the test share changes.
fn learner_version(settings: &RiskSettings) -> u64 {
    digest(&(FORMAT, settings.model, settings.waiting_days))
}

fn policy_version(settings: &RiskSettings) -> u64 {
    digest(&(FORMAT, settings))
}
