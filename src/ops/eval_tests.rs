//! A recorded history of test runs, for a backtest.

use std::collections::HashMap;
use std::path::Path;

use crate::domain::{Error, Result};
use crate::reports::manual::read_results;
use crate::reports::table::Table;
use crate::test_order::Change;
use crate::test_order::backtest::RecordedRun;

/// From `runs.csv` and, if it is there, `changes.csv`. Either may be gzipped.
pub fn data_set(folder: &Path) -> Result<Vec<RecordedRun>> {
    let file = |name: &str| {
        ["csv.gz", "csv"]
            .map(|ending| folder.join(format!("{name}.{ending}")))
            .into_iter()
            .find(|path| path.exists())
    };
    let runs = file("runs").ok_or_else(|| {
        Error::input(format!(
            "{} has no runs.csv.gz or runs.csv",
            folder.display()
        ))
    })?;
    let mut changes = HashMap::new();
    if let Some(table) = file("changes")
        .map(|path| Table::read(&path, &["run", "message", "files"]))
        .transpose()?
    {
        let [run, message, files] =
            ["run", "message", "files"].map(|name| table.column(name).expect("it is required"));
        changes.extend(table.rows().map(|row| {
            (
                row.text(&run).to_owned(),
                Change::of(&format!("{}\n{}", row.text(&message), row.text(&files))),
            )
        }));
    }
    let read = read_results(&runs)?;
    if let Some(word) = read.unknown_statuses.first() {
        return Err(Error::input(format!(
            "{} has the outcome `{word}`, which is neither pass nor fail",
            runs.display()
        )));
    }
    let run = |run: crate::reports::manual::ResultRun| RecordedRun {
        change: changes.remove(&run.name).unwrap_or_default(),
        name: run.name,
        results: run.results,
        code: None,
    };
    Ok(read.runs.into_iter().map(run).collect())
}
