//! `eval tests`: loads a history of test runs, and has it replayed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::backend::Backend;
use crate::config::{Torch, read_text};
use crate::domain::{Context, Error, Job, Result};
use crate::reports::manual::read_results;
use crate::reports::table::Table;
use crate::store::{AuditTally, Record};
use crate::test_order::backtest::{self, OrderBacktest, RecordedRun};
use crate::test_order::{ChangeText, OrderSettings, TextVector};
use crate::workspace::{Workspace, test_history};

/// The names that the two tables of a data set may have. Where both exist, the first is read.
const RUNS_FILES: [&str; 2] = ["runs.csv.gz", "runs.csv"];
const CHANGES_FILES: [&str; 2] = ["changes.csv.gz", "changes.csv"];

/// A history of test runs, and what came of replaying it.
pub struct ReplayedHistory {
    pub runs: Vec<RecordedRun>,
    pub backtest: OrderBacktest,
    /// How `--affected` held up against the repository's full runs. A data set has none of this.
    pub audits: Option<AuditTally>,
}

/// Replays the data set in a folder, or else the record of the current repository.
pub fn replay(
    data_set: Option<&Path>,
    settings: OrderSettings,
    torch: &Torch,
    job: &Job,
) -> Result<ReplayedHistory> {
    let mut audits = None;
    let runs = match data_set {
        Some(folder) => read_data_set(folder)?,
        None => {
            let workspace = Workspace::open(Path::new("."))?;
            if let Some(record) = Record::open_if_present(&workspace.state_dir)? {
                audits = Some(record.audit_tally()?);
            }
            test_history::recorded_runs(&workspace, job)?
        }
    };
    if runs.is_empty() {
        return Err(Error::input("no test run is on record")
            .hint("run `forewarn test` or `forewarn import`, or name a data set"));
    }
    let backtest = backtest::replay(&runs, settings, &mut Backend::new(torch, None, job), job)?;
    Ok(ReplayedHistory {
        runs,
        backtest,
        audits,
    })
}

/// Every path that a data set in this folder could be read from.
pub fn data_set_paths(folder: &Path) -> Vec<PathBuf> {
    let names = RUNS_FILES.iter().chain(&CHANGES_FILES);
    names.map(|name| folder.join(name)).collect()
}

/// Reads the table of runs and, if it is there, the table of changes.
fn read_data_set(folder: &Path) -> Result<Vec<RecordedRun>> {
    let Some(runs_path) = first_existing(folder, RUNS_FILES) else {
        let message = format!("{} has no runs.csv.gz or runs.csv", folder.display());
        return Err(Error::input(message));
    };
    let mut changes_by_run = match first_existing(folder, CHANGES_FILES) {
        Some(changes_path) => read_changes(&changes_path)?,
        None => HashMap::new(),
    };
    let table = read_results(&runs_path)?;
    if let Some(status) = table.unknown_statuses.first() {
        return Err(Error::input(format!(
            "{} has the outcome `{status}`, which is neither pass nor fail",
            runs_path.display()
        )));
    }

    let mut runs = Vec::new();
    for run in table.runs {
        runs.push(RecordedRun {
            change: changes_by_run.remove(&run.name).unwrap_or_default(),
            name: run.name,
            results: run.results,
            code: None,
        });
    }
    Ok(runs)
}

fn first_existing(folder: &Path, names: [&str; 2]) -> Option<PathBuf> {
    let mut paths = names.into_iter().map(|name| folder.join(name));
    paths.find(|path| path.exists())
}

/// The text of each run's change, by the name of the run.
fn read_changes(path: &Path) -> Result<HashMap<String, ChangeText>> {
    let table = Table::read(path, &["run", "message", "files"])?;
    let run = table.required_column("run");
    let message = table.required_column("message");
    let files = table.required_column("files");

    let mut changes_by_run = HashMap::new();
    for row in table.rows() {
        let text = format!("{}\n{}", row.text(&message), row.text(&files));
        changes_by_run.insert(row.text(&run).to_owned(), ChangeText::of(&text));
    }
    Ok(changes_by_run)
}

/// Gives the sentence model's vector for each text in a JSON list, so that the vectors can be
/// compared with those of another implementation.
pub fn embed_texts(path: &Path, torch: &Torch, job: &Job) -> Result<Vec<TextVector>> {
    let texts: Vec<String> = serde_json::from_str(&read_text(path)?)
        .or_input("the texts must be a JSON list of strings")?;
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    Backend::new(torch, None, job).embed(&texts)
}
