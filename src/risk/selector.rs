//! Which commits get generated tests, within a budget.

use serde::{Deserialize, Serialize};

use super::example::{Example, INPUTS, Inputs};
use super::recent::RecentScores;
use super::{SelectorKind, Settings};
use crate::domain::RiskLevel;
use crate::learn::logistic::{self, Penalty, Sample};

/// Fewer test runs than this teach nothing about where tests find defects.
pub(super) const MIN_TRIALS: usize = 30;
const RIDGE: f64 = 3.0;
/// The unspent tests that the selector likes to have in hand, so that a run of risky commits
/// neither breaks the budget nor goes untested.
const RESERVE: f64 = 10.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Selector {
    /// For the chance that tests find a defect.
    coefficients: Option<Inputs>,
    recent: RecentScores,
    unspent: f64,
}

impl Selector {
    pub fn new(typical_scores: &[f32]) -> Self {
        Self {
            coefficients: None,
            recent: RecentScores::starting_with(typical_scores),
            unspent: 0.0,
        }
    }

    pub fn refit(&mut self, past: &[Example]) {
        let trial = |example: &Example| {
            Some(Sample {
                inputs: example.inputs,
                positive: example.tests_found?,
                weight: 1.0,
            })
        };
        let trials: Vec<_> = past.iter().filter_map(trial).collect();
        if trials.len() >= MIN_TRIALS {
            let penalty = Penalty {
                centre: &[0.0; INPUTS],
                strength: [RIDGE; INPUTS],
            };
            self.coefficients = Some(logistic::fit(
                &trials,
                &penalty,
                &self.coefficients.unwrap_or([0.0; INPUTS]),
                0.02,
            ));
        }
    }

    pub fn selects(
        &mut self,
        example: &Example,
        risk: f32,
        level: RiskLevel,
        settings: &Settings,
    ) -> bool {
        let finds = match settings.strategy {
            SelectorKind::None => return false,
            SelectorKind::Threshold => return level > RiskLevel::Low,
            SelectorKind::Risk => None,
            // The DQN's policy overrules this, once there is one.
            SelectorKind::Adaptive | SelectorKind::Dqn => self
                .coefficients
                .map(|model| logistic::probability(&model, &example.inputs)),
        };
        let share = settings.share();
        let affordable = share + (self.unspent / RESERVE - 1.0) / 2.0 * share.min(1.0 - share);
        let among_the_best = self.recent.rank(risk * finds.unwrap_or(1.0)) < affordable;
        // Only experience with tests justifies asking for them on a commit that looks safe.
        let selected =
            among_the_best && example.changes_code && (level > RiskLevel::Low || finds.is_some());
        self.unspent = (self.unspent + share - f64::from(u8::from(selected))).min(2.0 * RESERVE);
        selected
    }

    /// Counts a test that was run against advice.
    pub fn spend(&mut self) {
        self.unspent -= 1.0;
    }
}
