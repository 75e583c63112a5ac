//! pytest, with our plugin beside it.

mod layout;
mod measurement;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use measurement::Measurement;

use super::FinishedRun;
use super::events::Events;
use super::session::{ProcessEnd, Session};
use super::tally::Tally;
use crate::domain::text::pluralize;
use crate::domain::{Context, Error, Outcome, Result};
use crate::process;

const PLUGIN: [(&str, &str); 4] = [
    (
        "forewarn_plan.py",
        include_str!("../../languages/python/plugin/forewarn_plan.py"),
    ),
    (
        "forewarn_pytest.py",
        include_str!("../../languages/python/plugin/forewarn_pytest.py"),
    ),
    (
        "forewarn_tracing.py",
        include_str!("../../languages/python/plugin/forewarn_tracing.py"),
    ),
    (
        "forewarn_imports.py",
        include_str!("../../languages/python/plugin/forewarn_imports.py"),
    ),
];
const NO_TESTS: i32 = 5;

pub fn run(session: &Session) -> Result<FinishedRun> {
    let request = session.request;
    let Some(mut command) = pytest(session)? else {
        return Ok(FinishedRun::default());
    };
    let (mut events, mut tally) = (Events::create(&session.file("events"))?, Tally::default());
    let mut measurement = Measurement::new(request.sources);
    let end = session.listen(&mut command, &mut events, &mut tally, &mut |event| {
        measurement.take(event)
    })?;
    if end.code() == Some(1)
        && tally.planned.is_none()
        && session.output().contains(": No module named pytest")
    {
        return Err(missing(&session.runner.program, "pytest"));
    }

    let uncollectable = tally.uncollectable.clone();
    // Python prints a stack from the inside out, and a trace from the outside in.
    let stack = fs::read_to_string(session.file("stacks"))
        .unwrap_or_default()
        .lines()
        .rev()
        .collect::<Vec<_>>()
        .join("\n");
    let mut finished = tally.close(&end, &stack.replace(" in ", ", in "), request.sources);
    if request.coverage && !finished.observations.results.is_empty() {
        measurement.finish(
            request.only.is_none() && !request.plan.selects(),
            &mut finished.observations,
        );
    }
    let seen = &finished.observations;
    let explained = matches!(end, ProcessEnd::OutOfTime)
        || matches!(end.code(), Some(0 | NO_TESTS))
        || seen.count(Outcome::Fail) > 0;
    if !uncollectable.is_empty() {
        let broken = seen
            .results
            .iter()
            .filter(|result| uncollectable.contains(&result.id));
        let causes = broken.filter_map(|result| {
            Some(format!(
                "{}: {}",
                result.id,
                result.failure.as_ref()?.message
            ))
        });
        let headline = format!(
            "the build is broken: {} cannot be loaded",
            pluralize(uncollectable.len(), "test file")
        );
        let message = [headline]
            .into_iter()
            .chain(causes.take(5))
            .collect::<Vec<_>>()
            .join("\n");
        finished.broken = Some(session.pointing_to_log(Error::environment(message)));
    } else if !explained {
        finished.broken = Some(session.failure("the build is broken: pytest", &end));
    }
    Ok(finished)
}

/// `None` if this tree has none of the tests asked for.
fn pytest(session: &Session) -> Result<Option<Command>> {
    let (runner, request) = (session.runner, session.request);
    let plugin = session.file("plugin");
    fs::create_dir(&plugin)?;
    PLUGIN
        .iter()
        .try_for_each(|(name, source)| fs::write(plugin.join(name), source))?;
    let plan = serde_json::json!({
        "root": request.root.to_string_lossy(),
        "origin": runner.origin.to_string_lossy(),
        "events": session.file("events").to_string_lossy(),
        "stacks": session.file("stacks").to_string_lossy(),
        "coverage": request.coverage,
        "only": request.only,
    "plan": request.plan,
    "neighbours": request.neighbours.is_some(),
        "packages": layout::packages(request.sources).iter().map(|(_, name)| name).collect::<Vec<_>>(),
    });
    fs::write(session.file("plan"), plan.to_string())?;
    fs::write(session.file("stacks"), "")?;

    let path = [session.python_path(), vec![plugin]].concat();
    let mut command = session.command(&runner.program);
    command.env(
        "PYTHONPATH",
        std::env::join_paths(path).or_environment("cannot set PYTHONPATH")?,
    );
    command
        .env("FOREWARN_PLAN", session.file("plan"))
        .env("PYTHONUNBUFFERED", "1");
    if !request.ignores_bytecode {
        command.env("PYTHONDONTWRITEBYTECODE", "1");
    }
    command
        .args([
            "-m",
            "pytest",
            "-p",
            "forewarn_pytest",
            "--continue-on-collection-errors",
        ])
        .args(session.arguments());
    if let Some(only) = request.only {
        let files: BTreeSet<_> = only
            .iter()
            .chain(request.neighbours.unwrap_or_default())
            .map(|id| id.suite())
            .filter(|file| request.sources.has(file))
            .collect();
        if files.is_empty() {
            return Ok(None);
        }
        command
            .arg("--maxfail=0")
            .args(files.into_iter().map(|file| request.root.join(file)));
    }
    Ok(Some(command))
}

impl Session<'_> {
    /// Where Python finds the checkout's own code.
    pub fn python_path(&self) -> Vec<PathBuf> {
        let Self {
            runner, request, ..
        } = self;
        let roots = runner
            .settings
            .python_path
            .clone()
            .unwrap_or_else(|| layout::source_roots(request.sources, &runner.directory));
        let theirs = std::env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        // A relative entry means a place in the checkout that runs.
        let theirs = theirs
            .iter()
            .flat_map(std::env::split_paths)
            .map(|entry| self.directory().join(entry));
        roots
            .iter()
            .map(|root| request.root.join(root))
            .chain(theirs)
            .collect()
    }
}

/// Asked from outside the repository, whose files could stand in for any module.
pub fn module_version(python: &Path, module: &str) -> Result<String> {
    let script = format!("import {module}; print({module}.__version__)");
    let output = process::command(python)
        .current_dir("/")
        .env_remove("PYTHONPATH")
        .args(["-c", &script])
        .output()?;
    if !output.status.success() {
        return Err(missing(python, module));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn missing(python: &Path, module: &str) -> Error {
    let python = python.display().to_string();
    let quoted = shlex::try_quote(&python).unwrap_or_default();
    Error::environment(format!("{module} is not installed for {python}"))
        .hint(format!("run `{quoted} -m pip install {module}`, or set FOREWARN_PYTHON to the project's interpreter"))
}
