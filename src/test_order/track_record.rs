//! What past runs say of one test, in a size that does not grow with their number.

use serde::{Deserialize, Serialize};

use super::text::Terms;
use crate::domain::{Outcome, TestResult};

/// How far each new result moves the three failure rates, and the usual duration.
const SHORT_TERM_STEP: f32 = 0.5;
const MEDIUM_TERM_STEP: f32 = 0.15;
const LONG_TERM_STEP: f32 = 0.02;
const DURATION_STEP: f32 = 0.3;

/// A test remembers this many terms of the changes that broke it. The newest may take half of them.
const TERMS_KEPT: usize = 96;

/// A test that has shown no flakiness for this many runs is no longer called flaky.
const STEADY_RUNS: u32 = 30;

/// The summary of one test's results.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrackRecord {
    /// How often it passed or failed. Skips are not counted.
    pub runs: u32,
    pub(super) failures: u32,
    /// One bit for each of the latest runs, set for a failure. The lowest is the newest.
    recent_failure_bits: u32,
    /// How long it usually takes.
    pub seconds: Option<f32>,
    /// The last run of the history that had it, counted from one.
    pub last_seen_in: u32,
    /// How many tests were known before it. Parameter sets are listed in this order.
    pub arrival: u32,
    pub(super) failure_rates: FailureRates,
    /// How often it has passed since it last failed, or since it first ran.
    pub(super) passes_in_a_row: u32,
    latest_code: RunsOnSameCode,
    /// The number of its runs before the one in which it last proved flaky.
    last_flaky_at: Option<u32>,
    /// The terms of the changes after which it began to fail.
    breaking_terms: Terms,
}

/// Moving averages of a test's failures, which forget at three speeds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FailureRates {
    pub short_term: f32,
    pub medium_term: f32,
    pub long_term: f32,
}

/// A test's latest runs, as far back as they ran the same code.
#[derive(Clone, Default, Serialize, Deserialize)]
struct RunsOnSameCode {
    code_id: u64,
    outcome_changes: u8,
}

/// Identifies the code that a run tested.
#[derive(Clone, Copy)]
pub struct CodeVersion {
    /// Runs with the same id ran the same code.
    pub id: u64,
    /// Where the code is only presumed, one change of outcome does not prove a test flaky.
    pub is_certain: bool,
}

impl TrackRecord {
    pub fn failed_last(&self) -> bool {
        self.recent_failure_bits & 1 == 1
    }

    /// Whether it has lately both passed and failed on the same code.
    pub fn is_flaky(&self) -> bool {
        self.last_flaky_at
            .is_some_and(|flaky_run| self.runs - flaky_run < STEADY_RUNS)
    }

    /// How many of its latest runs have their outcomes remembered.
    pub(super) fn recent_runs(&self) -> u32 {
        self.runs.min(u32::BITS)
    }

    /// How many of those were failures.
    pub(super) fn recent_failures(&self) -> u32 {
        self.recent_failure_bits.count_ones()
    }

    /// The outcomes of at most `limit` of its latest runs, oldest first.
    pub fn recent_outcomes(&self, limit: u32) -> Vec<Outcome> {
        let outcome = |runs_ago: u32| match (self.recent_failure_bits >> runs_ago) & 1 {
            1 => Outcome::Fail,
            _ => Outcome::Pass,
        };
        let ages = 0..self.recent_runs().min(limit);
        ages.rev().map(outcome).collect()
    }

    /// How much the change is like those that broke this test, from zero to one.
    pub(super) fn likeness_to_breaking_changes(&self, change: &Terms) -> f32 {
        self.breaking_terms.cosine(change)
    }

    /// Takes in a pass or a failure.
    pub(super) fn add(&mut self, result: &TestResult, change: &Terms, code: Option<CodeVersion>) {
        let failed = result.is_failure();
        let outcome_changed = failed != self.failed_last();
        if let Some(code) = code {
            self.track_flakiness(code, outcome_changed);
        }
        if result.flaky {
            self.last_flaky_at = Some(self.runs);
        }
        if failed && outcome_changed {
            let newest = change.iter().take(TERMS_KEPT / 2);
            let kept = newest.chain(self.breaking_terms.iter()).take(TERMS_KEPT);
            self.breaking_terms = kept.collect();
        }

        self.failure_rates.add(failed);
        let seconds = result.seconds as f32;
        self.seconds = Some(match self.seconds {
            Some(usual) => moved_toward(usual, seconds, DURATION_STEP),
            None => seconds,
        });
        self.passes_in_a_row = if failed { 0 } else { self.passes_in_a_row + 1 };
        self.runs += 1;
        self.failures += u32::from(failed);
        self.recent_failure_bits = (self.recent_failure_bits << 1) | u32::from(failed);
    }

    fn track_flakiness(&mut self, code: CodeVersion, outcome_changed: bool) {
        let latest = &mut self.latest_code;
        if latest.code_id != code.id {
            latest.code_id = code.id;
            latest.outcome_changes = 0;
        } else if outcome_changed {
            latest.outcome_changes = latest.outcome_changes.saturating_add(1);
            if code.is_certain || latest.outcome_changes > 1 {
                self.last_flaky_at = Some(self.runs);
            }
        }
    }
}

impl FailureRates {
    fn add(&mut self, failed: bool) {
        let target = f32::from(failed);
        self.short_term = moved_toward(self.short_term, target, SHORT_TERM_STEP);
        self.medium_term = moved_toward(self.medium_term, target, MEDIUM_TERM_STEP);
        self.long_term = moved_toward(self.long_term, target, LONG_TERM_STEP);
    }
}

/// One step of an exponential moving average.
fn moved_toward(average: f32, target: f32, step: f32) -> f32 {
    average + step * (target - average)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::Outcome::{Fail, Pass};
    use crate::domain::TestId;

    #[test]
    fn a_test_is_flaky_if_its_outcome_changes_on_the_same_code() {
        let certain = true;
        let presumed = false;
        // Each run has the id of its code, and the test's outcome.
        let cases = [
            (vec![(1, Pass), (2, Fail), (3, Pass)], certain, false),
            (vec![(1, Fail), (1, Pass)], certain, true),
            (vec![(1, Fail), (1, Pass)], presumed, false),
            (vec![(1, Fail), (1, Pass), (1, Fail)], presumed, true),
        ];
        for (runs, is_certain, expected) in cases {
            let mut record = TrackRecord::default();
            for &(id, outcome) in &runs {
                let result = TestResult::new(TestId("a".into()), outcome, 0.0);
                let code = CodeVersion { id, is_certain };
                record.add(&result, &Terms::default(), Some(code));
            }
            assert_eq!(record.is_flaky(), expected, "{runs:?}, {is_certain}");
        }
    }
}
