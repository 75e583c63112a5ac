//! Holds the three witnesses of a run against each other: the runner's exit status and log, its
//! report files, and our own events. The worst account stands, and each disagreement is kept.

use super::finished::FinishedRun;
use super::request::RunRequest;
use super::tally::tidy_failure;
use crate::domain::text::pluralize;
use crate::domain::{Error, Outcome, TestResult};

/// What a runner's exit status and log say of a run. An error is worded for the user, and is shown
/// if no failing test accounts for it.
pub enum RunnerVerdict {
    /// No test failed, and nothing else went wrong.
    Passed,
    /// Nothing is known to be wrong, but the runner would not have said that tests failed. It was
    /// told to ignore failures, or we ended it.
    Unknown,
    /// Something failed, and a failing test would explain it.
    Failed(Error),
    /// Something failed that no failing test explains, such as the compiler or a test process.
    Broken(Error),
}

/// The accounts that are held against our events.
pub struct Witnesses {
    pub runner: RunnerVerdict,
    /// The results in the runner's own reports. Only the failures among them are taken over, so a
    /// runner adds to its tally the tests of which it can have no events.
    pub reported: Vec<TestResult>,
}

/// Ways to tell that two witnesses speak of one failure, the surest first. Reports and events often
/// spell a test's parameters, or its whole name, differently.
const SAME_FAILURE: [fn(&TestResult, &TestResult) -> bool; 4] = [
    |one, other| one.id == other.id,
    |one, other| one.id.without_parameters() == other.id.without_parameters(),
    |one, other| one.id.suite() == other.id.suite(),
    have_one_message,
];

impl Witnesses {
    /// Corrects `finished`, which holds what our events said, to the worst of the three accounts.
    pub fn settle(mut self, finished: &mut FinishedRun, request: &RunRequest) {
        for result in &mut self.reported {
            if let Some(failure) = &mut result.failure {
                tidy_failure(failure, request);
            }
        }
        add_reported_failures(self.reported, finished);
        apply_runner_verdict(self.runner, finished);
    }
}

fn add_reported_failures(reported: Vec<TestResult>, finished: &mut FinishedRun) {
    let results = &mut finished.observations.results;
    let unheard = failures_without_an_event(reported, results);
    let Some(first) = unheard.first() else {
        return;
    };
    finished.disagreements.push(format!(
        "the runner's reports have {} that forewarn did not see, starting with {}",
        pluralize(unheard.len(), "failure"),
        first.id
    ));
    for failure in unheard {
        let contradicted = results
            .iter_mut()
            .find(|result| result.id == failure.id && !result.is_failure());
        match contradicted {
            Some(result) => *result = failure,
            None => results.push(failure),
        }
    }
}

/// One failure among the events accounts for one in the reports.
fn failures_without_an_event(reported: Vec<TestResult>, heard: &[TestResult]) -> Vec<TestResult> {
    let mut unheard: Vec<_> = reported
        .into_iter()
        .filter(TestResult::is_failure)
        .collect();
    let mut unmatched: Vec<_> = heard.iter().filter(|result| result.is_failure()).collect();
    for is_same in SAME_FAILURE {
        unheard.retain(|failure| {
            let Some(index) = unmatched.iter().position(|event| is_same(event, failure)) else {
                return true;
            };
            unmatched.remove(index);
            false
        });
    }
    unheard
}

/// One witness may put the type of the exception before the message.
fn have_one_message(heard: &TestResult, reported: &TestResult) -> bool {
    match (&heard.failure, &reported.failure) {
        (Some(heard), Some(reported)) => {
            !reported.message.is_empty() && heard.message.ends_with(&reported.message)
        }
        _ => false,
    }
}

fn apply_runner_verdict(verdict: RunnerVerdict, finished: &mut FinishedRun) {
    let failure_count = finished.observations.count(Outcome::Fail);
    match verdict {
        RunnerVerdict::Unknown => {}
        RunnerVerdict::Passed => {
            if failure_count > 0 {
                finished.disagreements.push(format!(
                    "the runner reports success, but {} failed",
                    pluralize(failure_count, "test")
                ));
            }
        }
        RunnerVerdict::Failed(_) if failure_count > 0 => {}
        RunnerVerdict::Failed(error) | RunnerVerdict::Broken(error) => {
            let looks_green = failure_count == 0 && !finished.observations.results.is_empty();
            if looks_green {
                let disagreement = "the runner reports a failure, but no test failed";
                finished.disagreements.push(disagreement.into());
            }
            finished.broken.get_or_insert(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed};
    use proptest::{prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::domain::TestId;

    fn result(id: &str, has_failed: bool) -> TestResult {
        let outcome = if has_failed {
            Outcome::Fail
        } else {
            Outcome::Pass
        };
        TestResult::new(TestId(id.into()), outcome, 0.0)
    }

    fn results(tests: &[(String, bool)]) -> Vec<TestResult> {
        tests
            .iter()
            .map(|(id, has_failed)| result(id, *has_failed))
            .collect()
    }

    #[test]
    fn a_failure_that_a_report_spells_differently_counts_once() {
        let mut finished = FinishedRun::default();
        finished.observations.results = vec![result("Cart#adds[2]", true)];
        add_reported_failures(vec![result("Cart#adds two items", true)], &mut finished);
        assert_eq!(finished.observations.results.len(), 1);
        assert!(finished.disagreements.is_empty());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_run_is_green_only_if_every_witness_says_so(
            heard in vec(("[AB]#[ab]", proptest::bool::weighted(0.2)), 1..5),
            reported in vec(("[AB]#[ab]", proptest::bool::weighted(0.2)), 0..5),
            runner_has_failed: bool,
        ) {
            let failure_count = |tests: &[(String, bool)]| tests.iter().filter(|test| test.1).count();
            let verdict = if runner_has_failed {
                RunnerVerdict::Failed(Error::environment("failed"))
            } else {
                RunnerVerdict::Passed
            };
            let mut finished = FinishedRun::default();
            finished.observations.results = results(&heard);
            add_reported_failures(results(&reported), &mut finished);
            apply_runner_verdict(verdict, &mut finished);

            let worst_count = failure_count(&heard).max(failure_count(&reported));
            prop_assert!(finished.observations.count(Outcome::Fail) >= worst_count);
            prop_assert_eq!(finished.is_green(), worst_count == 0 && !runner_has_failed);
            if finished.disagreements.is_empty() {
                prop_assert_eq!(runner_has_failed, failure_count(&heard) > 0);
            }
        }
    }
}
