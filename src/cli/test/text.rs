//! The text of a run of tests: its failures, and then its tally.

use crate::cli::console::{BAD, FAINT, GOOD, painted};
use crate::domain::text::{clipped, pluralize, printable, printable_source};
use crate::domain::{Failure, TestId, TestResult};
use crate::languages;
use crate::ops::test::TestRunReport;

const FAILURES_SHOWN: usize = 20;
/// After this many, failures mostly repeat each other, and are cut to their messages.
const FAILURES_SHOWN_WHOLE: usize = 10;
const MESSAGE_LINES: usize = 3;
const MESSAGE_COLUMNS: usize = 200;
const INDENT: &str = "     ";

/// How much is shown of a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that the runner would show.
    Whole,
    /// The start of its message, and its place.
    Brief,
}

/// The hook prints this too. `shown_already` is a failure that needs no more than a brief mention.
pub fn lines(
    report: &TestRunReport,
    detail: Detail,
    shown_already: Option<&TestId>,
) -> Vec<String> {
    let results = &report.finished.observations.results;
    let mut lines = Vec::new();
    let is_known = |result: &TestResult| report.known_failures.contains(&result.id);
    let mut failures: Vec<_> = results.iter().filter(|each| each.is_failure()).collect();
    failures.sort_by_key(|failure| is_known(failure));
    for (index, failure) in failures.iter().enumerate().take(FAILURES_SHOWN) {
        let is_brief = index >= FAILURES_SHOWN_WHOLE
            || report.finished.used_terminal
            || shown_already == Some(&failure.id);
        let detail = if is_brief { Detail::Brief } else { detail };
        let mut own_lines = failure_lines(failure, detail);
        if is_known(failure) {
            let remark = format!("{INDENT}known: it fails on the base too");
            own_lines.push(painted(FAINT, remark));
        }
        lines.extend(own_lines);
        if detail == Detail::Whole {
            lines.push(String::new());
        }
    }
    if failures.len() > FAILURES_SHOWN {
        let more = pluralize(failures.len() - FAILURES_SHOWN, "more failure");
        lines.push(format!("and {more}"));
    }
    for result in results.iter().filter(|result| result.flaky) {
        lines.push(format!("flaky {}", printable(&result.id.0)));
    }

    let style = if report.finished.is_green() {
        GOOD
    } else {
        BAD
    };
    let tally = painted(style, report.finished.tally());
    lines.push(format!("{tally} in {:.1}s", report.duration.as_secs_f64()));
    lines.extend(report.new_and_known());
    if report.unaffected_count > 0 {
        let tests = pluralize(report.unaffected_count, "test");
        lines.push(format!("left out {tests} that the change does not reach"));
    }
    lines.extend(over_budget_line(report));
    if !failures.is_empty() {
        let advice = "`forewarn triage` ranks the methods most likely at fault";
        lines.push(painted(FAINT, advice));
    }
    lines
}

pub fn failure_lines(result: &TestResult, detail: Detail) -> Vec<String> {
    let label = painted(BAD, "FAIL");
    let mut lines = vec![format!("{label} {}", printable(&result.id.0))];
    let Some(failure) = &result.failure else {
        return lines;
    };
    let shows_trace = detail == Detail::Whole && !failure.trace.trim().is_empty();
    if shows_trace {
        lines.extend(trace_lines(&result.id, failure));
    } else {
        let filled = failure
            .message
            .lines()
            .filter(|line| !line.trim().is_empty());
        for line in filled.take(MESSAGE_LINES) {
            lines.push(format!("{INDENT}{}", clipped(line, MESSAGE_COLUMNS)));
        }
    }
    if let Some(frame) = failure.frames.first() {
        let place = format!("{}:{}", printable(&frame.path), frame.line);
        if !(shows_trace && failure.trace.contains(&place)) {
            lines.push(painted(FAINT, format!("{INDENT}at {place}")));
        }
    }
    lines
}

fn trace_lines(test: &TestId, failure: &Failure) -> Vec<String> {
    let rules = languages::of_test(test).map(|language| language.failures());
    let mut lines = Vec::new();
    // A report may keep the message apart from the trace.
    let headline = failure.message.lines().next().unwrap_or_default();
    let message = if failure.trace.contains(headline.trim()) {
        ""
    } else {
        headline
    };
    for line in message.lines().chain(failure.trace.lines()) {
        if rules.is_some_and(|rules| rules.is_frame_of_runner(line)) {
            continue;
        }
        let text = format!("{INDENT}{}", printable_source(line, 0));
        if languages::is_cause_in_trace(line) {
            lines.push(painted(BAD, text));
        } else {
            lines.push(text);
        }
    }
    lines
}

pub fn over_budget_line(report: &TestRunReport) -> Option<String> {
    let first = report.over_budget.first()?;
    let tests = pluralize(report.over_budget.len(), "test");
    Some(format!(
        "the budget left out {tests}, starting with {}",
        printable(&first.0)
    ))
}
