//! Chooses which commits get generated tests, within a budget.

use serde::{Deserialize, Serialize};

use super::coefficients::Coefficients;
use super::example::Example;
use super::inputs::INPUT_COUNT;
use super::recent_scores::RecentScores;
use super::settings::RiskSettings;
use crate::config::SelectorKind;
use crate::domain::RiskLevel;
use crate::learn::logistic::{self, Penalty, Sample};

/// Fewer tested commits than this teach nothing about where tests find defects.
pub(super) const MIN_TESTED_COMMITS: usize = 30;
const RIDGE: f64 = 3.0;
const TOLERANCE: f64 = 0.02;
/// The selector aims to have budget for this many commits in hand, so that a run of risky commits
/// neither breaks the budget nor goes untested. It saves up to twice as much.
const RESERVE: f64 = 10.0;

/// The state of every selector but the DQN.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Selector {
    /// Predicts the chance that tests find a defect, once enough commits have been tested.
    find_model: Option<Coefficients>,
    recent_priorities: RecentScores,
    /// How many more commits could have been tested so far, within the budget.
    unspent_budget: f64,
}

impl Selector {
    pub fn new(typical_scores: &[f32]) -> Self {
        Self {
            find_model: None,
            recent_priorities: RecentScores::starting_with(typical_scores),
            unspent_budget: 0.0,
        }
    }

    pub fn refit(&mut self, examples: &[Example]) {
        let mut samples = Vec::new();
        for example in examples {
            if let Some(found_defect) = example.tests_found_defect {
                samples.push(Sample {
                    inputs: example.inputs,
                    offset: 0.0,
                    positive: found_defect,
                    weight: 1.0,
                });
            }
        }
        if samples.len() < MIN_TESTED_COMMITS {
            return;
        }
        let penalty = Penalty {
            centre: &Coefficients::ZERO.0,
            strength: [RIDGE; INPUT_COUNT],
        };
        let start = self.find_model.unwrap_or(Coefficients::ZERO);
        let fitted = logistic::fit(&samples, &penalty, &start.0, TOLERANCE);
        self.find_model = Some(Coefficients(fitted));
    }

    /// Decides whether the commit gets tests, and books that against the budget.
    pub fn select(
        &mut self,
        example: &Example,
        risk: f32,
        level: RiskLevel,
        settings: &RiskSettings,
    ) -> bool {
        let is_flagged = level > RiskLevel::Low;
        let find_model = match settings.selector {
            SelectorKind::None => return false,
            SelectorKind::Threshold => return is_flagged,
            SelectorKind::Risk => None,
            // The DQN's policy overrules this choice, once there is a policy.
            SelectorKind::Adaptive | SelectorKind::Dqn => self.find_model.as_ref(),
        };
        let priority = match find_model {
            Some(model) => risk * model.probability(&example.inputs),
            None => risk,
        };
        // Only experience with tests justifies asking for them on a commit that looks safe.
        let is_eligible = example.changes_code && (is_flagged || find_model.is_some());

        let share = settings.test_share_or_default();
        let rank = self.recent_priorities.add_and_rank(priority);
        let is_selected = is_eligible && rank < self.affordable_share(share);
        self.unspent_budget =
            (self.unspent_budget + share - f64::from(is_selected)).min(2.0 * RESERVE);
        is_selected
    }

    /// Books tests that were run against the selector's advice.
    pub fn spend_budget(&mut self) {
        self.unspent_budget -= 1.0;
    }

    /// The budgeted share, raised while more than the reserve is in hand and lowered while less is.
    fn affordable_share(&self, share: f64) -> f64 {
        let surplus = self.unspent_budget / RESERVE - 1.0;
        share + surplus / 2.0 * share.min(1.0 - share)
    }
}
