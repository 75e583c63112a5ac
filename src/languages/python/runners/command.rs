//! Writes our plugin and its plan into the session's folder, and builds Python's command line.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::server::{SURVEY_FILE, Server};
use crate::domain::{Context, Result, TestId};
use crate::language::runner::{RunRequest, Session};
use crate::languages::python::layout;
use crate::languages::python::own_modules::unpack;

/// In the session's folder, the file to which the plugin appends its events.
pub const EVENTS_FILE: &str = "events";
/// In the session's folder, the file to which a crashed or hung process writes its stack.
pub const STACKS_FILE: &str = "stacks";
/// In the session's folder, the file to which the plugin writes pytest's account of the run.
pub const SUMMARY_FILE: &str = "summary";

/// Pairs the name of one of the plugin's files with its source.
macro_rules! plugin_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../plugin/", $name)))
    };
}

const PLUGIN: &[(&str, &str)] = &[
    plugin_file!("children/sitecustomize.py"),
    plugin_file!("forewarn_builders.py"),
    plugin_file!("forewarn_bytecode.py"),
    plugin_file!("forewarn_callbacks.py"),
    plugin_file!("forewarn_callers.py"),
    plugin_file!("forewarn_child_lines.py"),
    plugin_file!("forewarn_client.py"),
    plugin_file!("forewarn_coverage_settings.py"),
    plugin_file!("forewarn_declared_order.py"),
    plugin_file!("forewarn_events.py"),
    plugin_file!("forewarn_failures.py"),
    plugin_file!("forewarn_files.py"),
    plugin_file!("forewarn_fixtures.py"),
    plugin_file!("forewarn_importlib_bootstrap.py"),
    plugin_file!("forewarn_imports.py"),
    plugin_file!("forewarn_lazy.py"),
    plugin_file!("forewarn_libraries.py"),
    plugin_file!("forewarn_mentions.py"),
    plugin_file!("forewarn_monitoring.py"),
    plugin_file!("forewarn_ordering.py"),
    plugin_file!("forewarn_paths.py"),
    plugin_file!("forewarn_places.py"),
    plugin_file!("forewarn_plan.py"),
    plugin_file!("forewarn_preloading.py"),
    plugin_file!("forewarn_processes.py"),
    plugin_file!("forewarn_pytest.py"),
    plugin_file!("forewarn_recording.py"),
    plugin_file!("forewarn_results.py"),
    plugin_file!("forewarn_scopes.py"),
    plugin_file!("forewarn_server.py"),
    plugin_file!("forewarn_start.py"),
    plugin_file!("forewarn_state.py"),
    plugin_file!("forewarn_summary.py"),
    plugin_file!("forewarn_survey.py"),
    plugin_file!("forewarn_ties.py"),
    plugin_file!("forewarn_trace_functions.py"),
    plugin_file!("forewarn_trace_slot.py"),
    plugin_file!("forewarn_tracebacks.py"),
    plugin_file!("forewarn_tracing.py"),
    plugin_file!("forewarn_unittest.py"),
    plugin_file!("forewarn_unittest_results.py"),
    plugin_file!("forewarn_unittest_suite.py"),
    plugin_file!("forewarn_usage.py"),
    plugin_file!("forewarn_variables.py"),
    plugin_file!("forewarn_watching.py"),
    plugin_file!("forewarn_work.py"),
];

/// Python with our plugin, and the server that it may be forked from.
pub struct PythonCommand {
    pub command: Command,
    pub server: Option<Server>,
}

pub fn prepare(
    session: &Session,
    arguments: &[String],
    may_use_server: bool,
) -> Result<PythonCommand> {
    let plugin_folder = unpack("plugin", PLUGIN, session)?;
    let mut server = None;
    if may_use_server && session.may_run_warm() {
        server = Server::of(session, &plugin_folder);
    }
    let mut import_path = layout::import_path(session);
    import_path.push(plugin_folder);
    let import_path = std::env::join_paths(import_path).or_environment("cannot set PYTHONPATH")?;

    let mut command = session.command(&session.setup.program);
    command.env("PYTHONPATH", import_path);
    command.env("FOREWARN_PLAN", write_plan(session, server.is_some())?);
    command.env("PYTHONUNBUFFERED", "1");
    if !session.request.may_cache_bytecode {
        command.env("PYTHONDONTWRITEBYTECODE", "1");
    }
    command.args(server.iter().flat_map(Server::client_arguments));
    command.args(arguments);
    Ok(PythonCommand { command, server })
}

/// Python's arguments. There are none if the checkout has none of the tests that were asked for.
pub fn pytest_arguments(session: &Session) -> Option<Vec<String>> {
    let request = session.request;
    let options = &request.plan.options;
    let mut arguments: Vec<_> = ["-m", "pytest", "-p", "forewarn_pytest"]
        .map(String::from)
        .into();
    arguments.push("--continue-on-collection-errors".into());
    arguments.extend(session.arguments().cloned());
    if let Some(only) = request.only {
        let places = places_of(only, request);
        if places.is_empty() {
            return None;
        }
        // Each test that was asked for must run, even if the project stops at the first failure.
        arguments.push("--maxfail=0".into());
        let absolute = |place| request.root.join(place).display().to_string();
        arguments.extend(places.into_iter().map(absolute));
    }
    if let Some(expression) = &options.keyword {
        arguments.extend(["-k".into(), expression.clone()]);
    }
    let flags = [
        (options.stops_at_first_failure, "--exitfirst"),
        (options.shows_output, "--capture=no"),
        (options.debugs_failures, "--pdb"),
        (options.needs_no_traces, "--tb=line"),
    ];
    for (is_wanted, flag) in flags {
        if is_wanted {
            arguments.push(flag.into());
        }
    }
    Some(arguments)
}

/// The files and folders of the chosen tests and of their neighbours, as far as the checkout has
/// them. pytest would collect a file twice if its folder were named too.
fn places_of<'a>(only: &'a [TestId], request: &'a RunRequest) -> BTreeSet<&'a str> {
    let is_in_chosen_folder = |test: &TestId| {
        let mut folders = only.iter().filter(|each| each.is_folder() && *each != test);
        folders.any(|folder| test.is_within(&folder.0))
    };
    only.iter()
        .chain(request.neighbours.unwrap_or_default())
        .filter(|test| test.is_folder() || request.sources.has(test.suite()))
        .filter(|test| !is_in_chosen_folder(test))
        .map(TestId::suite)
        .collect()
}

/// Writes the file that tells the plugin what to do, and gives its path.
fn write_plan(session: &Session, has_server: bool) -> Result<PathBuf> {
    let request = session.request;
    let packages: Vec<_> = layout::top_packages(session)
        .iter()
        .map(|package| package.name)
        .collect();
    let mut unloaded_files = BTreeSet::new();
    if request.plan.all_suites_load {
        unloaded_files = request.plan.idle_suites();
    }
    let mut survey = None;
    if has_server {
        survey = Some(session.file(SURVEY_FILE).display().to_string());
    }
    let plan = serde_json::json!({
        "log": session.file("log").to_string_lossy(),
        "survey": survey,
        "unloaded_files": unloaded_files,
        "root": request.root.to_string_lossy(),
        "origin": session.setup.user_checkout.to_string_lossy(),
        "events": session.file(EVENTS_FILE).to_string_lossy(),
        "stacks": session.file(STACKS_FILE).to_string_lossy(),
        "summary": session.file(SUMMARY_FILE).to_string_lossy(),
        "coverage": request.measures_coverage,
        "only": request.only,
        "plan": request.plan,
        "neighbours": request.neighbours.is_some(),
        "packages": packages,
    });
    let path = session.file("plan");
    fs::write(&path, plan.to_string())?;
    fs::write(session.file(STACKS_FILE), "")?;
    Ok(path)
}
