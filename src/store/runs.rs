//! Test runs in the record.

use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::Record;
use super::packing::{self, PackedResult};
use crate::domain::{
    CommitId, Coverage, Failure, Frame, ObjectId, Observations, Outcome, Result, TestId, TestResult,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunOrigin {
    Test,
    Import,
    /// Results from a table, or ticked off by a tester.
    Manual,
    /// Run to answer a question of ours, perhaps with files laid over the tree. It is no part of the tests' history.
    Probe,
}

const ORIGINS: [(RunOrigin, &str); 4] = [
    (RunOrigin::Manual, "manual"),
    (RunOrigin::Test, "test"),
    (RunOrigin::Import, "import"),
    (RunOrigin::Probe, "probe"),
];

/// What was run, on what.
#[derive(Debug, Clone)]
pub struct RunConditions {
    pub origin: RunOrigin,
    pub tree: ObjectId,
    /// The commit that was tested, or that the uncommitted work lay on.
    pub commit: Option<CommitId>,
    pub dirty: bool,
    /// No test was left out.
    pub is_full_run: bool,
    /// Stands for the runner, its arguments and its environment.
    pub environment_hash: u64,
    pub arguments: Vec<String>,
    pub recorded_at: i64,
}

#[derive(Debug, Clone)]
pub struct StoredRun {
    pub id: i64,
    pub conditions: RunConditions,
    pub tests: u32,
    pub failed: u32,
    pub has_coverage: bool,
    pub has_footprints: bool,
}

impl StoredRun {
    /// We ran every test, so a test that it lacks is gone.
    pub fn is_complete(&self) -> bool {
        self.conditions.is_full_run
            && self.conditions.origin == RunOrigin::Test
            && self.conditions.arguments.is_empty()
    }

    pub fn has_automated_results(&self) -> bool {
        self.tests > 0 && matches!(self.conditions.origin, RunOrigin::Test | RunOrigin::Import)
    }
}

impl Record {
    /// `reports` are the digests of the files that it came from.
    pub fn add_run(
        &self,
        setting: &RunConditions,
        seen: &Observations,
        reports: &[String],
    ) -> Result<i64> {
        self.put_run(None, setting, seen, reports)
    }

    /// In place of a run that has outcomes alone, if one is named.
    pub fn put_run(
        &self,
        replaced: Option<i64>,
        setting: &RunConditions,
        seen: &Observations,
        reports: &[String],
    ) -> Result<i64> {
        let coverage = (!seen.coverage.is_empty()).then(|| packing::pack_coverage(&seen.coverage));
        let footprints = (!seen.footprints.is_empty())
            .then(|| packing::pack_footprints(&seen.outside_tests, &seen.footprints));
        self.change(|database| {
            let RunConditions {
                origin,
                tree,
                commit,
                dirty,
                is_full_run: whole,
                environment_hash: recipe,
                arguments,
                recorded_at,
            } = setting;
            database.execute(
                "INSERT INTO runs (origin, tree, commit_id, dirty, whole, recipe, arguments, recorded_at, tests, failed)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    ORIGINS.iter().find(|(known, _)| known == origin).map(|(_, word)| word),
                    tree.to_string(),
                    commit.map(|commit| commit.to_string()),
                    dirty,
                    whole,
                    recipe.cast_signed(),
                    serde_json::json!(arguments).to_string(),
                    recorded_at,
                    seen.results.len() as u32,
                    seen.count(Outcome::Fail) as u32,
                ],
            )?;
            let run = database.last_insert_rowid();
            add_results(database, run, &seen.results)?;
            for (table, packed) in [("coverage", &coverage), ("footprints", &footprints)] {
                if let Some(packed) = packed {
                    database.execute(&format!("INSERT INTO {table} VALUES (?, ?)"), params![run, packed])?;
                }
            }
            for digest in reports {
                database.execute("INSERT OR IGNORE INTO reports VALUES (?, ?)", params![digest, run])?;
            }
            database.execute("DELETE FROM results WHERE run = ?", [replaced])?;
            database.execute("DELETE FROM runs WHERE id = ?", [replaced])?;
            Ok(run)
        })
    }

    /// Newest first.
    pub fn runs(&self) -> Result<Vec<StoredRun>> {
        let sql = "SELECT *, id IN (SELECT run FROM coverage) AS covered, id IN (SELECT run FROM footprints) AS traced
                   FROM runs ORDER BY id DESC";
        self.with(|database| database.prepare(sql)?.query_map([], run_of)?.collect())
    }

    /// The runs that a report with these bytes went into.
    pub fn runs_from(&self, digest: &str) -> Result<Vec<i64>> {
        let sql = "SELECT run FROM reports WHERE digest = ?";
        self.with(|database| {
            database
                .prepare(sql)?
                .query_map([digest], |row| row.get(0))?
                .collect()
        })
    }

    /// In the order run.
    pub fn results(&self, run: i64) -> Result<Vec<TestResult>> {
        let packed: Vec<PackedResult> = self
            .blob("results", run)?
            .map_or(Ok(Vec::new()), |blob| packing::unpack(&blob))?;
        self.with(|database| {
            let _one_lock_for_all_reads = database.unchecked_transaction()?;
            let mut name = database.prepare("SELECT name FROM tests WHERE id = ?")?;
            let named = |packed: PackedResult| {
                Ok(packing::unpack_result(
                    TestId(name.query_row([packed.0], |row| row.get(0))?),
                    packed,
                ))
            };
            let mut results = packed
                .into_iter()
                .map(named)
                .collect::<rusqlite::Result<Vec<_>>>()?;
            let mut query = database
                .prepare("SELECT position, message, trace, frames FROM failures WHERE run = ?")?;
            for row in query.query_map([run], |row| row.try_into())? {
                let (position, message, trace, frames): (u32, String, String, String) = row?;
                let frames: Vec<(String, u32)> =
                    serde_json::from_str(&frames).map_err(unreadable)?;
                let frames = frames
                    .into_iter()
                    .map(|(path, line)| Frame { path, line })
                    .collect();
                if let Some(result) = results.get_mut(position as usize) {
                    result.failure = Some(Box::new(Failure {
                        message,
                        trace,
                        frames,
                    }));
                }
            }
            Ok(results)
        })
    }

    pub fn coverage(&self, run: i64) -> Result<Coverage> {
        self.blob("coverage", run)?
            .map_or(Ok(Coverage::new()), |blob| packing::unpack_coverage(&blob))
    }

    pub fn observations(&self, run: i64) -> Result<Observations> {
        let footprints = self
            .blob("footprints", run)?
            .map(|blob| packing::unpack_footprints(&blob));
        let (ambient, footprints) = footprints.transpose()?.unwrap_or_default();
        Ok(Observations {
            results: self.results(run)?,
            coverage: self.coverage(run)?,
            footprints,
            outside_tests: ambient,
        })
    }

    /// Keeps per-test coverage, and the totals of uncommitted work, for the newest `keep` runs of each sort: whole
    /// runs, partial ones, and probes. Outcomes, and the totals of commits, are never dropped.
    pub fn prune_coverage(&self, keep: u32) -> Result<()> {
        self.change(|database| {
            for (table, expendable) in [("footprints", "1"), ("coverage", "dirty OR origin = 'probe'")] {
                let sql = format!(
                    "DELETE FROM {table} WHERE run IN (SELECT id FROM (
                         SELECT id, row_number() OVER (PARTITION BY origin = 'probe', whole AND arguments = '[]' ORDER BY id DESC) AS age
                         FROM runs WHERE id IN (SELECT run FROM {table}) AND ({expendable})
                     ) WHERE age > ?)"
                );
                database.execute(&sql, [keep])?;
            }
            Ok(())
        })
    }

    fn blob(&self, table: &str, run: i64) -> Result<Option<Vec<u8>>> {
        let sql = format!("SELECT packed FROM {table} WHERE run = ?");
        self.with(|database| database.query_row(&sql, [run], |row| row.get(0)).optional())
    }
}

fn add_results(database: &Connection, run: i64, results: &[TestResult]) -> rusqlite::Result<()> {
    let mut find = database.prepare("SELECT id FROM tests WHERE name = ?")?;
    let mut name = database.prepare("INSERT INTO tests (name) VALUES (?)")?;
    let mut fail = database.prepare("INSERT INTO failures VALUES (?, ?, ?, ?, ?)")?;
    let mut packed = Vec::with_capacity(results.len());
    for (position, result) in (0u32..).zip(results) {
        let known = find
            .query_row([&result.id.0], |row| row.get(0))
            .optional()?;
        packed.push(packing::pack_result(
            known.map_or_else(|| name.insert([&result.id.0]), Ok)?,
            result,
        ));
        if let Some(failure) = &result.failure {
            let frames: Vec<_> = failure
                .frames
                .iter()
                .map(|frame| (&frame.path, frame.line))
                .collect();
            fail.execute(params![
                run,
                position,
                failure.message,
                failure.trace,
                serde_json::json!(frames).to_string()
            ])?;
        }
    }
    database
        .execute(
            "INSERT INTO results VALUES (?, ?)",
            params![run, packing::pack(&packed)],
        )
        .map(drop)
}

fn run_of(row: &Row) -> rusqlite::Result<StoredRun> {
    let origin: String = row.get("origin")?;
    let setting = RunConditions {
        origin: ORIGINS
            .iter()
            .find(|(_, word)| *word == origin)
            .map_or(RunOrigin::Probe, |(origin, _)| *origin),
        tree: row
            .get::<_, String>("tree")?
            .parse::<CommitId>()
            .map_err(unreadable)?
            .0,
        commit: row
            .get::<_, Option<String>>("commit_id")?
            .map(|id| id.parse())
            .transpose()
            .map_err(unreadable)?,
        dirty: row.get("dirty")?,
        is_full_run: row.get("whole")?,
        environment_hash: row.get::<_, i64>("recipe")?.cast_unsigned(),
        arguments: serde_json::from_str(&row.get::<_, String>("arguments")?).map_err(unreadable)?,
        recorded_at: row.get("recorded_at")?,
    };
    let (has_coverage, has_footprints) = (row.get("covered")?, row.get("traced")?);
    Ok(StoredRun {
        id: row.get("id")?,
        conditions: setting,
        tests: row.get("tests")?,
        failed: row.get("failed")?,
        has_coverage,
        has_footprints,
    })
}

fn unreadable(cause: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(cause))
}
