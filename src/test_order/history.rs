//! What past runs say of each test, in a size that does not grow with their number.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Change, Terms};
use crate::domain::{Outcome, TestId, TestResult};
use crate::learn::logistic::{self, Penalty, Sample};

pub(super) const INPUTS: usize = 12;
/// Before any run is seen. In the order of [`Past::inputs`].
const PRIOR: [f32; INPUTS] = [-2.5, 1.5, 1.5, 1.0, 0.3, 0.3, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0];
const PRIOR_STRENGTH: f64 = 2.0;
const FADING: [f32; 3] = [0.5, 0.15, 0.02];
/// Of each run, at most this many failures and this many passes are learned from, weighted to stand for the rest.
const SAMPLED_PER_RUN: usize = 12;
const EXAMPLES_KEPT: usize = 12_000;
const TERMS_KEPT: usize = 96;
/// A test that has kept one outcome for this many runs is no longer called flaky.
const STEADY_RUNS: u32 = 30;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    tests: FxHashMap<TestId, Past>,
    pub runs: u32,
    pub(super) examples: VecDeque<Example>,
    /// Those of the examples, by run.
    pub(super) changes: VecDeque<(u32, Change)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Past {
    /// Skips are not counted.
    pub runs: u32,
    pub failures: u32,
    /// One bit for each of the latest runs, set for a failure. The lowest is the newest.
    pub recent: u32,
    pub seconds: Option<f32>,
    /// The last run that had it, counted from one.
    pub seen_in: u32,
    /// How many tests were known before it. Parameter sets are listed in this order.
    pub arrival: u32,
    rates: [f32; 3],
    since_failure: u32,
    /// Stands for the code that it last ran on, with how often its outcome changed there.
    code: (u64, u8),
    flaky_at: Option<u32>,
    /// Of the changes after which it began to fail.
    failed_after: Terms,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Example {
    inputs: [f32; INPUTS],
    pub failed: bool,
    pub weight: f32,
    pub run: u32,
    pub test: TestId,
}

impl Past {
    pub fn failed_last(&self) -> bool {
        self.recent & 1 == 1
    }

    pub(super) fn runs_since_failure(&self) -> f64 {
        if self.failures == 0 {
            f64::MAX
        } else {
            self.since_failure.into()
        }
    }

    pub fn is_flaky(&self) -> bool {
        self.flaky_at
            .is_some_and(|run| self.runs - run < STEADY_RUNS)
    }

    pub(super) fn resemblance(&self, change: &Terms) -> f32 {
        self.failed_after.cosine(change)
    }

    pub(super) fn inputs(&self, change: &Terms, runs_so_far: u32) -> [f32; INPUTS] {
        let (flag, runs) = (|holds: bool| f32::from(u8::from(holds)), self.runs as f32);
        [
            1.0,
            flag(self.failed_last()),
            self.rates[0],
            self.rates[1],
            (self.rates[2] + 0.002).ln() + 4.0,
            ((self.failures as f32 + 0.1) / (runs + 2.0)).ln() + 3.0,
            flag(self.failures > 0) / (1.0 + self.since_failure as f32).sqrt(),
            flag(self.runs == 0),
            1.0 / (1.0 + runs).sqrt(),
            self.seconds
                .map_or(0.0, |seconds| (seconds + 0.1).ln() / 2.0),
            flag(self.runs > 0) * ((runs_so_far - self.seen_in) as f32).ln_1p() / 2.0,
            self.resemblance(change),
        ]
    }

    fn add(&mut self, result: &TestResult, change: &Terms, code: Option<Code>) {
        let failed = result.is_failure();
        if let Some(Code { id, is_certain }) = code {
            let flips = if self.code.0 == id {
                self.code
                    .1
                    .saturating_add(u8::from(failed != self.failed_last()))
            } else {
                0
            };
            self.flaky_at = (failed != self.failed_last() && flips > u8::from(!is_certain))
                .then_some(self.runs)
                .or(self.flaky_at);
            self.code = (id, flips);
        }
        self.flaky_at = result.flaky.then_some(self.runs).or(self.flaky_at);
        if failed && !self.failed_last() {
            self.failed_after = change
                .0
                .iter()
                .take(TERMS_KEPT / 2)
                .chain(&self.failed_after.0)
                .take(TERMS_KEPT)
                .copied()
                .collect();
        }
        for (rate, fading) in self.rates.iter_mut().zip(FADING) {
            *rate += fading * (f32::from(u8::from(failed)) - *rate);
        }
        let seconds = result.seconds as f32;
        self.seconds = Some(
            self.seconds
                .map_or(seconds, |usual| usual + 0.3 * (seconds - usual)),
        );
        self.since_failure = if failed { 0 } else { self.since_failure + 1 };
        (self.runs, self.failures, self.recent) = (
            self.runs + 1,
            self.failures + u32::from(failed),
            self.recent << 1 | u32::from(failed),
        );
    }
}

/// Runs with the same id ran the same code. Where that is only presumed, one change of outcome proves no flakiness.
#[derive(Clone, Copy)]
pub struct Code {
    pub id: u64,
    pub is_certain: bool,
}

impl History {
    pub fn past(&self, test: &TestId) -> Option<&Past> {
        self.tests.get(test)
    }

    pub fn tests(&self) -> impl Iterator<Item = (&TestId, &Past)> {
        self.tests.iter()
    }

    /// The order of the results plays no part in any chance.
    pub fn add_run(&mut self, results: &[TestResult], change: &Change, code: Option<Code>) {
        let (unknown, kept) = (Past::default(), self.examples.len());
        for outcome in [Outcome::Fail, Outcome::Pass] {
            let draw = |result: &'_ TestResult| {
                xxhash_rust::xxh3::xxh3_64_with_seed(result.id.0.as_bytes(), self.runs.into())
            };
            let mut drawn: Vec<_> = results
                .iter()
                .filter(|result| result.outcome == outcome)
                .map(|result| (draw(result), &result.id))
                .collect();
            let weight = (drawn.len() as f32 / SAMPLED_PER_RUN as f32).max(1.0);
            if drawn.len() > SAMPLED_PER_RUN {
                drawn.select_nth_unstable(SAMPLED_PER_RUN);
                drawn.truncate(SAMPLED_PER_RUN);
            }
            drawn.sort_unstable();
            self.examples.extend(drawn.into_iter().map(|(_, test)| {
                let inputs = self
                    .tests
                    .get(test)
                    .unwrap_or(&unknown)
                    .inputs(&change.terms, self.runs);
                Example {
                    inputs,
                    failed: outcome == Outcome::Fail,
                    weight,
                    run: self.runs,
                    test: test.clone(),
                }
            }));
        }
        self.changes
            .extend((self.examples.len() > kept).then(|| (self.runs, change.clone())));
        self.examples
            .drain(..self.examples.len().saturating_sub(EXAMPLES_KEPT));
        self.changes.retain(|(run, _)| {
            self.examples
                .front()
                .is_some_and(|oldest| oldest.run <= *run)
        });

        self.runs += 1;
        // Failures come first, so that of two results for one test a failure is the one that counts.
        for result in results
            .iter()
            .filter(|result| result.is_failure())
            .chain(results)
        {
            if !self.tests.contains_key(&result.id) {
                self.tests.insert(
                    result.id.clone(),
                    Past {
                        arrival: self.tests.len() as u32,
                        ..Past::default()
                    },
                );
            }
            let past = self.tests.get_mut(&result.id).expect("just inserted");
            if std::mem::replace(&mut past.seen_in, self.runs) < self.runs
                && result.outcome != Outcome::Skip
            {
                past.add(result, &change.terms, code);
            }
        }
    }

    pub(super) fn coefficients(&self) -> [f32; INPUTS] {
        let sample = |example: &Example| Sample {
            inputs: example.inputs,
            positive: example.failed,
            weight: example.weight,
        };
        let samples: Vec<_> = self.examples.iter().map(sample).collect();
        logistic::fit(
            &samples,
            &Penalty {
                centre: &PRIOR,
                strength: [PRIOR_STRENGTH; INPUTS],
            },
            &PRIOR,
            1e-3,
        )
    }
}
