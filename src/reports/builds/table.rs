//! Reads builds from the rows of a table.

use std::path::Path;

use super::history::{BuildsInFile, ResolveCommit};
use super::status::BuildStatus;
use crate::domain::{Build, BuildOutcome, BuiltChange, CommitId, Result};
use crate::reports::manual::TEST_ID;
use crate::reports::table::{Column, ColumnName, DateOrder, Row, Table};

const BUILD_ID: ColumnName = ColumnName::new(
    "build",
    &[
        "build",
        "build id",
        "build number",
        "build no",
        "pipeline",
        "pipeline id",
    ],
);
const START_TIME: ColumnName = ColumnName::new(
    "time",
    &[
        "time",
        "started",
        "started at",
        "start",
        "start time",
        "date",
        "created at",
    ],
);
const SECONDS: ColumnName = ColumnName::new(
    "seconds",
    &["seconds", "duration", "duration seconds", "duration s"],
);
const RESULT: ColumnName = ColumnName::new(
    "result",
    &["result", "status", "outcome", "conclusion", "state"],
);
const COMMIT: ColumnName = ColumnName::new("commit", &["commit", "commit id", "sha", "head sha"]);
const IS_PULL_REQUEST: &str = "is_pull_request";

/// A larger size of a change is cut to this, so that sums of sizes stay finite as `f32`.
const MAX_SIZE: f64 = 1e12;

/// Returns `None` if the table holds something other than builds.
pub(super) fn read_if_builds(path: &Path, resolve: &ResolveCommit) -> Result<Option<BuildsInFile>> {
    if !holds_builds(path)? {
        return Ok(None);
    }
    Ok(Some(read(path, resolve)?))
}

fn holds_builds(path: &Path) -> Result<bool> {
    let Some(table) = Table::read_if_it_has(path, &[BUILD_ID])? else {
        return Ok(false);
    };
    // A tester's sheet may name the build too, but it also has a column for the test.
    Ok(table.column(TEST_ID).is_none() || table.column(IS_PULL_REQUEST).is_some())
}

pub(super) fn read(path: &Path, resolve: &ResolveCommit) -> Result<BuildsInFile> {
    let table = Table::read(path, &[BUILD_ID, START_TIME, SECONDS, RESULT])?;
    let columns = BuildColumns::of(&table)?;
    let mut history = BuildsInFile::default();
    for row in table.rows() {
        match columns.outcome_of(row)? {
            Some(outcome) => history
                .builds
                .push(columns.build_of(row, outcome, resolve)?),
            None => history.left_out += 1,
        }
    }
    Ok(history)
}

struct BuildColumns {
    id: Column,
    start_time: Column,
    date_order: Option<DateOrder>,
    seconds: Column,
    result: Column,
    commit: Option<Column>,
    branch: Option<Column>,
    is_main: Option<Column>,
    is_pull_request: Option<Column>,
    change: ChangeColumns,
}

impl BuildColumns {
    fn of(table: &Table) -> Result<Self> {
        let start_time = table.required_column(START_TIME);
        Ok(Self {
            id: table.required_column(BUILD_ID),
            date_order: table.date_order(&start_time)?,
            start_time,
            seconds: table.required_column(SECONDS),
            result: table.required_column(RESULT),
            commit: table.column(COMMIT),
            branch: table.column("branch"),
            is_main: table.column("branch_is_main"),
            is_pull_request: table.column(IS_PULL_REQUEST),
            change: ChangeColumns::of(table),
        })
    }

    /// Returns `None` for a build that has not ended. One that passed or failed and has no duration
    /// is taken to be still running.
    fn outcome_of(&self, row: Row) -> Result<Option<BuildOutcome>> {
        let word = row.text(&self.result);
        match BuildStatus::parse(word) {
            BuildStatus::Ended(BuildOutcome::Passed | BuildOutcome::Failed)
                if row.is_blank(&self.seconds) =>
            {
                Ok(None)
            }
            BuildStatus::Ended(outcome) => Ok(Some(outcome)),
            BuildStatus::Unfinished => Ok(None),
            BuildStatus::Unknown => Err(row.error(format!(
                "the result `{word}` is not passed, failed, errored or cancelled"
            ))),
        }
    }

    fn build_of(&self, row: Row, outcome: BuildOutcome, resolve: &ResolveCommit) -> Result<Build> {
        self.check_ids(row)?;
        let change = self.change.change_of(row)?;
        let branch = row
            .filled(&self.branch)
            .map(|column| row.unescaped_text(column));
        Ok(Build {
            source: "table".into(),
            id: row.unescaped_text(&self.id).into(),
            attempt: 1,
            workflow: String::new(),
            commit: self.commit_of(row, resolve),
            branch: branch.unwrap_or_default().into(),
            is_main: optional_flag(row, &self.is_main)?,
            is_pull_request: optional_flag(row, &self.is_pull_request)?.unwrap_or(false),
            started_at: row.time_in_any_spelling(&self.start_time, self.date_order)?,
            seconds: self.seconds_of(row)?,
            outcome,
            change,
        })
    }

    fn check_ids(&self, row: Row) -> Result<()> {
        if row.text(&self.id).is_empty() {
            return Err(row.error("this build has no id"));
        }
        for column in [&self.id].into_iter().chain(&self.commit) {
            let id = row.text(column);
            if is_in_scientific_notation(id) {
                return Err(row
                    .error(format!("a spreadsheet has rounded an id to `{id}`"))
                    .hint("export it again, with that column as text"));
            }
        }
        Ok(())
    }

    fn commit_of(&self, row: Row, resolve: &ResolveCommit) -> Option<CommitId> {
        let id = row.text(row.filled(&self.commit)?).to_lowercase();
        id.parse().ok().or_else(|| resolve(&id))
    }

    fn seconds_of(&self, row: Row) -> Result<f64> {
        if row.is_blank(&self.seconds) {
            return Ok(0.0);
        }
        row.seconds(&self.seconds)
    }
}

/// The columns that give the size of the change that was built.
struct ChangeColumns {
    commits: Option<Column>,
    code_lines: Option<Column>,
    test_lines: Option<Column>,
    files_added: Option<Column>,
    files_deleted: Option<Column>,
    files_modified: Option<Column>,
}

impl ChangeColumns {
    fn of(table: &Table) -> Self {
        Self {
            commits: table.column("commits"),
            code_lines: table.column("src_churn"),
            test_lines: table.column("test_churn"),
            files_added: table.column("files_added"),
            files_deleted: table.column("files_deleted"),
            files_modified: table.column("files_modified"),
        }
    }

    /// Returns `None` unless the row gives the lines of code. A bad size is an error even then.
    fn change_of(&self, row: Row) -> Result<Option<BuiltChange>> {
        let change = BuiltChange {
            commits: size_or_zero(row, &self.commits)?,
            code_lines: size_or_zero(row, &self.code_lines)?,
            other_lines: size_or_zero(row, &self.test_lines)?,
            files: size_or_zero(row, &self.files_added)?
                + size_or_zero(row, &self.files_deleted)?
                + size_or_zero(row, &self.files_modified)?,
            risk: None,
        };
        if row.filled(&self.code_lines).is_none() {
            return Ok(None);
        }
        Ok(Some(change))
    }
}

fn size_or_zero(row: Row, column: &Option<Column>) -> Result<f32> {
    match row.filled(column) {
        Some(column) => Ok(row.amount(column)?.min(MAX_SIZE) as f32),
        None => Ok(0.0),
    }
}

fn optional_flag(row: Row, column: &Option<Column>) -> Result<Option<bool>> {
    row.filled(column)
        .map(|column| row.flag(column))
        .transpose()
}

/// Whether the text ends like `1.23457E+11`.
fn is_in_scientific_notation(text: &str) -> bool {
    text.to_uppercase()
        .split_once("E+")
        .is_some_and(|(_, exponent)| exponent.parse::<u8>().is_ok())
}
