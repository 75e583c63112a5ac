//! `test`.

use serde::Serialize;

use super::console::{BAD, Console, FAINT, GOOD, painted, warn};
use super::{args, status};
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Error, Outcome, Result, TestId, TestResult};
use crate::ops::order::Choice;
use crate::ops::test::{Order, Tested};
use crate::ops::{self, Workspace};

const FAILURES_SHOWN: usize = 20;
const MESSAGE_LINES: usize = 3;
const MESSAGE_COLUMNS: usize = 200;

#[derive(Serialize)]
struct Row<'a> {
    id: &'a TestId,
    outcome: Outcome,
    seconds: f64,
    flaky: bool,
    message: Option<&'a str>,
    trace: Option<&'a str>,
}

#[derive(Serialize)]
struct Report<'a> {
    tests: Vec<Row<'a>>,
    /// Every test that was meant to run did.
    complete: bool,
    unaffected: usize,
    left_out: &'a [TestId],
}

impl<'a> From<&'a TestResult> for Row<'a> {
    fn from(result: &'a TestResult) -> Self {
        let TestResult {
            ref id,
            outcome,
            seconds,
            flaky,
            ref failure,
        } = *result;
        let (message, trace) = failure
            .as_ref()
            .map(|failure| (&*failure.message, &*failure.trace))
            .unzip();
        Self {
            id,
            outcome,
            seconds,
            flaky,
            message,
            trace,
        }
    }
}

pub fn run(mut workspace: Workspace, arguments: args::Test, console: &mut Console) -> Result<u8> {
    arguments.running.apply(&mut workspace);
    let choice = Choice {
        affected: arguments.affected,
        budget: arguments.budget,
        shard: arguments.shard,
    };
    let order = Order {
        revision: arguments.commit,
        since: arguments.since,
        arguments: arguments.running.arguments,
        only: None,
        cached: arguments.cached,
        choice,
        settings: arguments.ordering.settings(),
        unordered: arguments.no_order,
    };
    let tested = console.with_children(|job| ops::test::run(&workspace, &order, job))?;
    let (finished, seen) = (&tested.finished, &tested.finished.observations);
    finished.notes.iter().for_each(|note| warn(note));
    if finished.broken.is_none() || !seen.results.is_empty() {
        let (tests, complete) = (
            seen.results.iter().map(Row::from).collect(),
            finished.broken.is_none() && !finished.cut_short,
        );
        console.result(
            &Report {
                tests,
                complete,
                unaffected: tested.unaffected,
                left_out: &tested.over_budget,
            },
            || lines(&tested),
        )?;
    }
    left_out(&tested)
        .filter(|_| console.format == args::Format::Json)
        .inspect(|said| warn(said));
    let selects = choice.affected || choice.budget.is_some() || choice.shard.is_some();
    match &finished.broken {
        Some(broken) => Err(broken.clone()),
        None if seen.count(Outcome::Fail) > 0 => Ok(status::FINDING),
        None if seen.results.is_empty() && !selects => {
            Err(Error::input("the runner found no tests")
                .hint("check the arguments, or see `forewarn doctor`"))
        }
        None => Ok(status::DONE),
    }
}

fn left_out(Tested { over_budget, .. }: &Tested) -> Option<String> {
    over_budget.first().map(|first| {
        format!(
            "the budget left out {}, starting with {}",
            pluralize(over_budget.len(), "test"),
            printable(&first.0)
        )
    })
}

pub(super) fn lines(tested: &Tested) -> Vec<String> {
    let seen = &tested.finished.observations;
    let (mut lines, failed) = (Vec::new(), seen.count(Outcome::Fail));
    for result in seen
        .results
        .iter()
        .filter(|result| result.is_failure())
        .take(FAILURES_SHOWN)
    {
        lines.push(format!(
            "{} {}",
            painted(BAD, "FAIL"),
            printable(&result.id.0)
        ));
        let Some(failure) = &result.failure else {
            continue;
        };
        let message = failure
            .message
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(MESSAGE_LINES);
        lines.extend(message.map(|line| format!("     {}", clipped(line, MESSAGE_COLUMNS))));
        let place = failure
            .frames
            .first()
            .map(|frame| format!("at {}:{}", printable(&frame.path), frame.line));
        lines.extend(place.map(|place| format!("     {}", painted(FAINT, place))));
    }
    lines.extend(
        (failed > FAILURES_SHOWN)
            .then(|| format!("and {}", pluralize(failed - FAILURES_SHOWN, "more failure"))),
    );
    let flaky = seen.results.iter().filter(|result| result.flaky);
    lines.extend(flaky.map(|result| format!("flaky {}", printable(&result.id.0))));
    let seconds: f64 = seen.results.iter().map(|result| result.seconds).sum();
    lines.push(format!(
        "{} in {:.1}s",
        painted(if failed > 0 { BAD } else { GOOD }, seen.tally()),
        seconds.abs()
    ));
    lines.extend((tested.unaffected > 0).then(|| {
        format!(
            "left out {} that the change does not reach",
            pluralize(tested.unaffected, "test")
        )
    }));
    lines.extend(left_out(tested));
    lines.extend((failed > 0).then(|| {
        painted(
            FAINT,
            "`forewarn triage` ranks the methods most likely at fault",
        )
    }));
    lines
}
