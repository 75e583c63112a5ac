//! Follows one run of Python with our plugin, and judges how it ended.

use std::fs;

use super::command::{self, EVENTS_FILE, PythonCommand, STACKS_FILE};
use super::installation;
use super::measurement::PluginMeasurement;
use super::{summary, threshold};
use crate::domain::text::pluralize;
use crate::domain::{Error, Installation, Result, TestId};
use crate::language::runner::{EventReader, FinishedRun, Session, Tally};
use crate::languages::python::interpreter;

/// How many files that cannot be loaded an error lists.
const UNLOADABLE_FILES_SHOWN: usize = 5;

/// `arguments` are Python's own. They may need the terminal, where the request's options do not.
pub fn run(session: &Session, arguments: &[String], needs_terminal: bool) -> Result<FinishedRun> {
    let request = session.request;
    let options = &request.plan.options;
    let uses_terminal = needs_terminal || options.shows_output || options.debugs_failures;
    let PythonCommand {
        mut command,
        server,
    } = command::prepare(session, arguments, !uses_terminal)?;
    let mut events = EventReader::create(&session.file(EVENTS_FILE))?;
    let mut tally = Tally::default();
    let mut measurement = PluginMeasurement::new(request);
    let mut packages = Installation::new();
    if request.measures_coverage {
        packages = installation::packages(session.setup);
    }
    if uses_terminal {
        session.on_terminal();
    }
    let end = tally.follow(session, &mut command, &mut events, &mut measurement)?;
    let failed_before_collecting = end.code() == Some(1) && tally.planned.is_none();
    if failed_before_collecting && session.output().contains(": No module named pytest") {
        return Err(interpreter::missing_module(
            &session.setup.program,
            &session.setup.user_checkout.join(&session.setup.directory),
            "pytest",
        ));
    }

    let uncollectable = tally.uncollectable.clone();
    let mut finished = tally.close(&end, &dumped_stack(session), request);
    finished.used_terminal = uses_terminal;
    finished.was_warm = server.is_some_and(|server| server.follow_up(session));
    if request.measures_coverage {
        finished.notes.append(&mut measurement.notes);
        finished.usage = measurement.take_usage(packages);
    }
    if request.measures_coverage && !finished.observations.results.is_empty() {
        let ran_all_tests = request.only.is_none() && !request.plan.selects();
        let mut whole_folder = None;
        if ran_all_tests {
            whole_folder = Some(session.setup.directory.as_str());
        }
        measurement.finish(whole_folder, &mut finished.observations);
    }
    if !uncollectable.is_empty() {
        finished.broken = Some(session.pointing_to_log(loading_error(&uncollectable, &finished)));
    }
    let has_unchecked_threshold = summary::settle(session, &end, &mut finished);
    if has_unchecked_threshold && request.measures_coverage && finished.is_green() {
        threshold::apply(session, &mut finished)?;
    }
    Ok(finished)
}

/// The stack that a crashed or hung process left, in the form of a traceback. Python dumps a stack
/// from the inside out and without the comma, and prints a traceback from the outside in.
fn dumped_stack(session: &Session) -> String {
    let dump = fs::read_to_string(session.file(STACKS_FILE)).unwrap_or_default();
    let outermost_first: Vec<_> = dump.lines().rev().collect();
    outermost_first.join("\n").replace(" in ", ", in ")
}

fn loading_error(uncollectable: &[TestId], finished: &FinishedRun) -> Error {
    let mut causes = Vec::new();
    for result in &finished.observations.results {
        if uncollectable.contains(&result.id)
            && let Some(failure) = &result.failure
        {
            causes.push(format!("{}: {}", result.id, failure.message));
        }
    }
    causes.truncate(UNLOADABLE_FILES_SHOWN);
    let files = pluralize(uncollectable.len(), "test file");
    Error::environment(format!(
        "the build is broken: {files} cannot be loaded\n{}",
        causes.join("\n")
    ))
}
