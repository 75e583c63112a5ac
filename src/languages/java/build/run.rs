//! Follows one run of a build tool's tests, and judges how it ended.

use super::agent_jars::AgentJars;
use super::agent_plan::write_plan;
use super::build_log::{LoggedOutcome, has_compiler_error};
use super::build_tool::BuildTool;
use super::recording::Recording;
use super::reports::BuildReports;
use super::warm::{self, Attempt};
use crate::domain::text::pluralize;
use crate::domain::{Outcome, Result, TestResult};
use crate::language::runner::{FinishedRun, ProcessEnd, RunnerVerdict, Session, Witnesses};

pub fn run_tests(tool: &dyn BuildTool, session: &Session) -> Result<FinishedRun> {
    let request = session.request;
    if request.only.is_some_and(|tests| tests.is_empty()) {
        return Ok(FinishedRun::default());
    }
    let jars = AgentJars::prepare(tool, session)?;
    let state_before = match warm::try_run(tool, session, &jars)? {
        Attempt::Finished(finished) => return Ok(*finished),
        Attempt::NeedsBuild(state_before) => state_before,
    };
    write_plan(tool, session, &jars, state_before.is_some())?;
    let mut recording = Recording::start(session, &jars)?;
    let mut build =
        tool.test_command(session, &recording.agent_option(), state_before.is_some())?;
    let end = recording.follow(&mut build)?;
    // These read the log, so they come before any other command writes there.
    let log = session.output();
    let logged = tool.outcome_in_log(&log, end.succeeded());
    let verdict = verdict_of(session, &end, logged);

    let mut notes = Vec::new();
    let reports = BuildReports::read(session)?;
    let unheard = reports.missing_from(&recording.tally.results);
    let unheard_count = unheard.len();
    if unheard_count > 0 {
        notes.push(format!(
            "forewarn knows {} only from the build's reports, and can neither measure nor \
             leave out those: that needs JUnit 4 or later or TestNG, in a forked JVM",
            pluralize(unheard_count, "test")
        ));
    }
    recording.tally.results.extend(unheard);
    let mut finished = recording.finish(&end, unheard_count)?;
    finished.notes.extend(notes);
    finished.cut_short |= logged >= LoggedOutcome::JvmDied;
    let mut reported = reports.into_results();
    if tool.fails_when_a_test_fails() && logged == LoggedOutcome::Passed {
        count_retries_once(&mut finished.observations.results);
        count_retries_once(&mut reported);
    }
    let witnesses = Witnesses {
        runner: verdict,
        reported,
    };
    witnesses.settle(&mut finished, request);
    let has_shown_its_work =
        end.code().is_some() && logged < LoggedOutcome::JvmDied && unheard_count == 0;
    if let Some(state_before) = state_before
        && has_shown_its_work
        && finished.broken.is_none()
        && let Some(mut facts) = tool.read_facts(session, &log)
    {
        if tool.skipped_coverage_check(&log) {
            facts.add_obstacle("the build has rules for coverage");
        }
        state_before.learn(facts, session, &jars)?;
    }
    if finished.is_green() && tool.skipped_coverage_check(&log) {
        check_coverage_rules(tool, session, &mut finished)?;
    }
    Ok(finished)
}

fn verdict_of(session: &Session, end: &ProcessEnd, logged: LoggedOutcome) -> RunnerVerdict {
    let name = session.setup.name;
    let broken_build = || session.failure(&format!("the build is broken: {name}"), end);
    let complaint = |text: &str| session.complaint(&format!("{name} says that {text}"));
    match (end, logged) {
        (ProcessEnd::OutOfTime, _) if has_compiler_error(&session.output()) => {
            RunnerVerdict::Broken(complaint("the build is broken"))
        }
        (ProcessEnd::OutOfTime, _) => RunnerVerdict::Unknown,
        // The test that hung is a failure, and accounts for this.
        (ProcessEnd::Hung(_), _) => RunnerVerdict::Failed(broken_build()),
        (_, LoggedOutcome::Passed) => RunnerVerdict::Passed,
        (_, LoggedOutcome::TestsFailed) => RunnerVerdict::Failed(complaint("tests failed")),
        (_, LoggedOutcome::JvmDied) => RunnerVerdict::Failed(complaint("a test JVM died")),
        (_, LoggedOutcome::Broken) if end.succeeded() => {
            RunnerVerdict::Broken(complaint("the build is broken"))
        }
        (_, LoggedOutcome::Broken) => RunnerVerdict::Broken(broken_build()),
    }
}

/// A plugin of the build may try a failed test again in a new JVM. This is only for a build that
/// has passed, where that is the one way in which a failure can have been forgiven.
fn count_retries_once(results: &mut Vec<TestResult>) {
    let mut index = 0;
    while index < results.len() {
        let (earlier, later) = results.split_at_mut(index + 1);
        let attempt = &earlier[index];
        let is_retry = |other: &&mut TestResult| {
            attempt.is_failure() && other.id == attempt.id && other.outcome == Outcome::Pass
        };
        match later.iter_mut().find(is_retry) {
            Some(retry) => {
                retry.flaky = true;
                results.remove(index);
            }
            None => index += 1,
        }
    }
}

/// The build's own JaCoCo cannot measure beside ours, so its rules get a run of their own.
fn check_coverage_rules(
    tool: &dyn BuildTool,
    session: &Session,
    finished: &mut FinishedRun,
) -> Result<()> {
    let request = session.request;
    if request.only.is_some() || !request.measures_coverage {
        return Ok(());
    }
    if request.plan.selects() || finished.cut_short {
        let note = "the build's coverage rules were not checked, since not all the tests ran";
        finished.notes.push(note.into());
        return Ok(());
    }
    let reason = "running the build again with its own JaCoCo, which has rules to check";
    session.job.announce(reason);
    let what = format!("with its own JaCoCo, {}", session.setup.name);
    let mut plain_build = tool.plain_test_command(session);
    finished.broken = session.untimed().attempt(&mut plain_build, &what)?;
    Ok(())
}
