//! The record's CI builds.

use rusqlite::{Row, params};

use super::Record;
use crate::domain::{Build, BuildOutcome, Result};

impl Record {
    /// Gives how many were not on record yet. People correct tables, so there the latest row counts.
    pub fn add_builds(&self, builds: &[Build]) -> Result<usize> {
        self.change(|database| {
            let sql = "INSERT INTO builds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                SET (commit_id, branch, is_main, is_pull_request, started_at, seconds, change) = (?6, ?7, ?8, ?9, ?10, ?11, ?12)
                WHERE source = 'table'";
            let count = || database.query_row("SELECT count(*) FROM builds", [], |row| row.get::<_, u32>(0));
            let before = count()?;
            let mut insert = database.prepare(sql)?;
            let mut add = |build: &Build| {
                let Build {
                    source, id, attempt, workflow, branch, is_main, is_pull_request, started_at, seconds, ..
                } = build;
                let (ending, commit) = (build.outcome.into_str(), build.commit.map(|commit| commit.to_string()));
                let change = build.change.map(|change| serde_json::to_string(&change).expect("plain values serialize"));
                insert.execute(params![
                    source,
                    id,
                    attempt,
                    ending,
                    workflow,
                    commit,
                    branch,
                    is_main,
                    is_pull_request,
                    started_at,
                    seconds,
                    change
                ])
            };
            builds.iter().try_for_each(|build| add(build).map(drop))?;
            Ok((count()? - before) as usize)
        })
    }

    /// The newest `limit`, in the order of their starts.
    pub fn builds(&self, limit: u32) -> Result<Vec<Build>> {
        let build = |row: &Row| {
            let (ending, commit, change): (String, Option<String>, Option<String>) = (
                row.get("ending")?,
                row.get("commit_id")?,
                row.get("change")?,
            );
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
                outcome: BuildOutcome::ALL
                    .into_iter()
                    .find(|known| known.into_str() == ending)
                    .unwrap_or(BuildOutcome::Errored),
                change: change.and_then(|change| serde_json::from_str(&change).ok()),
            })
        };
        let sql = "SELECT * FROM builds ORDER BY started_at DESC, rowid DESC LIMIT ?";
        let mut builds: Vec<_> =
            self.with(|database| database.prepare(sql)?.query_map([limit], build)?.collect())?;
        builds.reverse();
        Ok(builds)
    }
}
