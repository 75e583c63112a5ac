//! Reads and writes the cache's diffs, stream entries, facts and checkpoints.

use std::ops::Range;

use rusqlite::{OptionalExtension, Params, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum::{decode, encode};
use super::errors::damaged_cache;
use super::open::Cache;
use crate::domain::{CommitId, ObjectId, Result};

/// Describes the indexer's state as saved at one point of the stream. It is enough to tell whether
/// that state still applies, without loading it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Checkpoint {
    /// How many commits the stream had.
    pub length: u32,
    /// The last of those commits.
    pub commit: CommitId,
    /// The stream's time at that commit.
    pub clock: i64,
    /// A digest of the settings, and of the labels that were recorded before `clock`.
    pub digest: u64,
}

impl Cache {
    pub fn has_diff(&self, commit: CommitId) -> Result<bool> {
        let sql = "SELECT 1 FROM diffs WHERE id = ?";
        let mut query = self.database.prepare_cached(sql)?;
        Ok(query.exists([commit.0.as_slice()])?)
    }

    /// The diff of a commit that is known to have one.
    pub fn diff<T: DeserializeOwned>(&self, commit: CommitId) -> Result<T> {
        self.load_one("SELECT data FROM diffs WHERE id = ?", [commit.0.as_slice()])?
            .ok_or_else(damaged_cache)
    }

    pub fn put_diff(&self, commit: CommitId, diff: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO diffs VALUES (?, ?)",
            params![commit.0.as_slice(), encode(diff)],
        )
    }

    /// Where the commit stands in the stream, counted from zero.
    pub fn position(&self, commit: CommitId) -> Result<Option<u32>> {
        let sql = "SELECT position FROM stream WHERE id = ?";
        let mut query = self.database.prepare_cached(sql)?;
        let position = query.query_row([commit.0.as_slice()], |row| row.get(0));
        Ok(position.optional()?)
    }

    /// The positions, below `length`, of the commits whose ids sort from `lowest` to `highest`.
    pub fn positions_between(
        &self,
        lowest: ObjectId,
        highest: ObjectId,
        length: u32,
    ) -> Result<Vec<u32>> {
        // The plus sign makes SQLite search by id, and not by position.
        let sql = "SELECT position FROM stream WHERE id BETWEEN ? AND ? AND +position < ?";
        let mut query = self.database.prepare_cached(sql)?;
        let parameters = params![lowest.as_slice(), highest.as_slice(), length];
        let positions = query.query_map(parameters, |row| row.get(0))?;
        Ok(positions.collect::<rusqlite::Result<_>>()?)
    }

    /// The stream's entries at these positions, all of which must exist.
    pub fn entries<T: DeserializeOwned>(&self, positions: Range<u32>) -> Result<Vec<T>> {
        let sql = "SELECT data FROM stream WHERE position >= ? AND position < ? ORDER BY position";
        let entries = self.load_all(sql, [positions.start, positions.end])?;
        if entries.len() != positions.len() {
            return Err(damaged_cache());
        }
        Ok(entries)
    }

    pub fn put_entry(&self, position: u32, commit: CommitId, entry: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT INTO stream VALUES (?, ?, ?)",
            params![position, commit.0.as_slice(), encode(entry)],
        )
    }

    /// The fact as it stood when the stream had this length.
    pub fn fact<T: DeserializeOwned>(&self, key: i64, length: u32) -> Result<Option<T>> {
        self.load_one(
            "SELECT data FROM facts WHERE key = ? AND length <= ? ORDER BY length DESC LIMIT 1",
            params![key, length],
        )
    }

    /// Stores a fact that holds from this length of the stream on.
    pub fn put_fact(&self, key: i64, length: u32, fact: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT INTO facts VALUES (?, ?, ?)",
            params![key, length, encode(fact)],
        )
    }

    /// Every checkpoint, oldest first.
    pub fn checkpoints(&self) -> Result<Vec<Checkpoint>> {
        self.load_all("SELECT head FROM checkpoints ORDER BY length", [])
    }

    /// The state that was saved with the checkpoint.
    pub fn state<T: DeserializeOwned>(&self, checkpoint: &Checkpoint) -> Result<T> {
        let sql = "SELECT data FROM checkpoints WHERE length = ?";
        self.load_one(sql, [checkpoint.length])?
            .ok_or_else(damaged_cache)
    }

    pub fn put_checkpoint(&self, checkpoint: &Checkpoint, state: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT INTO checkpoints VALUES (?, ?, ?)",
            params![checkpoint.length, encode(checkpoint), encode(state)],
        )
    }

    /// Removes the checkpoint at the length `removed`, and the facts that only it could see.
    /// `previous` and `next` are the lengths of its neighbours.
    pub fn remove_checkpoint(&self, previous: u32, removed: u32, next: u32) -> Result<()> {
        self.execute("DELETE FROM checkpoints WHERE length = ?", [removed])?;
        self.execute(
            "DELETE FROM facts WHERE length > ?1 AND length <= ?2 AND EXISTS (
                SELECT 1 FROM facts AS later
                WHERE later.key = facts.key AND later.length > ?2 AND later.length <= ?3)",
            [previous, removed, next],
        )
    }

    /// Cuts the stream back to this length, along with its facts and checkpoints.
    pub fn truncate(&self, length: u32) -> Result<()> {
        self.execute("DELETE FROM stream WHERE position >= ?", [length])?;
        self.execute("DELETE FROM facts WHERE length > ?", [length])?;
        self.execute("DELETE FROM checkpoints WHERE length > ?", [length])
    }

    fn execute(&self, sql: &str, parameters: impl Params) -> Result<()> {
        self.database.prepare_cached(sql)?.execute(parameters)?;
        Ok(())
    }

    fn load_one<T: DeserializeOwned>(
        &self,
        sql: &str,
        parameters: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.load_all(sql, parameters)?.pop())
    }

    /// Decodes the first column of each row that the query gives.
    fn load_all<T: DeserializeOwned>(&self, sql: &str, parameters: impl Params) -> Result<Vec<T>> {
        let mut query = self.database.prepare_cached(sql)?;
        let mut rows = query.query(parameters)?;
        let mut values = Vec::new();
        while let Some(row) = rows.next()? {
            let stored = row.get_ref(0)?.as_blob().map_err(|_| damaged_cache())?;
            values.push(decode(stored)?);
        }
        Ok(values)
    }
}
