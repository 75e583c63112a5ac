//! pytest's own accounts of a run, which are held against our events: its exit status, and the
//! failures in its closing summary.

use std::fs;

use serde::Deserialize;

use super::command::SUMMARY_FILE;
use crate::domain::{Error, Failure, TestId, TestResult};
use crate::language::runner::{FinishedRun, ProcessEnd, RunnerVerdict, Session, Witnesses};

/// pytest's exit codes, other than those that a failing test explains.
const ALL_PASSED: i32 = 0;
const INTERNAL_ERROR: i32 = 3;
const USAGE_ERROR: i32 = 4;
const NO_TESTS_COLLECTED: i32 = 5;

/// What the plugin writes once pytest has finished.
#[derive(Default, Deserialize)]
struct Summary {
    failures: Vec<ReportedFailure>,
    /// pytest-cov was off, though the project has it fail a run for too little coverage.
    has_unchecked_threshold: bool,
}

#[derive(Deserialize)]
struct ReportedFailure {
    id: TestId,
    failure: Failure,
}

/// Corrects the run to the worst of the accounts. Says whether the project has a coverage threshold
/// that pytest has yet to apply.
pub fn settle(session: &Session, end: &ProcessEnd, finished: &mut FinishedRun) -> bool {
    let summary = read_summary(session);
    // Some projects end the process on purpose once the last test is over.
    let has_run_every_test = finished.own_order.is_some() && !finished.cut_short;
    let came_to_its_end = summary.is_some() || has_run_every_test;
    let summary = summary.unwrap_or_default();
    let witnesses = Witnesses {
        runner: verdict_of(session, end, came_to_its_end, finished),
        reported: summary
            .failures
            .into_iter()
            .map(|reported| TestResult::failed(reported.id, 0.0, reported.failure))
            .collect(),
    };
    witnesses.settle(finished, session.request);
    summary.has_unchecked_threshold
}

fn read_summary(session: &Session) -> Option<Summary> {
    let json = fs::read(session.file(SUMMARY_FILE)).ok()?;
    serde_json::from_slice(&json).ok()
}

fn verdict_of(
    session: &Session,
    end: &ProcessEnd,
    came_to_its_end: bool,
    finished: &FinishedRun,
) -> RunnerVerdict {
    if matches!(end, ProcessEnd::OutOfTime) {
        return RunnerVerdict::Unknown;
    }
    let runner = session.setup.name;
    let failure = || session.failure(&format!("the build is broken: {runner}"), end);
    match end.code() {
        Some(ALL_PASSED) if came_to_its_end => RunnerVerdict::Passed,
        Some(ALL_PASSED) => {
            let error = Error::environment(format!(
                "{runner} exited with 0 before it had run its tests"
            ));
            RunnerVerdict::Failed(session.pointing_to_log(error))
        }
        // The plan may have left out every test. The caller knows whether that is an error.
        Some(NO_TESTS_COLLECTED) if finished.observations.results.is_empty() => {
            RunnerVerdict::Passed
        }
        Some(INTERNAL_ERROR | USAGE_ERROR) => RunnerVerdict::Broken(failure()),
        _ => RunnerVerdict::Failed(failure()),
    }
}
