//! The runner for any other tool: a configured command, and the reports that it writes.

use std::path::PathBuf;

use super::finished::FinishedRun;
use super::interface::Runner;
use super::report_files::new_report_files;
use super::session::{ProcessEnd, Session};
use super::setup::ProjectPlace;
use super::witnesses::{RunnerVerdict, Witnesses};
use crate::domain::text::extension;
use crate::domain::{Error, Result};
use crate::git::PathPatterns;

/// Where `test.reports` names no files, those with these extensions are tried.
const REPORT_EXTENSIONS: [&str; 3] = ["xml", "info", "lcov"];

/// Runs `test.command` in a shell.
pub struct CommandRunner;

impl Runner for CommandRunner {
    fn name(&self) -> &'static str {
        "command"
    }

    fn title(&self) -> &'static str {
        "the configured command"
    }

    fn description(&self) -> Option<&'static str> {
        Some("The configured `test.command`")
    }

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        if place.settings.command.is_none() {
            return Err(Error::input(
                "the command runner needs test.command in the config",
            ));
        }
        Ok("sh".into())
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        let plan = session.request.plan;
        if plan.share.is_some() {
            return Err(Error::input("a configured command cannot be sharded")
                .hint("split the tests with the command's own options"));
        }
        let end = run_command(session)?;
        let mut finished = FinishedRun {
            cut_short: end.code().is_none(),
            ..FinishedRun::default()
        };
        if plan.selects() {
            let note = "a configured command cannot leave tests out, so all of them ran";
            finished.notes.push(note.into());
        }
        read_reports(session, &mut finished)?;
        let results = &finished.observations.results;
        if !results.is_empty() {
            finished.own_order = Some(results.iter().map(|result| result.id.clone()).collect());
        }
        // The reports are all that is known of the tests, so there is no third account.
        let witnesses = Witnesses {
            runner: verdict_of(session, &end, &finished),
            reported: Vec::new(),
        };
        witnesses.settle(&mut finished, session.request);
        Ok(finished)
    }
}

fn run_command(session: &Session) -> Result<ProcessEnd> {
    let script = session
        .setup
        .settings
        .command
        .as_deref()
        .unwrap_or_default()
        .trim_end();
    let has_arguments = session.arguments().next().is_some();
    let mut shell = if has_arguments {
        session.shell(&format!("{script} \"$@\""))
    } else {
        session.shell(script)
    };
    shell.args(session.arguments());
    session.wait_showing(&mut shell, script)
}

fn read_reports(session: &Session, finished: &mut FinishedRun) -> Result<()> {
    let request = session.request;
    let named_reports: Vec<String> = session
        .setup
        .settings
        .reports
        .iter()
        .map(|pattern| pattern.trim_start_matches("./").to_owned())
        .collect();
    let patterns = PathPatterns::default().with_ignore_patterns(&named_reports);
    let is_guessing = named_reports.is_empty();
    let is_report = |path: &str| {
        if is_guessing {
            REPORT_EXTENSIONS.contains(&extension(path).as_str())
        } else {
            patterns.contains(path)
        }
    };
    for path in new_report_files(session, is_report) {
        match (request.readers.read_report)(&path, request.sources, session.job) {
            Ok(observations) => finished.observations.add(observations),
            // A file that was only guessed to be a report may well be something else.
            Err(_) if is_guessing => session.job.check_cancelled()?,
            Err(error) => finished.notes.push(error.one_line()),
        }
    }
    Ok(())
}

fn verdict_of(session: &Session, end: &ProcessEnd, finished: &FinishedRun) -> RunnerVerdict {
    let failure = || session.failure("the test command", end);
    match end {
        ProcessEnd::OutOfTime => RunnerVerdict::Unknown,
        ProcessEnd::Hung(_) => RunnerVerdict::Broken(failure()),
        ProcessEnd::Exited(status) if !status.success() => RunnerVerdict::Failed(failure()),
        ProcessEnd::Exited(_) if finished.observations.results.is_empty() => {
            let error = Error::environment("the test command wrote no test results");
            let hint = "have it write JUnit XML, and name the files in test.reports";
            RunnerVerdict::Broken(error.hint(hint))
        }
        ProcessEnd::Exited(_) => RunnerVerdict::Passed,
    }
}
