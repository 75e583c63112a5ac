//! Runs `hook pre-push`. Nothing but a gate may stop a push: not our errors, and not a panic.

use std::io::{IsTerminal, Read};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::Path;

use serde::Serialize;

use super::review_text::review_lines;
use crate::cli::args::{Format, PrePush};
use crate::cli::console::{BAD, Console, painted, to_stderr};
use crate::cli::risk::ScoredCommitJson;
use crate::cli::{ci, status, test};
use crate::domain::text::printable;
use crate::domain::{Outcome, Result, TestId};
use crate::ops::Workspace;
use crate::ops::hook::{self, PushReview};
use crate::ops::test::TestRunReport;

#[derive(Serialize)]
struct ReviewJson<'a> {
    build: Option<ci::PredictionJson>,
    commits: Vec<ScoredCommitJson>,
    generating: Vec<String>,
    provisional: bool,
    stopped: bool,
    tests: &'a [TestId],
}

/// Gives the exit status. `entered_directory` is the outcome of following `-C`, whose failure must
/// not stop the push either.
pub fn pre_push(entered_directory: Result<()>, arguments: &PrePush, console: &mut Console) -> u8 {
    panic::set_hook(Box::new(report_panic));
    let must_stop = panic::catch_unwind(AssertUnwindSafe(|| {
        let review = entered_directory.and_then(|()| read_and_review(arguments));
        // A closed pipe must not change the verdict.
        let _ = print_review(&review, console);
        match review {
            Ok(review) => review.stopped_by.is_some() || run_tests_if_asked(&review, console),
            Err(_) => false,
        }
    }));
    match must_stop {
        Ok(true) => arguments.gate_status,
        Ok(false) | Err(_) => status::DONE,
    }
}

fn report_panic(panic: &PanicHookInfo) {
    let line = format!(
        "forewarn: internal error: {}",
        printable(&panic.to_string())
    );
    // If this fails, there is nowhere left to complain.
    let _ = Console::new(Format::Text).lines(&[line]);
}

fn read_and_review(arguments: &PrePush) -> Result<PushReview> {
    let mut input = Vec::new();
    if !std::io::stdin().is_terminal() {
        std::io::stdin().read_to_end(&mut input)?;
    }
    let remote = arguments.remote.first().and_then(|name| name.to_str());
    let workspace = Workspace::open(Path::new("."))?;
    hook::review(&workspace, remote, &String::from_utf8_lossy(&input))
}

fn print_review(review: &Result<PushReview>, console: &mut Console) -> Result<()> {
    let review = match review {
        Ok(review) => review,
        Err(error) => {
            let cause = printable(&error.one_line());
            return console.lines(&[format!("forewarn: this push was not checked: {cause}")]);
        }
    };
    let json = ReviewJson {
        build: review.build.as_ref().map(ci::prediction_json),
        commits: review.scored.iter().map(ScoredCommitJson::from).collect(),
        generating: review.generating.iter().map(ToString::to_string).collect(),
        provisional: review.is_provisional,
        stopped: review.stopped_by.is_some(),
        tests: &review.tests_to_run_first,
    };
    console.result(&json, || {
        review_lines(review)
            .iter()
            .map(|line| format!("forewarn: {line}"))
            .collect()
    })
}

/// Runs the tests if `hook.tests` gives them time, and says whether the push must stop. Only a
/// failing test stops it, and only under `hook.stop_on_failure`.
fn run_tests_if_asked(review: &PushReview, console: &mut Console) -> bool {
    let Some(range) = &review.range else {
        return false;
    };
    let Ok(workspace) = Workspace::open(Path::new(".")) else {
        return false;
    };
    if workspace.config.hook.tests.is_zero() {
        return false;
    }
    let outcome = console.with_children(|job| hook::run_tests(&workspace, range, job));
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
    for line in test::lines(&report) {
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

fn unless_broken(report: TestRunReport) -> Result<TestRunReport> {
    match &report.finished.broken {
        Some(error) => Err(error.clone()),
        None => Ok(report),
    }
}

fn say(line: &str) {
    to_stderr(format_args!("forewarn: {line}"));
}
