//! What became of each test function in one run of a generated file.

use std::collections::BTreeMap;

use crate::domain::{Failure, Footprint, Observations, Outcome, TestId};
use crate::language::generation::TestFile;

/// The results of one run, by test function. A test that did not run has none.
#[derive(Default)]
pub struct RunResults {
    by_test: BTreeMap<TestId, FunctionResult>,
}

/// The result of one test function, with all its parameter sets taken together.
#[derive(Default)]
pub struct FunctionResult {
    /// Whether some parameter set passed at the first try.
    pub has_pass: bool,
    /// The first failure of any parameter set.
    pub failure: Option<Failure>,
    pub footprint: Footprint,
}

impl FunctionResult {
    fn passed(&self) -> bool {
        self.has_pass && self.failure.is_none()
    }
}

impl RunResults {
    pub fn of(observations: Observations) -> Self {
        let mut by_test: BTreeMap<TestId, FunctionResult> = BTreeMap::new();
        for result in observations.results {
            let function = TestId(result.id.without_parameters().into());
            let combined = by_test.entry(function).or_default();
            if let Some(footprint) = observations.footprints.get(&result.id) {
                combined.footprint.add(footprint);
            }
            combined.has_pass |= result.outcome == Outcome::Pass && !result.flaky;
            if result.is_failure() && combined.failure.is_none() {
                combined.failure = Some(*result.failure.unwrap_or_default());
            }
        }
        Self { by_test }
    }

    /// The results of a run in which every test of the file met this one failure.
    pub fn all_failing(file: &TestFile, failure: &Failure) -> Self {
        let mut by_test = BTreeMap::new();
        for test in file.tests() {
            let result = FunctionResult {
                failure: Some(failure.clone()),
                ..FunctionResult::default()
            };
            by_test.insert(test.id, result);
        }
        Self { by_test }
    }

    pub fn get(&self, test: &TestId) -> Option<&FunctionResult> {
        self.by_test.get(test)
    }

    pub fn passed(&self, test: &TestId) -> bool {
        self.get(test).is_some_and(FunctionResult::passed)
    }

    pub fn failure(&self, test: &TestId) -> Option<&Failure> {
        self.get(test)?.failure.as_ref()
    }

    /// The tests that passed, in the order of their ids.
    pub fn passing(&self) -> impl Iterator<Item = (&TestId, &FunctionResult)> {
        self.by_test.iter().filter(|(_, result)| result.passed())
    }
}
