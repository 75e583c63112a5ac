//! What past runs say of all tests: each one's track record, and a sample of results to learn from.

use std::collections::VecDeque;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::inputs::{InputArray, measure_inputs};
use super::text::ChangeText;
use super::track_record::{CodeVersion, TrackRecord};
use crate::domain::{Outcome, TestId, TestResult};

/// Of each run, at most this many failures and this many passes become examples. They are weighted
/// to stand for the rest.
const SAMPLED_PER_RUN: usize = 12;
const EXAMPLES_KEPT: usize = 12_000;

/// The summary of past runs, whose size does not grow with their number.
#[derive(Default, Serialize, Deserialize)]
pub struct TestHistory {
    tests: FxHashMap<TestId, TrackRecord>,
    /// How many runs have been added.
    pub runs: u32,
    /// The oldest comes first.
    pub(super) examples: VecDeque<ResultExample>,
    /// The change of each run that has examples.
    pub(super) changes: VecDeque<RunChange>,
}

/// One past result, with what was known of the test just before it.
#[derive(Serialize, Deserialize)]
pub(super) struct ResultExample {
    pub inputs: InputArray,
    pub failed: bool,
    /// How many of the run's results it stands for.
    pub weight: f32,
    /// The run that it is from, counted from zero.
    pub run: u32,
    pub test: TestId,
}

/// The change that one run tested.
#[derive(Serialize, Deserialize)]
pub(super) struct RunChange {
    pub run: u32,
    pub text: ChangeText,
}

impl TestHistory {
    /// The test's track record, which is empty if no run has had it.
    pub fn track_record(&self, test: &TestId) -> &TrackRecord {
        static EMPTY: LazyLock<TrackRecord> = LazyLock::new(TrackRecord::default);
        self.tests.get(test).unwrap_or_else(|| &EMPTY)
    }

    pub fn tests(&self) -> impl Iterator<Item = (&TestId, &TrackRecord)> {
        self.tests.iter()
    }

    /// Learns from the next run. The order of its results plays no part in any test's chance.
    pub fn add_run(
        &mut self,
        results: &[TestResult],
        change: &ChangeText,
        code: Option<CodeVersion>,
    ) {
        let examples_before = self.examples.len();
        self.add_examples(results, Outcome::Fail, change);
        self.add_examples(results, Outcome::Pass, change);
        if self.examples.len() > examples_before {
            self.changes.push_back(RunChange {
                run: self.runs,
                text: change.clone(),
            });
        }
        self.forget_old_examples();

        self.runs += 1;
        // Failures come first, so that a failure is what counts if a test has two results.
        let failures = results.iter().filter(|result| result.is_failure());
        for result in failures.chain(results) {
            self.add_result(result, change, code);
        }
    }

    /// Samples the results that have this outcome. Hashes of their ids decide which are drawn.
    fn add_examples(&mut self, results: &[TestResult], outcome: Outcome, change: &ChangeText) {
        let mut draws = Vec::new();
        for result in results.iter().filter(|result| result.outcome == outcome) {
            let lot = xxh3_64_with_seed(result.id.0.as_bytes(), self.runs.into());
            draws.push((lot, &result.id));
        }
        let weight = (draws.len() as f32 / SAMPLED_PER_RUN as f32).max(1.0);
        if draws.len() > SAMPLED_PER_RUN {
            draws.select_nth_unstable(SAMPLED_PER_RUN);
            draws.truncate(SAMPLED_PER_RUN);
        }
        draws.sort_unstable();

        for (_, test) in draws {
            let inputs = measure_inputs(self.track_record(test), &change.terms, self.runs);
            self.examples.push_back(ResultExample {
                inputs,
                failed: outcome == Outcome::Fail,
                weight,
                run: self.runs,
                test: test.clone(),
            });
        }
    }

    fn forget_old_examples(&mut self) {
        let excess = self.examples.len().saturating_sub(EXAMPLES_KEPT);
        self.examples.drain(..excess);
        if let Some(oldest) = self.examples.front() {
            self.changes.retain(|change| change.run >= oldest.run);
        }
    }

    /// Only a test's first result in each run is counted.
    fn add_result(&mut self, result: &TestResult, change: &ChangeText, code: Option<CodeVersion>) {
        let known_tests = self.tests.len() as u32;
        let record = match self.tests.get_mut(&result.id) {
            Some(record) => record,
            None => {
                let record = self.tests.entry(result.id.clone()).or_default();
                record.arrival = known_tests;
                record
            }
        };
        if record.last_seen_in == self.runs {
            return;
        }
        record.last_seen_in = self.runs;
        if result.outcome != Outcome::Skip {
            record.add(result, &change.terms, code);
        }
    }
}
