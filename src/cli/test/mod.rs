//! Runs `test`, and gives its exit status.

mod json;
pub mod text;
mod watch;

use super::console::{Console, FAINT, painted, to_stderr, warn};
use super::{args, status};
use crate::domain::text::printable;
use crate::domain::{Error, Result, TestId};
use crate::language::runner::RunOptions;
use crate::languages::test_is_named;
use crate::ops::order::{SelectionRules, named};
use crate::ops::test::{TestRequest, TestRunReport};
use crate::ops::{self, Workspace};
use json::RunJson;
use text::Detail;

/// Gives the exit status.
pub fn run(mut workspace: Workspace, arguments: args::Test, console: &mut Console) -> Result<u8> {
    arguments.running.apply(&mut workspace);
    let request = TestRequest {
        only: chosen_tests(&mut workspace, &arguments)?,
        revision: arguments.commit,
        since: arguments.since,
        arguments: arguments.running.arguments,
        options: RunOptions {
            keyword: arguments.keyword,
            stops_at_first_failure: arguments.exit_first,
            shows_output: arguments.show_output,
            debugs_failures: arguments.pdb,
            needs_no_traces: false,
        },
        may_use_stored_results: arguments.cached,
        selection_rules: SelectionRules {
            affected_only: arguments.affected,
            budget: arguments.budget,
            shard: arguments.shard,
        },
        settings: arguments.ordering.settings(),
        keeps_runner_order: arguments.no_order,
        follows_integration_order: arguments.order == args::RunOrder::Integration,
        ..TestRequest::default()
    };
    if arguments.watch {
        return watch::run(&workspace, &request, console);
    }
    let report = console.with_children(|job| ops::test::run(&workspace, &request, job))?;
    let finished = &report.finished;
    for note in finished.notes.iter().chain(&finished.disagreements) {
        warn(note);
    }
    if !finished.observations.results.is_empty() || finished.broken.is_none() {
        let lines = || text::lines(&report, Detail::Whole, None);
        console.result(&RunJson::from(&report), lines)?;
    }
    // The text says this among its lines. With JSON, whoever reads the log should see it too.
    if console.format == args::Format::Json
        && let Some(line) = text::over_budget_line(&report)
    {
        warn(&line);
    }
    exit_status(&report, &request, !arguments.tests.is_empty())
}

/// Gives `None` for all the tests.
fn chosen_tests(workspace: &mut Workspace, arguments: &args::Test) -> Result<Option<Vec<TestId>>> {
    let mut names = Vec::new();
    for typed in &arguments.tests {
        names.push(named::name_from_root(workspace, typed)?);
    }
    let mut chosen: Option<Vec<_>> = names.into_iter().collect();
    let current_project = named::narrow_to_current_folder(workspace)?;
    if arguments.tests.is_empty() {
        if let Some(folder) = &current_project {
            say(&format!("running only the tests in {folder}"));
        }
        chosen = current_project.map(|folder| vec![folder]);
    }
    if arguments.last_failed {
        let mut failures = ops::test::last_failures(workspace)?;
        if let Some(names) = &chosen {
            failures.retain(|test| names.iter().any(|name| test_is_named(test, &name.0)));
        }
        if !failures.is_empty() {
            return Ok(Some(failures));
        }
        say("no test failed last time, so all of them run");
    }
    Ok(chosen)
}

fn say(news: &str) {
    to_stderr(painted(FAINT, printable(news)));
}

fn exit_status(report: &TestRunReport, request: &TestRequest, has_typed_names: bool) -> Result<u8> {
    let finished = &report.finished;
    if let Some(error) = &finished.broken {
        return Err(error.clone());
    }
    if !finished.is_green() {
        return Ok(status::FINDING);
    }
    let rules = request.selection_rules;
    let may_run_none = rules.affected_only || rules.budget.is_some() || rules.shard.is_some();
    let results = &finished.observations.results;
    // A misspelt name beside a good one must not pass for a test that succeeded.
    if has_typed_names && !request.may_leave_tests_out() {
        let mut names = request.only.iter().flatten();
        if let Some(name) = names.find(|name| !ops::test::has_result(name, results)) {
            return Err(Error::input(format!("there is no test in `{name}`"))
                .hint("name files or folders, or tests as `forewarn order tests` prints them"));
        }
    }
    let found_no_tests = finished.own_order.as_ref().is_some_and(Vec::is_empty);
    if results.is_empty() && (found_no_tests || !may_run_none) {
        return Err(Error::input("the runner found no tests")
            .hint("check the arguments, or see `forewarn doctor`"));
    }
    Ok(status::DONE)
}
