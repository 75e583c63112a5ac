//! The `forget` command, which lists the runs on record or takes one off it.

use serde::Serialize;

use super::args;
use super::console::Console;
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::domain::time::date;
use crate::ops::Workspace;
use crate::ops::forget::{self, StoredRun};

const RUNS_IN_TEXT: usize = 20;

#[derive(Serialize)]
struct RunsJson<'a> {
    runs: Vec<RunJson<'a>>,
}

#[derive(Serialize)]
struct RunJson<'a> {
    arguments: &'a [String],
    commit: Option<String>,
    failed: u32,
    number: i64,
    origin: &'static str,
    tests: u32,
    time: i64,
}

pub fn run(workspace: &Workspace, arguments: &args::Forget, console: &mut Console) -> Result<()> {
    if arguments.list {
        let runs = forget::users_runs(workspace)?;
        return console.result(&json_of(&runs), || {
            runs.iter().take(RUNS_IN_TEXT).map(describe).collect()
        });
    }
    let forgotten = [forget::forget(workspace, arguments.run)?];
    console.result(&json_of(&forgotten), || {
        vec![format!("Forgot {}", describe(&forgotten[0]))]
    })
}

fn json_of(runs: &[StoredRun]) -> RunsJson<'_> {
    let runs = runs.iter().map(|run| RunJson {
        arguments: &run.conditions.arguments,
        commit: run.conditions.commit.map(|commit| commit.to_string()),
        failed: run.failure_count,
        number: run.id,
        origin: run.conditions.origin.into(),
        tests: run.test_count,
        time: run.conditions.recorded_at,
    });
    RunsJson {
        runs: runs.collect(),
    }
}

fn describe(run: &StoredRun) -> String {
    let conditions = &run.conditions;
    let origin: &str = conditions.origin.into();
    let mut text = format!(
        "run {} ({origin}) of {}: {}, {} failed",
        run.id,
        date(conditions.recorded_at),
        pluralize(run.test_count as usize, "test"),
        run.failure_count
    );
    if let Some(commit) = conditions.commit {
        text += &format!(", on {}", commit.short());
    }
    if conditions.has_uncommitted_work {
        text += " with uncommitted work";
    }
    if !conditions.arguments.is_empty() {
        text += &format!(", with {}", printable(&conditions.arguments.join(" ")));
    }
    text
}
