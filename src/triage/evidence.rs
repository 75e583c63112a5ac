//! What was seen of the failing tests, before any ranking.

use crate::domain::{Footprint, Observations, Outcome, TestId, TestResult};

/// The results and coverage of the tests, on the code that fails and on the good commit.
#[derive(Default)]
pub struct FailureEvidence {
    /// The tests that fail each time.
    pub failing: Vec<TestResult>,
    /// The tests that failed, and then passed on the same code.
    pub flaky: Vec<TestResult>,
    pub on_failing_code: Observations,
    /// This is empty if no good commit is known.
    pub on_good_commit: Observations,
}

impl FailureEvidence {
    pub fn failing_ids(&self) -> Vec<TestId> {
        self.failing.iter().map(|test| test.id.clone()).collect()
    }

    /// Moves the failing tests that passed in another run of the same code to the flaky ones.
    pub fn set_aside_flaky(&mut self, rerun: &[TestResult]) {
        let passed_in_rerun = |test: &mut TestResult| has_passed(rerun, &test.id);
        self.flaky
            .extend(self.failing.extract_if(.., passed_in_rerun));
    }

    pub fn passed_on_good_commit(&self, test: &TestId) -> bool {
        has_passed(&self.on_good_commit.results, test)
    }

    /// The footprints of the tests that pass on the failing code and have shown no flakiness.
    pub(super) fn passing_footprints(&self) -> Vec<(&TestId, &Footprint)> {
        let mut footprints = Vec::new();
        for result in &self.on_failing_code.results {
            let is_flaky = result.flaky || self.flaky.iter().any(|flaky| flaky.id == result.id);
            if result.outcome == Outcome::Pass && !is_flaky {
                footprints.extend(self.on_failing_code.footprints.get_key_value(&result.id));
            }
        }
        footprints
    }
}

fn has_passed(results: &[TestResult], test: &TestId) -> bool {
    results
        .iter()
        .any(|result| result.id == *test && result.outcome == Outcome::Pass)
}
