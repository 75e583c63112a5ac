//! The tests' history, kept up with the record.

use serde::{Deserialize, Serialize};

use crate::domain::{Job, Result};
use crate::store::{Record, RunOrigin, StoredRun, derived, digest};
use crate::test_order::backtest::RecordedRun;
use crate::test_order::{Change, Code, History};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

const FILE: &str = "cache.tests";
/// Raise it when what is learned from a run changes.
const VERSION: u64 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Learned {
    pub history: History,
    /// The latest run of all the tests, counted from one among those learned from.
    pub last_complete: u32,
    /// Stands for the runs learned from, so that a record that was replaced is noticed.
    source: u64,
    last_change: Change,
}

/// Oldest first.
fn relevant(record: &Record) -> Result<Vec<StoredRun>> {
    Ok(record
        .runs()?
        .into_iter()
        .rev()
        .filter(|run| run.conditions.origin != RunOrigin::Probe && run.tests > 0)
        .collect())
}

fn source(runs: &[StoredRun]) -> u64 {
    digest(
        &runs
            .iter()
            .map(|run| (run.id, run.conditions.recorded_at, run.tests, run.failed))
            .collect::<Vec<_>>(),
    )
}

pub fn catch_up(workspace: &Workspace, job: &Job) -> Result<Learned> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Learned::default());
    };
    let (runs, path) = (relevant(&record)?, workspace.state_dir.join(FILE));
    let is_current = |learned: &Learned| {
        runs.get(..learned.history.runs as usize)
            .is_some_and(|runs| source(runs) == learned.source)
    };
    let mut learned = derived::load(&path, VERSION)
        .filter(is_current)
        .unwrap_or_default();
    let known = learned.history.runs as usize;
    let mut outcome = Ok(());
    for index in known..runs.len() {
        job.report("learning from past test runs", index, runs.len());
        outcome = job
            .check_cancelled()
            .and_then(|()| recorded(workspace, &record, &runs, index, &learned.last_change))
            .map(|run| {
                learned.history.add_run(&run.results, &run.change, run.code);
                learned.last_change = run.change;
                learned.last_complete = if runs[index].is_complete() {
                    learned.history.runs
                } else {
                    learned.last_complete
                };
            });
        if outcome.is_err() {
            break;
        }
    }
    if learned.history.runs as usize > known {
        learned.source = source(&runs[..learned.history.runs as usize]);
        derived::save(&path, VERSION, &learned);
    }
    outcome.map(|()| learned)
}

/// For a backtest.
pub fn recorded_runs(workspace: &Workspace, job: &Job) -> Result<Vec<RecordedRun>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Vec::new());
    };
    let (runs, mut found) = (relevant(&record)?, Vec::<RecordedRun>::new());
    for index in 0..runs.len() {
        job.check_cancelled()?;
        let last_change = found
            .last()
            .map(|run| run.change.clone())
            .unwrap_or_default();
        found.push(recorded(workspace, &record, &runs, index, &last_change)?);
    }
    Ok(found)
}

/// A run's change is what happened since the run before it. Runs of the same code share one.
fn recorded(
    workspace: &Workspace,
    record: &Record,
    runs: &[StoredRun],
    index: usize,
    last_change: &Change,
) -> Result<RecordedRun> {
    let (run, before) = (
        &runs[index].conditions,
        index.checked_sub(1).map(|before| &runs[before].conditions),
    );
    let change = match before {
        Some(before) if before.tree == run.tree && before.commit == run.commit => {
            last_change.clone()
        }
        _ => {
            let since = before.map(|before| ChangeRange {
                base: before.commit,
                tip: run.commit,
                old_tree: before.tree,
                new_tree: run.tree,
                objects: workspace.objects(),
            });
            let span = since.or_else(|| ChangeRange::of_commit(workspace, run.commit?).ok());
            // Git may have dropped those commits since.
            span.and_then(|span| super::change_text(workspace, &span).ok())
                .unwrap_or_default()
        }
    };
    // An import says nothing of where it ran, and a manual test can change with no commit at all.
    let code = (run.origin != RunOrigin::Manual).then(|| Code {
        id: digest(&(run.tree, &run.arguments)),
        is_certain: run.origin == RunOrigin::Test,
    });
    Ok(RecordedRun {
        name: runs[index].id.to_string(),
        results: record.results(runs[index].id)?,
        change,
        code,
    })
}
