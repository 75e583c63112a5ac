//! Runs `test`, and prints the failures and the tally.

use serde::Serialize;

use super::console::{BAD, Console, FAINT, GOOD, painted, warn};
use super::{args, status};
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Error, Outcome, Result, TestId, TestResult};
use crate::ops::order::SelectionRules;
use crate::ops::test::{TestRequest, TestRunReport};
use crate::ops::{self, Workspace};

const FAILURES_SHOWN: usize = 20;
const MESSAGE_LINES: usize = 3;
const MESSAGE_COLUMNS: usize = 200;

#[derive(Serialize)]
struct RunJson<'a> {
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
}

#[derive(Serialize)]
struct TestJson<'a> {
    id: &'a TestId,
    outcome: Outcome,
    seconds: f64,
    flaky: bool,
    message: Option<&'a str>,
    trace: Option<&'a str>,
}

impl<'a> From<&'a TestRunReport> for RunJson<'a> {
    fn from(report: &'a TestRunReport) -> Self {
        Self {
            tests: report
                .finished
                .observations
                .results
                .iter()
                .map(TestJson::from)
                .collect(),
            complete: report.finished.is_complete(),
            unaffected: report.unaffected_count,
            left_out: &report.over_budget,
            disagreements: &report.finished.disagreements,
            order_dependent: &report.order_dependent,
            why_all: report.why_all.as_deref(),
            missed_by_affected: &report.missed_by_affected,
            known_failures: &report.known_failures,
        }
    }
}

impl<'a> From<&'a TestResult> for TestJson<'a> {
    fn from(result: &'a TestResult) -> Self {
        let failure = result.failure.as_deref();
        Self {
            id: &result.id,
            outcome: result.outcome,
            seconds: result.seconds,
            flaky: result.flaky,
            message: failure.map(|failure| failure.message.as_str()),
            trace: failure.map(|failure| failure.trace.as_str()),
        }
    }
}

/// Gives the exit status.
pub fn run(mut workspace: Workspace, arguments: args::Test, console: &mut Console) -> Result<u8> {
    arguments.running.apply(&mut workspace);
    let request = TestRequest {
        revision: arguments.commit,
        since: arguments.since,
        arguments: arguments.running.arguments,
        may_use_stored_results: arguments.cached,
        selection_rules: SelectionRules {
            affected_only: arguments.affected,
            budget: arguments.budget,
            shard: arguments.shard,
        },
        settings: arguments.ordering.settings(),
        keeps_runner_order: arguments.no_order,
        ..TestRequest::default()
    };
    let report = console.with_children(|job| ops::test::run(&workspace, &request, job))?;
    let finished = &report.finished;
    let has_results = !finished.observations.results.is_empty();
    for note in finished.notes.iter().chain(&finished.disagreements) {
        warn(note);
    }
    if has_results || finished.broken.is_none() {
        console.result(&RunJson::from(&report), || lines(&report))?;
    }
    // The text says this among its lines. With JSON, whoever reads the log should see it too.
    if console.format == args::Format::Json
        && let Some(line) = over_budget_line(&report)
    {
        warn(&line);
    }

    if let Some(error) = &finished.broken {
        return Err(error.clone());
    }
    if !finished.is_green() {
        return Ok(status::FINDING);
    }
    let found_no_tests = finished.own_order.as_ref().is_some_and(Vec::is_empty);
    if !has_results && (found_no_tests || !request.may_leave_tests_out()) {
        return Err(Error::input("the runner found no tests")
            .hint("check the arguments, or see `forewarn doctor`"));
    }
    Ok(status::DONE)
}

/// The text of a run, which the hook prints too.
pub(super) fn lines(report: &TestRunReport) -> Vec<String> {
    let observations = &report.finished.observations;
    let results = &observations.results;
    let failure_count = observations.count(Outcome::Fail);
    let mut lines = Vec::new();
    let is_known = |result: &TestResult| report.known_failures.contains(&result.id);
    let mut failures: Vec<_> = results.iter().filter(|each| each.is_failure()).collect();
    failures.sort_by_key(|failure| is_known(failure));
    for failure in failures.into_iter().take(FAILURES_SHOWN) {
        lines.extend(failure_lines(failure));
        if is_known(failure) {
            lines.push(painted(FAINT, "     known: it fails on the base too"));
        }
    }
    if failure_count > FAILURES_SHOWN {
        lines.push(format!(
            "and {}",
            pluralize(failure_count - FAILURES_SHOWN, "more failure")
        ));
    }
    for result in results.iter().filter(|result| result.flaky) {
        lines.push(format!("flaky {}", printable(&result.id.0)));
    }

    // The sum of no numbers is -0.0, whose sign would be printed.
    let seconds = results
        .iter()
        .map(|result| result.seconds)
        .sum::<f64>()
        .abs();
    let style = if failure_count > 0 { BAD } else { GOOD };
    lines.push(format!(
        "{} in {seconds:.1}s",
        painted(style, observations.tally())
    ));
    lines.extend(report.new_and_known());
    if report.unaffected_count > 0 {
        let tests = pluralize(report.unaffected_count, "test");
        lines.push(format!("left out {tests} that the change does not reach"));
    }
    lines.extend(over_budget_line(report));
    if failure_count > 0 {
        lines.push(painted(
            FAINT,
            "`forewarn triage` ranks the methods most likely at fault",
        ));
    }
    lines
}

fn failure_lines(result: &TestResult) -> Vec<String> {
    let mut lines = vec![format!(
        "{} {}",
        painted(BAD, "FAIL"),
        printable(&result.id.0)
    )];
    let Some(failure) = &result.failure else {
        return lines;
    };
    let message_lines = failure
        .message
        .lines()
        .filter(|line| !line.trim().is_empty());
    for line in message_lines.take(MESSAGE_LINES) {
        lines.push(format!("     {}", clipped(line, MESSAGE_COLUMNS)));
    }
    if let Some(frame) = failure.frames.first() {
        let place = format!("at {}:{}", printable(&frame.path), frame.line);
        lines.push(format!("     {}", painted(FAINT, place)));
    }
    lines
}

fn over_budget_line(report: &TestRunReport) -> Option<String> {
    let first = report.over_budget.first()?;
    let tests = pluralize(report.over_budget.len(), "test");
    Some(format!(
        "the budget left out {tests}, starting with {}",
        printable(&first.0)
    ))
}
