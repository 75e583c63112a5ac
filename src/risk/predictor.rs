//! The online predictor: it scores each commit before it learns anything from it.

use serde::{Deserialize, Serialize};

use super::example::{Example, INPUTS, Inputs, MATURITY};
use super::odasc::Odasc;
use super::recent::RecentScores;
use super::selector::Selector;
use super::{Prior, RiskModel, SelectorKind};
use crate::domain::{Advice, RiskLevel};
use crate::history::Kind;
use crate::learn::logistic::{self, Penalty, Sample};

/// How many of the latest commits a fit sees.
pub const WINDOW: usize = 6000;
const HALF_LIFE: f32 = 3000.0;
const REFIT_EVERY: u32 = 50;
const RIDGE: f64 = 5.0;
/// Strong enough to keep a coefficient at its centre.
const HELD: f64 = 1e6;
const TOLERANCE: f64 = 0.02;
/// With fewer labelled commits or known defects than these, history is thin.
const SOLID_COMMITS: f32 = 200.0;
const SOLID_DEFECTS: f32 = 30.0;
const HIGH_SHARE: f64 = 0.1;
const PREDICTED_SHARE: f64 = 0.4;
const USUAL_TEST_SHARE: f64 = 0.2;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Settings {
    pub model: RiskModel,
    pub strategy: SelectorKind,
    /// Where there is none, the DQN tests as much as it likes.
    pub test_share: Option<f64>,
    pub waiting_days: u16,
}

impl Settings {
    pub(super) fn share(&self) -> f64 {
        self.test_share.unwrap_or(USUAL_TEST_SHARE)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub probability: f32,
    pub level: RiskLevel,
    pub advice: Advice,
    /// The share of commits that turn out defective here.
    pub base_rate: f32,
    /// The score owes more to the prior than a longer history would allow.
    pub thin_history: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Predictor {
    coefficients: Inputs,
    odasc: Option<Odasc>,
    base_rate: f32,
    thin_history: bool,
    recent: RecentScores,
    selector: Selector,
    scored: u32,
    scored_at_refit: u32,
}

impl Predictor {
    pub fn new(settings: &Settings) -> Self {
        let prior = Prior::built_in();
        let typical = if settings.model == RiskModel::LinesAdded {
            &[]
        } else {
            &prior.typical_scores[..]
        };
        Self {
            coefficients: prior.coefficients,
            odasc: settings.model.is_odasc().then(Odasc::new),
            base_rate: prior.base_rate,
            thin_history: true,
            recent: RecentScores::starting_with(typical),
            selector: Selector::new(typical),
            scored: 0,
            scored_at_refit: 0,
        }
    }

    /// Whether [`Self::learn`] has anything to do without new feedback.
    pub fn wants_to_learn(&self) -> bool {
        self.odasc.is_some() || self.is_due()
    }

    /// `past` is the end of a stream of `length` commits, and holds only what was known at `now`.
    pub fn learn(
        &mut self,
        past: &[Example],
        length: usize,
        now: i64,
        has_feedback: bool,
        settings: &Settings,
    ) {
        let past = &past[past.len().saturating_sub(WINDOW)..];
        if let Some(odasc) = &mut self.odasc {
            odasc.catch_up(past, length, now, settings);
        }
        if has_feedback || self.is_due() {
            self.refit(past, now, settings);
        }
    }

    /// A young history changes fast and fits cheaply, so it is refitted more often.
    fn is_due(&self) -> bool {
        self.scored - self.scored_at_refit >= (self.scored / 20).clamp(5, REFIT_EVERY)
    }

    fn refit(&mut self, past: &[Example], now: i64, settings: &Settings) {
        self.scored_at_refit = self.scored;
        self.selector.refit(past);
        if settings.model != RiskModel::Logistic {
            return;
        }
        let (mut weight, fading) = (1.0, 0.5_f32.powf(1.0 / HALF_LIFE));
        let (mut samples, mut inferred) = (
            Vec::with_capacity(past.len()),
            Vec::with_capacity(past.len()),
        );
        for (commits_since, example) in past.iter().rev().enumerate() {
            if let Some(positive) = example.label(now, settings.waiting_days.into(), commits_since)
            {
                inferred.push(example.verdict.is_none());
                samples.push(Sample {
                    inputs: example.training_inputs(now),
                    positive,
                    weight,
                });
            }
            weight *= fading;
        }

        // Few traceable fixes more often mean terse messages than flawless code, so such a
        // history must not talk the model out of the prior. People's verdicts are no such guess.
        let defects = samples.iter().filter(|sample| sample.positive).count() as f32;
        let trust = (defects / SOLID_DEFECTS)
            .min(samples.len() as f32 / SOLID_COMMITS)
            .min(1.0);
        for (sample, _) in samples
            .iter_mut()
            .zip(inferred)
            .filter(|(_, inferred)| *inferred)
        {
            sample.weight *= trust;
        }

        let prior = Prior::built_in();
        let mut penalty = Penalty {
            centre: &prior.coefficients,
            strength: [RIDGE; INPUTS],
        };
        // In one history a label's age goes hand in hand with its era, and a fit confuses the two.
        penalty.strength[MATURITY] = HELD;
        self.coefficients = logistic::fit(&samples, &penalty, &self.coefficients, TOLERANCE);
        self.base_rate =
            trust * defects / (samples.len() as f32).max(1.0) + (1.0 - trust) * prior.base_rate;
        self.thin_history = trust < 1.0;
    }

    /// `testing` is off where advice could not be followed, so that no budget is spent or saved.
    pub fn assess(&mut self, example: &Example, settings: &Settings, testing: bool) -> Assessment {
        self.scored += 1;
        let vote = self
            .odasc
            .as_ref()
            .and_then(|odasc| Some((odasc.probability(example)?, odasc.base_rate())));
        if let Some((_, base_rate)) = vote {
            (self.base_rate, self.thin_history) = (base_rate, (self.scored as f32) < SOLID_COMMITS);
        }
        let (probability, floor) = match settings.model {
            _ if example.kind == Kind::ShallowEdge => (self.base_rate, self.base_rate),
            _ if let Some((share_of_votes, _)) = vote => (share_of_votes, 0.5),
            RiskModel::LinesAdded => (example.lines_added / (example.lines_added + 100.0), 0.0),
            _ => (
                logistic::probability(&self.coefficients, &example.inputs),
                self.base_rate,
            ),
        };
        let stands_out = example.changes_code && probability > floor;
        let level = match self.recent.rank(probability) {
            rank if stands_out && rank < HIGH_SHARE => RiskLevel::High,
            rank if stands_out && (rank < PREDICTED_SHARE || vote.is_some()) => RiskLevel::Medium,
            _ => RiskLevel::Low,
        };
        let test = testing && self.selector.selects(example, probability, level, settings);
        let advice = if test {
            Advice::GenerateTests
        } else {
            Advice::Skip
        };
        Assessment {
            probability,
            level,
            advice,
            base_rate: self.base_rate,
            thin_history: self.thin_history,
        }
    }

    /// Counts a test that was run though the advice was to skip.
    pub(super) fn spend_test(&mut self) {
        self.selector.spend();
    }
}
