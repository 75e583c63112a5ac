//! Has pytest-cov apply the project's coverage threshold. It cannot measure beside our tracer on
//! every Python, so it gets a run of its own.

use super::command::{self, EVENTS_FILE};
use super::measurement::PluginMeasurement;
use super::summary;
use crate::domain::{Error, Outcome, Result};
use crate::language::runner::{
    EventReader, FinishedRun, ProcessEnd, RunPlan, RunRequest, Session, Tally,
};

/// pytest-cov's line about a threshold that was missed starts with this.
const COMPLAINT: &str = "FAIL Required test coverage";

/// Takes a green run, and marks it as broken if pytest fails with pytest-cov on.
pub fn apply(session: &Session, finished: &mut FinishedRun) -> Result<()> {
    let request = session.request;
    if request.only.is_some() {
        return Ok(());
    }
    if request.plan.selects() || finished.cut_short {
        let note = "pytest-cov's threshold was not checked, since not all the tests ran";
        finished.notes.push(note.into());
        return Ok(());
    }
    let reason = "running the tests again with pytest-cov, which has a threshold to check";
    session.job.announce(reason);
    let plain_request = RunRequest {
        plan: &RunPlan::default(),
        measures_coverage: false,
        ..*request
    };
    run_with_pytest_cov(
        &Session::new(session.setup, &plain_request, session.job)?,
        finished,
    )
}

fn run_with_pytest_cov(session: &Session, finished: &mut FinishedRun) -> Result<()> {
    let Some(arguments) = command::pytest_arguments(session) else {
        return Ok(());
    };
    let may_use_server = false;
    let mut pytest = command::prepare(session, &arguments, may_use_server)?.command;
    pytest.env("FOREWARN_APPLY_THRESHOLD", "1");
    pytest.env("COVERAGE_FILE", session.file("coverage"));
    let mut events = EventReader::create(&session.file(EVENTS_FILE))?;
    let mut tally = Tally::default();
    let mut measurement = PluginMeasurement::new(session.request);
    let end = tally.follow(session, &mut pytest, &mut events, &mut measurement)?;
    let mut plain_run = tally.close(&end, "", session.request);
    summary::settle(session, &end, &mut plain_run);

    if matches!(end, ProcessEnd::OutOfTime) {
        let note = "pytest-cov's threshold was not checked, since the time ran out";
        finished.notes.push(note.into());
        finished.cut_short = true;
    }
    if !plain_run.is_green() {
        let output = session.output();
        let complaint = output.lines().find(|line| line.starts_with(COMPLAINT));
        let has_failures = plain_run.observations.count(Outcome::Fail) > 0;
        finished.broken = Some(match complaint {
            Some(complaint) if !has_failures => {
                Error::environment(format!("pytest-cov fails the run: {complaint}"))
            }
            _ => session.failure("with pytest-cov on, pytest", &end),
        });
    }
    Ok(())
}
