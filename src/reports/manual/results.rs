//! Reads a table of test results, which may hold many runs.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::test_id::{TEST_ID, is_footer};
use crate::domain::{Outcome, Result, TestId, TestResult, time};
use crate::reports::table::{Column, ColumnName, DateOrder, Row, Table};

const STATUS: ColumnName = ColumnName::new(
    "status",
    &[
        "outcome",
        "result",
        "test result",
        "test status",
        "testrun status",
        "execution status",
        "run status",
        "status",
        "verdict",
        "pass fail",
        "state",
    ],
);
const RUN: ColumnName = ColumnName::new(
    "run",
    &[
        "run id",
        "test run",
        "test execution",
        "execution",
        "cycle",
        "build",
        "version",
        "release",
    ],
);
const DATE: ColumnName = ColumnName::new(
    "time",
    &[
        "date",
        "tested on",
        "executed on",
        "executed at",
        "finished",
        "timestamp",
    ],
);
const COMMIT: ColumnName = ColumnName::new("commit", &["revision", "sha"]);
const SECONDS: ColumnName = ColumnName::new("seconds", &["duration", "elapsed"]);

const PASSED_STATUSES: &[&str] = &[
    "pass",
    "passed",
    "ok",
    "success",
    "successful",
    "succeeded",
    "p",
    "✓",
    "✔",
];
const FAILED_STATUSES: &[&str] = &[
    "fail", "failed", "failure", "ko", "nok", "not ok", "error", "broken", "f", "✗", "✘",
];
const NOT_RUN_STATUSES: &[&str] = &[
    "",
    "blocked",
    "postponed",
    "untested",
    "retest",
    "skip",
    "skipped",
    "todo",
    "to do",
    "executing",
    "aborted",
    "deferred",
    "n/a",
    "na",
    "-",
    "not run",
    "no run",
    "not executed",
    "not tested",
    "not applicable",
    "in progress",
    "wip",
    "pending",
    "cancelled",
    "canceled",
];

/// All that a table of results holds.
pub struct ResultsTable {
    /// The runs, oldest first if each has a date, and otherwise in the file's order.
    pub runs: Vec<ResultRun>,
    /// The statuses that are not understood. Their tests count as skipped.
    pub unknown_statuses: BTreeSet<String>,
}

/// The rows of one run.
pub struct ResultRun {
    pub name: String,
    /// The commit that the run's first row names, as it is written there.
    pub commit: Option<String>,
    pub results: Vec<TestResult>,
    /// The first time that any of its rows gives.
    time: Option<i64>,
}

/// Rows form one run for each value of a run column, or else for each commit, or else for each day.
pub fn read_results(path: &Path) -> Result<ResultsTable> {
    let table = Table::read(path, &[TEST_ID, STATUS])?;
    let columns = ResultColumns::of(&table)?;
    let mut runs: Vec<ResultRun> = Vec::new();
    let mut indexes_by_name: HashMap<String, usize> = HashMap::new();
    let mut unknown_statuses = BTreeSet::new();
    for row in table.rows() {
        let id = row.text(&columns.id);
        if id.is_empty() || is_footer(id) {
            continue;
        }
        let row_run = columns.run_of(row)?;
        let row_time = row_run.time;
        let index = *indexes_by_name
            .entry(row_run.name.clone())
            .or_insert(runs.len());
        if index == runs.len() {
            runs.push(row_run);
        }

        let status = row.text(&columns.status);
        let outcome = outcome_of(status).unwrap_or_else(|| {
            unknown_statuses.insert(status.to_owned());
            Outcome::Skip
        });
        let run = &mut runs[index];
        run.time = run.time.or(row_time);
        run.results.push(columns.result_of(row, outcome)?);
    }
    if runs.iter().all(|run| run.time.is_some()) {
        runs.sort_by_key(|run| run.time);
    }
    Ok(ResultsTable {
        runs,
        unknown_statuses,
    })
}

struct ResultColumns {
    id: Column,
    status: Column,
    run: Option<Column>,
    date: Option<Column>,
    date_order: Option<DateOrder>,
    commit: Option<Column>,
    seconds: Option<Column>,
}

impl ResultColumns {
    fn of(table: &Table) -> Result<Self> {
        let date = table.column(DATE);
        let date_order = match &date {
            Some(column) => table.date_order(column)?,
            None => None,
        };
        Ok(Self {
            id: table.required_column(TEST_ID),
            status: table.required_column(STATUS),
            run: table.column(RUN),
            date,
            date_order,
            commit: table.column(COMMIT),
            seconds: table.column(SECONDS),
        })
    }

    /// The run as this row describes it, with no results yet.
    fn run_of(&self, row: Row) -> Result<ResultRun> {
        let time = match row.filled(&self.date) {
            Some(column) => Some(row.time_in_any_spelling(column, self.date_order)?),
            None => None,
        };
        let commit = row.filled(&self.commit);
        let name = match row.filled(&self.run).or(commit) {
            Some(column) => row.text(column).to_owned(),
            None => time.map(time::date).unwrap_or_default(),
        };
        Ok(ResultRun {
            name,
            commit: commit.map(|column| row.text(column).to_owned()),
            results: Vec::new(),
            time,
        })
    }

    fn result_of(&self, row: Row, outcome: Outcome) -> Result<TestResult> {
        let id = TestId(row.unescaped_text(&self.id).into());
        let seconds = match row.filled(&self.seconds) {
            Some(column) => row.seconds(column)?,
            None => 0.0,
        };
        Ok(TestResult::new(id, outcome, seconds))
    }
}

/// Returns `None` for a status that is not known.
fn outcome_of(status: &str) -> Option<Outcome> {
    let status = status.trim_end_matches(['.', '!']).to_lowercase();
    if PASSED_STATUSES.contains(&status.as_str()) {
        Some(Outcome::Pass)
    } else if FAILED_STATUSES.contains(&status.as_str()) {
        Some(Outcome::Fail)
    } else if NOT_RUN_STATUSES.contains(&status.as_str()) {
        Some(Outcome::Skip)
    } else {
        None
    }
}
