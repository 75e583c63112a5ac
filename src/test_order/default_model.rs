//! The default model of a test's chance of failing.
//!
//! A logistic model, fitted to the history, gives a chance from the test's track record. The test's
//! links to the change, and the likeness of their texts, then raise or lower the odds.

use rayon::prelude::*;

use super::candidate::Candidate;
use super::history::TestHistory;
use super::inputs::{INPUT_COUNT, InputArray, PRIOR, measure_inputs};
use super::matching::TextMatcher;
use super::text::ChangeText;
use super::track_record::TrackRecord;
use crate::deps::TestLink;
use crate::learn::logistic::{self, Penalty, Sample};

/// How strongly the fit is drawn toward the prior, and the size of step at which it stops.
const PRIOR_STRENGTH: f64 = 2.0;
const FIT_TOLERANCE: f64 = 1e-3;

/// A chance from the track record is kept within these, so that its odds can still move.
const MIN_CHANCE: f32 = 1e-6;
const MAX_CHANCE: f32 = 0.999;

/// A flaky test's own failures give it no more than this chance, unless even the safest test has a
/// higher one. Then it may have that test's chance times the margin.
const FLAKY_CEILING: f32 = 0.04;
const FLAKY_MARGIN: f32 = 1.01;

/// The log odds for a text that matches the change in full.
const TEXT_WEIGHT: f32 = 3.0;

/// The text's weight is halved for a test with this many runs, whose track record says more.
const TEXT_HALVED_AFTER_RUNS: f32 = 20.0;

// These are log odds, for the links of a test to the change.
const EDITED_WEIGHT: f32 = 2.5;
const COVERS_WEIGHT: f32 = 0.25;
const RARITY_WEIGHT: f32 = 0.67;
const METHOD_COUNT_WEIGHT: f32 = 0.05;
const MISSES_WEIGHT: f32 = -1.1;
const NAMES_WEIGHT: f32 = 0.25;
const IMPORTS_WEIGHT: f32 = 1.44;

/// Fewer tests than this stay on one thread, since a backtest ranks them thousands of times.
const MIN_TESTS_PER_THREAD: usize = 2000;

/// The logistic model, as fitted to a history.
pub struct DefaultModel {
    coefficients: InputArray,
}

/// A test's track record, with the chance that it alone gives.
struct Baseline<'a> {
    record: &'a TrackRecord,
    chance: f32,
}

impl DefaultModel {
    pub fn fit(history: &TestHistory) -> Self {
        let mut samples = Vec::with_capacity(history.examples.len());
        for example in &history.examples {
            samples.push(Sample {
                inputs: example.inputs,
                offset: 0.0,
                positive: example.failed,
                weight: example.weight,
            });
        }
        let penalty = Penalty {
            centre: &PRIOR,
            strength: [PRIOR_STRENGTH; INPUT_COUNT],
        };
        Self {
            coefficients: logistic::fit(&samples, &penalty, &PRIOR, FIT_TOLERANCE),
        }
    }

    /// Each candidate's chance of failing after the change.
    pub fn chances(
        &self,
        history: &TestHistory,
        change: &ChangeText,
        candidates: &[Candidate],
        matcher: &TextMatcher,
    ) -> Vec<f32> {
        let baselines: Vec<_> = candidates
            .par_iter()
            .with_min_len(MIN_TESTS_PER_THREAD)
            .map(|candidate| self.baseline(history, change, candidate))
            .collect();
        let flaky_ceiling = flaky_ceiling(&baselines);
        baselines
            .par_iter()
            .enumerate()
            .with_min_len(MIN_TESTS_PER_THREAD)
            .map(|(index, baseline)| {
                let links = &candidates[index].links;
                baseline.adjusted(links, matcher.similarity(index), flaky_ceiling)
            })
            .collect()
    }

    fn baseline<'a>(
        &self,
        history: &'a TestHistory,
        change: &ChangeText,
        candidate: &Candidate,
    ) -> Baseline<'a> {
        let record = history.track_record(&candidate.id);
        let inputs = measure_inputs(record, &change.terms, history.runs);
        let chance = logistic::probability(&self.coefficients, &inputs);
        Baseline {
            record,
            chance: chance.clamp(MIN_CHANCE, MAX_CHANCE),
        }
    }
}

fn flaky_ceiling(baselines: &[Baseline]) -> f32 {
    let above_safest_test = baselines
        .iter()
        .filter(|baseline| baseline.record.runs > 0 && baseline.record.failures == 0)
        .map(|baseline| baseline.chance * FLAKY_MARGIN)
        .reduce(f32::min);
    above_safest_test.unwrap_or(0.0).max(FLAKY_CEILING)
}

impl Baseline<'_> {
    /// The chance once flakiness and the change are taken into account.
    fn adjusted(&self, links: &[TestLink], text_similarity: f32, flaky_ceiling: f32) -> f32 {
        let record = self.record;
        let mut chance = self.chance;
        if record.is_flaky() {
            chance = chance.min(flaky_ceiling);
        }

        let text_discount = 1.0 + record.runs as f32 / TEXT_HALVED_AFTER_RUNS;
        let text_log_odds = TEXT_WEIGHT * text_similarity / text_discount;
        // A test that is failing goes on failing if nothing that it runs has changed.
        let is_failing = record.failed_last() && !record.is_flaky();
        let link_log_odds: f32 = links
            .iter()
            .filter(|link| !(is_failing && **link == TestLink::Misses))
            .map(log_odds_of_link)
            .sum();

        let odds = chance / (1.0 - chance) * (text_log_odds + link_log_odds).exp();
        odds / (1.0 + odds)
    }
}

/// Old runs keep no coverage to learn these weights from, so they are fitted once, on other
/// projects, by the `chances` benchmark.
fn log_odds_of_link(link: &TestLink) -> f32 {
    match *link {
        TestLink::Edited => EDITED_WEIGHT,
        TestLink::Covers {
            share_of_tests,
            method_count,
            ..
        } => {
            COVERS_WEIGHT - RARITY_WEIGHT * share_of_tests.ln()
                + METHOD_COUNT_WEIGHT * (method_count as f32).ln()
        }
        TestLink::Misses => MISSES_WEIGHT,
        TestLink::Names { .. } => NAMES_WEIGHT,
        TestLink::Imports { length, .. } => IMPORTS_WEIGHT / length.max(1) as f32,
    }
}
