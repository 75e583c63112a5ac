//! The record's CI builds.

use rusqlite::{Connection, Row, Statement, params};

use super::record::Record;
use crate::domain::{Build, BuildOutcome, Result};

/// People correct their tables, so a build from a table replaces the one on record.
const INSERT_BUILD: &str = "
    INSERT INTO builds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET (commit_id, branch, is_main, is_pull_request, started_at, seconds, change)
        = (?6, ?7, ?8, ?9, ?10, ?11, ?12)
    WHERE source = 'table'";

impl Record {
    /// Stores the builds, and gives how many of them were not on record yet.
    pub fn add_builds(&self, builds: &[Build]) -> Result<usize> {
        self.in_transaction(|database| {
            let count_before = count_builds(database)?;
            let mut insert = database.prepare(INSERT_BUILD)?;
            for build in builds {
                insert_build(&mut insert, build)?;
            }
            Ok((count_builds(database)? - count_before) as usize)
        })
    }

    /// The newest `limit` builds, in the order in which they started.
    pub fn builds(&self, limit: u32) -> Result<Vec<Build>> {
        let sql = "SELECT * FROM builds ORDER BY started_at DESC, rowid DESC LIMIT ?";
        let mut builds: Vec<Build> = self.with_database(|database| {
            let mut query = database.prepare(sql)?;
            query.query_map([limit], read_build)?.collect()
        })?;
        builds.reverse();
        Ok(builds)
    }
}

fn count_builds(database: &Connection) -> rusqlite::Result<u32> {
    database.query_row("SELECT count(*) FROM builds", [], |row| row.get(0))
}

fn insert_build(insert: &mut Statement, build: &Build) -> rusqlite::Result<()> {
    let commit = build.commit.map(|commit| commit.to_string());
    let change = build
        .change
        .map(|change| serde_json::to_string(&change).expect("plain values serialize"));
    insert.execute(params![
        build.source,
        build.id,
        build.attempt,
        build.outcome.into_str(),
        build.workflow,
        commit,
        build.branch,
        build.is_main,
        build.is_pull_request,
        build.started_at,
        build.seconds,
        change,
    ])?;
    Ok(())
}

fn read_build(row: &Row) -> rusqlite::Result<Build> {
    let outcome: String = row.get("ending")?;
    let commit: Option<String> = row.get("commit_id")?;
    let change: Option<String> = row.get("change")?;
    Ok(Build {
        source: row.get("source")?,
        id: row.get("id")?,
        attempt: row.get("attempt")?,
        workflow: row.get("workflow")?,
        commit: commit.and_then(|commit| commit.parse().ok()),
        branch: row.get("branch")?,
        is_main: row.get("is_main")?,
        is_pull_request: row.get("is_pull_request")?,
        started_at: row.get("started_at")?,
        seconds: row.get("seconds")?,
        outcome: parse_outcome(&outcome),
        change: change.and_then(|change| serde_json::from_str(&change).ok()),
    })
}

fn parse_outcome(stored: &str) -> BuildOutcome {
    BuildOutcome::ALL
        .into_iter()
        .find(|outcome| outcome.into_str() == stored)
        .unwrap_or(BuildOutcome::Errored)
}
