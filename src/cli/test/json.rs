//! The JSON of a run of tests.

use serde::Serialize;

use crate::domain::{Error, Outcome, TestId, TestResult};
use crate::language::runner::FinishedRun;
use crate::ops::test::TestRunReport;

#[derive(Default, Serialize)]
pub struct RunJson<'a> {
    tests: Vec<TestJson<'a>>,
    /// Every test that was meant to run did.
    complete: bool,
    unaffected: usize,
    left_out: &'a [TestId],
    /// Where the runner's status, its reports and our events contradict each other.
    disagreements: &'a [String],
    /// The tests that this run found to depend on the runner's own order.
    order_dependent: &'a [TestId],
    /// Why `--affected` left out no test.
    why_all: Option<&'a str>,
    /// The failing tests of a full run that `--affected` would have left out.
    missed_by_affected: &'a [TestId],
    /// The failing tests that fail on the base too.
    known_failures: &'a [TestId],
    /// How long the user waited.
    seconds: f64,
    /// The tests ran without the runner's usual start.
    warm: bool,
    /// Why some or all of the tests could not be built.
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct TestJson<'a> {
    id: &'a TestId,
    outcome: Outcome,
    seconds: f64,
    flaky: bool,
    /// It counts as skipped, since it failed as it was marked to.
    expected_failure: bool,
    message: Option<&'a str>,
    trace: Option<&'a str>,
}

impl<'a> From<&'a TestRunReport> for RunJson<'a> {
    fn from(report: &'a TestRunReport) -> Self {
        let finished = &report.finished;
        let results = finished.observations.results.iter();
        Self {
            tests: results.map(|each| TestJson::new(each, finished)).collect(),
            seconds: report.duration.as_secs_f64(),
            warm: finished.was_warm,
            error: finished.broken.as_ref().map(|error| &error.message[..]),
            complete: finished.is_complete(),
            unaffected: report.unaffected_count,
            left_out: &report.over_budget,
            disagreements: &finished.disagreements,
            order_dependent: &report.order_dependent,
            why_all: report.why_all.as_deref(),
            missed_by_affected: &report.missed_by_affected,
            known_failures: &report.known_failures,
        }
    }
}

impl<'a> RunJson<'a> {
    /// Describes a run that ended before it had any result.
    pub fn of_error(error: &'a Error) -> Self {
        Self {
            error: Some(&error.message),
            ..Self::default()
        }
    }
}

impl<'a> TestJson<'a> {
    fn new(result: &'a TestResult, finished: &FinishedRun) -> Self {
        let failure = result.failure.as_deref();
        Self {
            id: &result.id,
            outcome: result.outcome,
            seconds: result.seconds,
            flaky: result.flaky,
            expected_failure: finished.expected_failures.contains(&result.id),
            message: failure.map(|failure| failure.message.as_str()),
            trace: failure.map(|failure| failure.trace.as_str()),
        }
    }
}
