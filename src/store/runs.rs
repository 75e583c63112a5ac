//! The record's test runs, with their results, failures and coverage.

use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;

use super::packing::{self, PackedResult};
use super::record::Record;
use super::stored_run::{RunConditions, RunOrigin, StoredRun};
use crate::domain::{
    CommitId, Coverage, Failure, Frame, Observations, Outcome, Result, TestId, TestResult,
};

impl Record {
    /// Stores a run and gives its id. `report_digests` name the files that it was imported from.
    pub fn add_run(
        &self,
        conditions: &RunConditions,
        observations: &Observations,
        report_digests: &[String],
    ) -> Result<i64> {
        self.add_run_replacing(None, conditions, observations, report_digests)
    }

    /// Stores a run like [`Self::add_run`], and deletes the `replaced` one, if that is given. The
    /// replaced run must have outcomes alone, with no failure details, coverage or reports.
    pub fn add_run_replacing(
        &self,
        replaced: Option<i64>,
        conditions: &RunConditions,
        observations: &Observations,
        report_digests: &[String],
    ) -> Result<i64> {
        // Packing is slow, so it is done before the write lock is taken.
        let coverage = packing::pack_coverage(&observations.coverage);
        let footprints = packing::pack_footprints(observations);
        self.in_transaction(|database| {
            let run = insert_run(database, conditions, observations)?;
            insert_results(database, run, &observations.results)?;
            if let Some(blob) = &coverage {
                database.execute("INSERT INTO coverage VALUES (?, ?)", params![run, blob])?;
            }
            if let Some(blob) = &footprints {
                database.execute("INSERT INTO footprints VALUES (?, ?)", params![run, blob])?;
            }
            for digest in report_digests {
                let sql = "INSERT OR IGNORE INTO reports VALUES (?, ?)";
                database.execute(sql, params![digest, run])?;
            }
            if let Some(replaced) = replaced {
                database.execute("DELETE FROM results WHERE run = ?", [replaced])?;
                database.execute("DELETE FROM runs WHERE id = ?", [replaced])?;
            }
            Ok(run)
        })
    }

    /// Every run, newest first.
    pub fn runs(&self) -> Result<Vec<StoredRun>> {
        let sql = "
            SELECT *,
                id IN (SELECT run FROM coverage) AS covered,
                id IN (SELECT run FROM footprints) AS traced
            FROM runs ORDER BY id DESC";
        self.with_database(|database| database.prepare(sql)?.query_map([], read_run)?.collect())
    }

    /// The ids of the runs into which the report with this digest was imported.
    pub fn runs_imported_from(&self, report_digest: &str) -> Result<Vec<i64>> {
        self.with_database(|database| {
            let mut query = database.prepare("SELECT run FROM reports WHERE digest = ?")?;
            query
                .query_map([report_digest], |row| row.get(0))?
                .collect()
        })
    }

    /// The results of a run, in the order in which its tests ran.
    pub fn results(&self, run: i64) -> Result<Vec<TestResult>> {
        let packed = match self.blob("results", run)? {
            Some(blob) => packing::unpack_results(&blob)?,
            None => Vec::new(),
        };
        self.with_database(|database| {
            // Without a transaction, each of the many reads would take a lock of its own.
            let _transaction = database.unchecked_transaction()?;
            let mut results = name_results(database, &packed)?;
            attach_failures(database, run, &mut results)?;
            Ok(results)
        })
    }

    /// The total coverage of a run, which is empty if it has none on record.
    pub fn coverage(&self, run: i64) -> Result<Coverage> {
        match self.blob("coverage", run)? {
            Some(blob) => packing::unpack_coverage(&blob),
            None => Ok(Coverage::new()),
        }
    }

    /// All that is on record of a run: its results, its total coverage and that of each test.
    pub fn observations(&self, run: i64) -> Result<Observations> {
        let footprints = match self.blob("footprints", run)? {
            Some(blob) => packing::unpack_footprints(&blob)?,
            None => Observations::default(),
        };
        Ok(Observations {
            results: self.results(run)?,
            coverage: self.coverage(run)?,
            ..footprints
        })
    }

    /// Deletes these runs with all that is stored of them. Any check may have relied on them, so
    /// none counts as done any more.
    pub fn delete_runs(&self, runs: &[i64]) -> Result<()> {
        let tables = [
            "results",
            "failures",
            "coverage",
            "footprints",
            "usage",
            "reports",
            "run_marks",
        ];
        self.in_transaction(|database| {
            for run in runs {
                for table in tables {
                    database.execute(&format!("DELETE FROM {table} WHERE run = ?"), [run])?;
                }
                database.execute("DELETE FROM runs WHERE id = ?", [run])?;
            }
            database.execute("DELETE FROM checks", [])?;
            Ok(())
        })
    }

    /// Drops the coverage of old runs.
    ///
    /// Per-test coverage, and the totals of uncommitted work, are kept for the newest `keep` runs
    /// of each sort: full runs, partial ones, and probes. Outcomes, and the totals of commits, are
    /// never dropped.
    pub fn prune_coverage(&self, keep: u32) -> Result<()> {
        self.in_transaction(|database| {
            prune_table(database, "footprints", "1", keep)?;
            prune_table(database, "usage", "1", keep)?;
            prune_table(database, "coverage", "dirty OR origin = 'probe'", keep)
        })
    }

    pub(super) fn blob(&self, table: &str, run: i64) -> Result<Option<Vec<u8>>> {
        let sql = format!("SELECT packed FROM {table} WHERE run = ?");
        self.with_database(|database| database.query_row(&sql, [run], |row| row.get(0)).optional())
    }
}

/// Adds the row in `runs`, and gives its id.
fn insert_run(
    database: &Connection,
    conditions: &RunConditions,
    observations: &Observations,
) -> rusqlite::Result<i64> {
    let origin: &str = conditions.origin.into();
    database.execute(
        "INSERT INTO runs
            (origin, tree, commit_id, dirty, whole, recipe, arguments, recorded_at, tests, failed)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            origin,
            conditions.tree.to_string(),
            conditions.commit.map(|commit| commit.to_string()),
            conditions.has_uncommitted_work,
            conditions.is_full_run,
            conditions.environment_hash.cast_signed(),
            serde_json::json!(conditions.arguments).to_string(),
            conditions.recorded_at,
            observations.results.len() as u32,
            observations.count(Outcome::Fail) as u32,
        ],
    )?;
    Ok(database.last_insert_rowid())
}

fn insert_results(database: &Connection, run: i64, results: &[TestResult]) -> rusqlite::Result<()> {
    let test_rows = rows_of_tests(database, results)?;
    let mut insert_failure = database.prepare("INSERT INTO failures VALUES (?, ?, ?, ?, ?)")?;
    let mut packed = Vec::with_capacity(results.len());
    for (position, result) in results.iter().enumerate() {
        packed.push(PackedResult::new(test_rows[position], result));
        if let Some(failure) = &result.failure {
            insert_failure.execute(params![
                run,
                position as u32,
                failure.message,
                failure.trace,
                frames_to_json(&failure.frames),
            ])?;
        }
    }
    let blob = packing::pack_results(&packed);
    database.execute("INSERT INTO results VALUES (?, ?)", params![run, blob])?;
    Ok(())
}

/// The row in `tests` of each result's test, which is added if it is new.
fn rows_of_tests(database: &Connection, results: &[TestResult]) -> rusqlite::Result<Vec<i64>> {
    let mut find = database.prepare("SELECT id FROM tests WHERE name = ?")?;
    let mut insert = database.prepare("INSERT OR IGNORE INTO tests (name) VALUES (?)")?;
    let mut rows = Vec::with_capacity(results.len());
    // A new test mostly follows a new one, and inserting it with no search saves half the queries.
    let mut was_new = false;
    for result in results {
        let name = [&result.id.0];
        if was_new && insert.execute(name)? == 1 {
            rows.push(database.last_insert_rowid());
            continue;
        }
        let known_row = find.query_row(name, |row| row.get(0)).optional()?;
        was_new = known_row.is_none();
        rows.push(match known_row {
            Some(row) => row,
            None => insert.insert(name)?,
        });
    }
    Ok(rows)
}

/// Deletes all but the newest `keep` rows of each sort of run, among the runs for which the SQL
/// condition `is_expendable` holds.
fn prune_table(
    database: &Connection,
    table: &str,
    is_expendable: &str,
    keep: u32,
) -> rusqlite::Result<()> {
    let sql = format!(
        "DELETE FROM {table} WHERE run IN (SELECT id FROM (
             SELECT id, row_number() OVER (
                 PARTITION BY origin = 'probe', whole AND arguments = '[]' ORDER BY id DESC
             ) AS age
             FROM runs WHERE id IN (SELECT run FROM {table}) AND ({is_expendable})
         ) WHERE age > ?)"
    );
    database.execute(&sql, [keep])?;
    Ok(())
}

fn read_run(row: &Row) -> rusqlite::Result<StoredRun> {
    Ok(StoredRun {
        id: row.get("id")?,
        conditions: read_conditions(row)?,
        test_count: row.get("tests")?,
        failure_count: row.get("failed")?,
        has_coverage: row.get("covered")?,
        has_footprints: row.get("traced")?,
    })
}

fn read_conditions(row: &Row) -> rusqlite::Result<RunConditions> {
    let origin: String = row.get("origin")?;
    let tree: String = row.get("tree")?;
    let commit: Option<String> = row.get("commit_id")?;
    let environment_hash: i64 = row.get("recipe")?;
    Ok(RunConditions {
        origin: origin.parse().unwrap_or(RunOrigin::Probe),
        // The id of a tree is spelled like that of a commit.
        tree: parse_commit_id(&tree)?.0,
        commit: commit.as_deref().map(parse_commit_id).transpose()?,
        has_uncommitted_work: row.get("dirty")?,
        is_full_run: row.get("whole")?,
        environment_hash: environment_hash.cast_unsigned(),
        arguments: json_column(row, "arguments")?,
        recorded_at: row.get("recorded_at")?,
    })
}

/// Looks up the name of each result's test.
fn name_results(
    database: &Connection,
    packed: &[PackedResult],
) -> rusqlite::Result<Vec<TestResult>> {
    let mut find_name = database.prepare("SELECT name FROM tests WHERE id = ?")?;
    let mut results = Vec::with_capacity(packed.len());
    for result in packed {
        let name = find_name.query_row([result.test_row], |row| row.get(0))?;
        results.push(result.to_result(TestId(name)));
    }
    Ok(results)
}

fn attach_failures(
    database: &Connection,
    run: i64,
    results: &mut [TestResult],
) -> rusqlite::Result<()> {
    let sql = "SELECT position, message, trace, frames FROM failures WHERE run = ?";
    let mut query = database.prepare(sql)?;
    let mut rows = query.query([run])?;
    while let Some(row) = rows.next()? {
        let position: u32 = row.get("position")?;
        let failure = Failure {
            message: row.get("message")?,
            trace: row.get("trace")?,
            frames: read_frames(row)?,
        };
        if let Some(result) = results.get_mut(position as usize) {
            result.failure = Some(Box::new(failure));
        }
    }
    Ok(())
}

/// Frames are stored as a JSON list of `[path, line]`.
fn frames_to_json(frames: &[Frame]) -> String {
    let pairs: Vec<_> = frames
        .iter()
        .map(|frame| (&frame.path, frame.line))
        .collect();
    serde_json::json!(pairs).to_string()
}

fn read_frames(row: &Row) -> rusqlite::Result<Vec<Frame>> {
    let pairs: Vec<(String, u32)> = json_column(row, "frames")?;
    Ok(pairs
        .into_iter()
        .map(|(path, line)| Frame { path, line })
        .collect())
}

fn json_column<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let json: String = row.get(column)?;
    serde_json::from_str(&json).map_err(unreadable_text)
}

fn parse_commit_id(hex: &str) -> rusqlite::Result<CommitId> {
    hex.parse().map_err(unreadable_text)
}

fn unreadable_text(cause: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(cause))
}
