//! The online predictor, which scores each commit before it learns anything from it.

use serde::{Deserialize, Serialize};

use super::assessment::Assessment;
use super::coefficients::Coefficients;
use super::example::{Elapsed, Example};
use super::inputs::INPUT_COUNT;
use super::odasc::Odasc;
use super::recent_scores::RecentScores;
use super::selector::Selector;
use super::settings::{RiskSettings, TRAINING_WINDOW};
use super::starting_point::{StartingPoint, offset_of};
use crate::config::RiskModel;
use crate::domain::{Advice, RiskLevel};
use crate::history::CommitKind;
use crate::learn::logistic::{self, Penalty, Sample};

/// An example's weight in a fit halves with this many later commits.
const HALF_LIFE_IN_COMMITS: f32 = 3000.0;
/// The model is refitted when the history has grown by one part in this many, within the limits
/// below. So a young history, which changes fast and fits cheaply, is refitted more often.
const GROWTH_DIVISOR: u32 = 20;
const MIN_COMMITS_BETWEEN_FITS: u32 = 5;
const MAX_COMMITS_BETWEEN_FITS: u32 = 50;
const TOLERANCE: f64 = 0.02;
/// With fewer labelled commits than this, or fewer known defects, a history is thin.
const ENOUGH_COMMITS: f32 = 200.0;
const ENOUGH_DEFECTS: f32 = 30.0;
/// A commit is of high risk within this top share of recent scores.
const HIGH_RISK_SHARE: f64 = 0.1;
/// A commit is flagged within this top share of recent scores.
const FLAGGED_SHARE: f64 = 0.4;
/// The baselines give one half to a commit of this many added lines.
const LINES_FOR_HALF: f32 = 100.0;

/// All that has been learned from a stream of commits so far.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Predictor {
    coefficients: Coefficients,
    /// This is present if the model is ODaSC or one of its variants.
    odasc: Option<Odasc>,
    base_rate: f32,
    thin_history: bool,
    recent_scores: RecentScores,
    selector: Selector,
    commits_scored: u32,
    commits_scored_at_last_fit: u32,
}

/// A model's score for a commit, with the rule for flagging it.
struct Score {
    probability: f32,
    /// A commit is never flagged unless its probability is above this.
    threshold: f32,
    /// Whether it must rank high among the recent scores too. ODaSC flags by majority alone.
    needs_high_rank: bool,
}

impl Predictor {
    pub fn new(settings: &RiskSettings) -> Self {
        let start = StartingPoint::of(settings);
        Self {
            coefficients: start.coefficients,
            odasc: if settings.model.is_odasc() {
                Some(Odasc::new())
            } else {
                None
            },
            base_rate: start.base_rate,
            thin_history: true,
            recent_scores: RecentScores::starting_with(start.typical_scores),
            selector: Selector::new(start.typical_scores),
            commits_scored: 0,
            commits_scored_at_last_fit: 0,
        }
    }

    /// Whether [`Self::learn`] has anything to do, even without new feedback.
    pub fn wants_to_learn(&self) -> bool {
        self.odasc.is_some() || self.is_refit_due()
    }

    /// Learns from `examples`, which are the last of a stream of `stream_length` commits. They
    /// must hold only what was known at `now`. New feedback causes a refit at once.
    pub fn learn(
        &mut self,
        examples: &[Example],
        stream_length: usize,
        now: i64,
        has_new_feedback: bool,
        settings: &RiskSettings,
    ) {
        let examples = &examples[examples.len().saturating_sub(TRAINING_WINDOW)..];
        if let Some(odasc) = &mut self.odasc {
            odasc.catch_up(examples, stream_length, now, settings);
        }
        if has_new_feedback || self.is_refit_due() {
            self.commits_scored_at_last_fit = self.commits_scored;
            self.selector.refit(examples);
            if matches!(settings.model, RiskModel::Boosted | RiskModel::Logistic) {
                self.refit(examples, now, settings);
            }
        }
    }

    /// Scores the next commit of the stream, and advises whether to generate tests for it.
    pub fn assess(&mut self, example: &Example, settings: &RiskSettings) -> Assessment {
        let mut assessment = self.assess_without_tests(example, settings);
        let risk = assessment.probability;
        if self
            .selector
            .select(example, risk, assessment.level, settings)
        {
            assessment.advice = Advice::GenerateTests;
        }
        assessment
    }

    /// Scores the next commit where no tests could be run, so that no budget is spent or saved.
    pub(super) fn assess_without_tests(
        &mut self,
        example: &Example,
        settings: &RiskSettings,
    ) -> Assessment {
        self.commits_scored += 1;
        if let Some(odasc) = &self.odasc
            && odasc.has_seen_both_classes()
        {
            self.base_rate = odasc.base_rate();
            self.thin_history = (self.commits_scored as f32) < ENOUGH_COMMITS;
        }
        let score = self.score(example, settings);
        let rank = self.recent_scores.add_and_rank(score.probability);
        Assessment {
            probability: score.probability,
            level: level(example, &score, rank),
            advice: Advice::Skip,
            base_rate: self.base_rate,
            thin_history: self.thin_history,
        }
    }

    /// Books tests that were run though the advice was to skip them.
    pub(super) fn spend_test_budget(&mut self) {
        self.selector.spend_budget();
    }

    fn score(&self, example: &Example, settings: &RiskSettings) -> Score {
        let ranked = |probability, threshold| Score {
            probability,
            threshold,
            needs_high_rank: true,
        };
        if example.kind == CommitKind::ShallowEdge {
            return ranked(self.base_rate, self.base_rate);
        }
        if let Some(odasc) = &self.odasc
            && odasc.has_seen_both_classes()
        {
            return Score {
                probability: odasc.probability(example),
                threshold: 0.5,
                needs_high_rank: false,
            };
        }
        let by_size = |lines: f32| ranked(lines / (lines + LINES_FOR_HALF), 0.0);
        match settings.model {
            RiskModel::LinesAdded => by_size(example.lines_added),
            RiskModel::CodeAdded => by_size(example.code_added),
            model => {
                let linear_part = logistic::log_odds(&self.coefficients.0, &example.inputs);
                let probability = logistic::sigmoid(offset_of(example, model) + linear_part);
                ranked(probability, self.base_rate)
            }
        }
    }

    fn is_refit_due(&self) -> bool {
        let interval = (self.commits_scored / GROWTH_DIVISOR)
            .clamp(MIN_COMMITS_BETWEEN_FITS, MAX_COMMITS_BETWEEN_FITS);
        self.commits_scored - self.commits_scored_at_last_fit >= interval
    }

    fn refit(&mut self, examples: &[Example], now: i64, settings: &RiskSettings) {
        let prior = StartingPoint::of(settings);
        let mut training = TrainingSet::new(examples, now, settings);
        let labelled = training.samples.len() as f32;
        let defects = training.defects() as f32;

        // Few traceable fixes more often mean terse messages than flawless code, so such a
        // history must not talk the model out of the prior.
        let trust = (defects / ENOUGH_DEFECTS)
            .min(labelled / ENOUGH_COMMITS)
            .min(1.0);
        training.weigh_labels(trust, prior.recorded_label_weight);

        let penalty = Penalty {
            centre: &prior.coefficients.0,
            strength: prior.ridges,
        };
        let start = &self.coefficients.0;
        self.coefficients =
            Coefficients(logistic::fit(&training.samples, &penalty, start, TOLERANCE));
        self.base_rate = trust * defects / labelled.max(1.0) + (1.0 - trust) * prior.base_rate;
        self.thin_history = trust < 1.0;
    }
}

/// `rank` is the share of recent scores that were at least as high.
fn level(example: &Example, score: &Score, rank: f64) -> RiskLevel {
    let stands_out = example.changes_code && score.probability > score.threshold;
    if !stands_out {
        RiskLevel::Low
    } else if rank < HIGH_RISK_SHARE {
        RiskLevel::High
    } else if rank < FLAGGED_SHARE || !score.needs_high_rank {
        RiskLevel::Medium
    } else {
        RiskLevel::Low
    }
}

/// The examples that have a label, newest first, with weights that fade with age.
struct TrainingSet {
    samples: Vec<Sample<INPUT_COUNT>>,
    /// For each sample, whether its label was inferred, as opposed to recorded by the user.
    is_inferred: Vec<bool>,
}

impl TrainingSet {
    fn new(examples: &[Example], now: i64, settings: &RiskSettings) -> Self {
        let mut samples = Vec::with_capacity(examples.len());
        let mut is_inferred = Vec::with_capacity(examples.len());
        let fading = 0.5_f32.powf(1.0 / HALF_LIFE_IN_COMMITS);
        let mut weight = 1.0;
        for (later_commits, example) in examples.iter().rev().enumerate() {
            let elapsed = Elapsed { now, later_commits };
            if let Some(is_defective) = example.is_defective(elapsed, settings) {
                is_inferred.push(example.recorded_label.is_none());
                samples.push(Sample {
                    inputs: example.training_inputs(now),
                    offset: offset_of(example, settings.model),
                    positive: is_defective,
                    weight,
                });
            }
            weight *= fading;
        }
        Self {
            samples,
            is_inferred,
        }
    }

    fn defects(&self) -> usize {
        self.samples.iter().filter(|sample| sample.positive).count()
    }

    fn weigh_labels(&mut self, inferred_weight: f32, recorded_weight: f32) {
        for (sample, &is_inferred) in self.samples.iter_mut().zip(&self.is_inferred) {
            sample.weight *= if is_inferred {
                inferred_weight
            } else {
                recorded_weight
            };
        }
    }
}
