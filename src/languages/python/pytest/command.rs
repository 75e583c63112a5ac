//! Writes our plugin and its plan into the session's folder, and builds pytest's command line.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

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
    plugin_file!("forewarn_builders.py"),
    plugin_file!("forewarn_bytecode.py"),
    plugin_file!("forewarn_callbacks.py"),
    plugin_file!("forewarn_callers.py"),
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
    plugin_file!("forewarn_processes.py"),
    plugin_file!("forewarn_pytest.py"),
    plugin_file!("forewarn_recording.py"),
    plugin_file!("forewarn_results.py"),
    plugin_file!("forewarn_scopes.py"),
    plugin_file!("forewarn_state.py"),
    plugin_file!("forewarn_summary.py"),
    plugin_file!("forewarn_ties.py"),
    plugin_file!("forewarn_trace_functions.py"),
    plugin_file!("forewarn_trace_slot.py"),
    plugin_file!("forewarn_tracebacks.py"),
    plugin_file!("forewarn_tracing.py"),
    plugin_file!("forewarn_usage.py"),
    plugin_file!("forewarn_variables.py"),
    plugin_file!("forewarn_work.py"),
];

/// Gives `None` if the checkout has none of the tests that were asked for.
pub fn prepare(session: &Session) -> Result<Option<Command>> {
    let request = session.request;
    let mut import_path = layout::import_path(session);
    import_path.push(unpack("plugin", PLUGIN, session)?);
    let import_path = std::env::join_paths(import_path).or_environment("cannot set PYTHONPATH")?;

    let mut command = session.command(&session.setup.program);
    command.env("PYTHONPATH", import_path);
    command.env("FOREWARN_PLAN", write_plan(session)?);
    command.env("PYTHONUNBUFFERED", "1");
    if !request.may_cache_bytecode {
        command.env("PYTHONDONTWRITEBYTECODE", "1");
    }
    command.args([
        "-m",
        "pytest",
        "-p",
        "forewarn_pytest",
        "--continue-on-collection-errors",
    ]);
    command.args(session.arguments());
    if let Some(only) = request.only {
        let files = test_files(only, request);
        if files.is_empty() {
            return Ok(None);
        }
        // Each test that was asked for must run, even if the project stops at the first failure.
        command.arg("--maxfail=0");
        command.args(files.into_iter().map(|file| request.root.join(file)));
    }
    Ok(Some(command))
}

/// The files of the chosen tests and of their neighbours, as far as the checkout has them.
fn test_files<'a>(only: &'a [TestId], request: &'a RunRequest) -> BTreeSet<&'a str> {
    only.iter()
        .chain(request.neighbours.unwrap_or_default())
        .map(TestId::suite)
        .filter(|file| request.sources.has(file))
        .collect()
}

/// Writes the file that tells the plugin what to do, and gives its path.
fn write_plan(session: &Session) -> Result<PathBuf> {
    let request = session.request;
    let packages: Vec<_> = layout::top_packages(session)
        .iter()
        .map(|package| package.name)
        .collect();
    let plan = serde_json::json!({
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
