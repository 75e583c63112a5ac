//! Runs `hook pre-push`. Our own errors and panics neither stop a push nor open a gate.

use std::io::{IsTerminal, Read};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::review_text::{lines_beside_a_check, review_lines};
use crate::cli::args::{Format, PrePush};
use crate::cli::check::formats;
use crate::cli::console::{BAD, Console, painted, to_stderr};
use crate::cli::risk::ScoredCommitJson;
use crate::cli::{ci, status, test};
use crate::domain::text::printable;
use crate::domain::{Error, ErrorKind, Outcome, Result, TestId};
use crate::ops::Workspace;
use crate::ops::hook::{self, PushReview};
use crate::ops::test::TestRunReport;

#[derive(Serialize)]
struct ReviewJson<'a> {
    build: Option<ci::PredictionJson>,
    commits: Vec<ScoredCommitJson>,
    /// The tests that fail on the pushed tree by the record, and not on its base.
    failures: &'a [TestId],
    generating: Vec<String>,
    provisional: bool,
    stopped: bool,
    tests: &'a [TestId],
    warnings: &'a [String],
}

/// Gives the exit status. `entered_directory` is the outcome of following `-C`, whose failure must
/// not stop the push either.
pub fn pre_push(entered_directory: Result<()>, arguments: &PrePush, console: &mut Console) -> u8 {
    panic::set_hook(Box::new(report_panic));
    let input = read_input();
    let must_stop = unless_panicking(|| {
        let reviewed = entered_directory.and_then(|()| review(arguments, &input, console.format));
        let (workspace, review) = match reviewed {
            Ok(reviewed) => reviewed,
            Err(error) => {
                let line = format!("forewarn: {}", not_checked_line(&error));
                // If this fails, there is nowhere left to complain.
                let _ = console.lines(&[line]);
                return false;
            }
        };
        // Failing to print must not change the verdict.
        unless_panicking(|| print_review(&review, arguments, console));
        match arguments.check {
            _ if review.stopped_by.is_some() => true,
            Some(budget) => check(&workspace, &review, budget, console),
            None => run_tests_if_asked(&workspace, &review, console),
        }
    });
    if must_stop == Some(true) {
        return arguments.gate_status;
    }
    // Our lines in a hook script pass a status of their own, and no other caller does.
    let is_called_by_our_script = arguments.gate_status != status::FINDING;
    if is_called_by_our_script
        && let Err(error) = hook::upload_large_files(&arguments.remote, &input)
    {
        say(&printable(&error.one_line()));
        return arguments.gate_status;
    }
    status::DONE
}

fn unless_panicking<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

fn report_panic(panic: &PanicHookInfo) {
    let line = format!(
        "forewarn: internal error: {}",
        printable(&panic.to_string())
    );
    // If this fails, there is nowhere left to complain.
    let _ = Console::new(Format::Text).lines(&[line]);
}

/// The refs that git writes to the hook. Input that cannot be read names none.
fn read_input() -> Vec<u8> {
    let mut input = Vec::new();
    if !std::io::stdin().is_terminal()
        && let Err(error) = std::io::stdin().read_to_end(&mut input)
    {
        say(&format!("this push was not checked: {error}"));
    }
    input
}

fn review(arguments: &PrePush, input: &[u8], format: Format) -> Result<(Workspace, PushReview)> {
    let remote = arguments.remote.first().and_then(|name| name.to_str());
    let workspace = Workspace::open(Path::new("."))?;
    let names_tests = format == Format::Json;
    let review = hook::review(
        &workspace,
        remote,
        &String::from_utf8_lossy(input),
        names_tests,
    )?;
    Ok((workspace, review))
}

fn not_checked_line(error: &Error) -> String {
    format!(
        "this push was not checked: {}",
        printable(&error.one_line())
    )
}

fn print_review(review: &PushReview, arguments: &PrePush, console: &mut Console) -> Result<()> {
    let json = ReviewJson {
        build: review.build.as_ref().map(ci::prediction_json),
        commits: review.scored.iter().map(ScoredCommitJson::from).collect(),
        failures: review
            .tests
            .as_ref()
            .map_or(&[], |tests| &tests.new_failures),
        generating: review.generating.iter().map(ToString::to_string).collect(),
        provisional: review.is_provisional,
        stopped: review.stopped_by.is_some(),
        tests: &review.tests_to_run_first,
        warnings: &review.warnings,
    };
    console.result(&json, || {
        // A check is about to say the rest, and from a fresh run.
        let lines = if arguments.check.is_some() && review.stopped_by.is_none() {
            lines_beside_a_check(review)
        } else {
            review_lines(review)
        };
        lines
            .iter()
            .map(|line| format!("forewarn: {line}"))
            .collect()
    })
}

/// Checks the pushed change, and says whether a new failure or a crash must stop the push.
fn check(
    workspace: &Workspace,
    review: &PushReview,
    budget: Duration,
    console: &mut Console,
) -> bool {
    let Some(range) = &review.range else {
        return false;
    };
    let outcome = console.with_children(|job| hook::check_push(workspace, range, budget, job));
    let mut report = match outcome {
        Ok(report) => report,
        Err(error) => {
            say(&not_checked_line(&error));
            review_lines(review).iter().for_each(|line| say(line));
            // Whoever interrupts a push does not want it to go on unchecked.
            return error.kind == ErrorKind::Cancelled;
        }
    };
    if review.has_other_tips {
        report
            .not_checked
            .push("the other refs of this push".into());
    }
    if report.is_ok() && report.items().is_empty() {
        say(&format!("{} ({})", report.verdict(), report.basis()));
        return false;
    }
    for line in formats::text(&report) {
        say(&line);
    }
    if let Some(error) = &report.broken {
        for line in error.message.lines().chain(error.hint.as_deref()) {
            say(&printable(line));
        }
        if !report.has_finding() {
            say("the push goes ahead all the same, since no test is known to fail");
        }
    }
    if report.has_finding() {
        say(&painted(
            BAD,
            "push stopped; `git push --no-verify` goes ahead",
        ));
    }
    report.has_finding()
}

/// Runs the tests if `hook.tests` gives them time, and says whether the push must stop. Only a
/// failing test stops it, and only under `hook.stop_on_failure`.
fn run_tests_if_asked(workspace: &Workspace, review: &PushReview, console: &mut Console) -> bool {
    let Some(range) = &review.range else {
        return false;
    };
    if workspace.config.hook.tests.is_zero() || review.commit_count == 0 {
        return false;
    }
    let outcome = console.with_children(|job| hook::run_tests(workspace, range, job));
    let report = match outcome.and_then(unless_broken) {
        Ok(report) => report,
        Err(error) => {
            say(&format!(
                "the tests did not run: {}",
                printable(&error.one_line())
            ));
            return false;
        }
    };
    for line in test::text::lines(&report, test::text::Detail::Brief, None) {
        say(&line);
    }
    let has_failures = report.finished.observations.count(Outcome::Fail) > 0;
    let must_stop = has_failures && workspace.config.hook.stop_on_failure;
    if must_stop {
        say(&painted(
            BAD,
            "push stopped by hook.stop_on_failure; `git push --no-verify` goes ahead",
        ));
    }
    must_stop
}

/// A test that failed counts even if another part of the build broke.
fn unless_broken(report: TestRunReport) -> Result<TestRunReport> {
    let has_failures = report.finished.observations.count(Outcome::Fail) > 0;
    match &report.finished.broken {
        Some(error) if !has_failures => Err(error.clone()),
        _ => Ok(report),
    }
}

fn say(line: &str) {
    to_stderr(format_args!("forewarn: {line}"));
}
