//! Derived data: diffs by commit, one stream of scored commits, and checkpoints along it.
//!
//! A fact is stored with the length that the stream had when it was written. Reading at a length
//! gives the state at that checkpoint, and cutting the stream back is a delete.

use std::fs::{File, TryLockError};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::domain::{CommitId, Context, Error, ErrorKind, Job, ObjectId, Result};

const FILE: &str = "cache.sqlite";
const SCHEMA: &str = "
    CREATE TABLE diffs (id BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE stream (position INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE facts (key INTEGER NOT NULL, length INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (key, length));
    CREATE INDEX facts_by_length ON facts (length, key);
    CREATE TABLE checkpoints (length INTEGER PRIMARY KEY, head BLOB NOT NULL, data BLOB NOT NULL);";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Locking {
    /// Read only, if another process is writing.
    IfFree,
    Wait,
    Never,
}

/// Says whether the state saved after `length` commits applies, without loading it.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Checkpoint {
    pub length: u32,
    pub commit: CommitId,
    pub clock: i64,
    /// Of the settings, and of the labels recorded before `clock`.
    pub digest: u64,
}

/// Always inside a transaction, so a reader sees one state however long it takes.
pub struct Cache {
    database: Connection,
    lock: Option<File>,
}

impl Cache {
    /// `fresh` starts from nothing, as does a cache of another `version`.
    pub fn open(
        folder: &Path,
        version: i32,
        locking: Locking,
        fresh: bool,
        job: &Job,
    ) -> Result<Self> {
        let lock = acquire(folder, locking, job)?;
        let path = folder.join(FILE);
        if !fresh && path.exists() {
            let database = connect(&path)?;
            if database.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))?
                == version
            {
                return Ok(Self { database, lock });
            }
        }
        let database = if lock.is_some() {
            for suffix in ["", "-wal", "-shm"] {
                let _absent_is_fine = std::fs::remove_file(folder.join(format!("{FILE}{suffix}")));
            }
            let database = Connection::open(&path)?;
            database.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN")?;
            database
        } else {
            connect(Path::new(":memory:"))?
        };
        database.execute_batch(&format!(
            "{SCHEMA} PRAGMA user_version = {version}; COMMIT; BEGIN"
        ))?;
        Ok(Self { database, lock })
    }

    pub fn is_writable(&self) -> bool {
        self.lock.is_some()
    }

    pub fn commit(&self) -> Result<()> {
        Ok(self.database.execute_batch("COMMIT; BEGIN")?)
    }

    pub fn has_diff(&self, id: CommitId) -> Result<bool> {
        Ok(self
            .database
            .prepare_cached("SELECT 1 FROM diffs WHERE id = ?")?
            .exists([id.0.as_slice()])?)
    }

    pub fn diff<T: DeserializeOwned>(&self, id: CommitId) -> Result<T> {
        self.value("SELECT data FROM diffs WHERE id = ?", [id.0.as_slice()])?
            .ok_or_else(damaged)
    }

    pub fn put_diff(&self, id: CommitId, diff: &impl Serialize) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO diffs VALUES (?, ?)",
            params![id.0.as_slice(), seal(diff)],
        )
    }

    pub fn position(&self, id: CommitId) -> Result<Option<u32>> {
        let mut query = self
            .database
            .prepare_cached("SELECT position FROM stream WHERE id = ?")?;
        Ok(query
            .query_row([id.0.as_slice()], |row| row.get(0))
            .optional()?)
    }

    /// The positions, below `length`, of the commits whose ids lie between the two.
    pub fn positions_between(
        &self,
        first: ObjectId,
        last: ObjectId,
        length: u32,
    ) -> Result<Vec<u32>> {
        let mut query = self.database.prepare_cached(
            "SELECT position FROM stream WHERE id BETWEEN ? AND ? AND +position < ?",
        )?;
        let rows = query.query_map(params![first.as_slice(), last.as_slice(), length], |row| {
            row.get(0)
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn entries<T: DeserializeOwned>(&self, positions: Range<u32>) -> Result<Vec<T>> {
        let sql = "SELECT data FROM stream WHERE position >= ? AND position < ? ORDER BY position";
        let entries = self.values(sql, [positions.start, positions.end])?;
        if entries.len() == positions.len() {
            Ok(entries)
        } else {
            Err(damaged())
        }
    }

    pub fn put_entry(&self, position: u32, id: CommitId, entry: &impl Serialize) -> Result<()> {
        self.run(
            "INSERT INTO stream VALUES (?, ?, ?)",
            params![position, id.0.as_slice(), seal(entry)],
        )
    }

    pub fn fact<T: DeserializeOwned>(&self, key: i64, length: u32) -> Result<Option<T>> {
        self.value(
            "SELECT data FROM facts WHERE key = ? AND length <= ? ORDER BY length DESC LIMIT 1",
            params![key, length],
        )
    }

    pub fn put_fact(&self, key: i64, length: u32, fact: &impl Serialize) -> Result<()> {
        self.run(
            "INSERT INTO facts VALUES (?, ?, ?)",
            params![key, length, seal(fact)],
        )
    }

    /// Oldest first.
    pub fn checkpoints(&self) -> Result<Vec<Checkpoint>> {
        self.values("SELECT head FROM checkpoints ORDER BY length", [])
    }

    pub fn state<T: DeserializeOwned>(&self, checkpoint: &Checkpoint) -> Result<T> {
        self.value(
            "SELECT data FROM checkpoints WHERE length = ?",
            [checkpoint.length],
        )?
        .ok_or_else(damaged)
    }

    pub fn put_checkpoint(&self, checkpoint: &Checkpoint, state: &impl Serialize) -> Result<()> {
        self.run(
            "INSERT INTO checkpoints VALUES (?, ?, ?)",
            params![checkpoint.length, seal(checkpoint), seal(state)],
        )
    }

    /// Drops the middle one of three neighbours, and the facts that only it could see.
    pub fn drop_checkpoint(&self, [before, dropped, after]: [u32; 3]) -> Result<()> {
        self.run("DELETE FROM checkpoints WHERE length = ?", [dropped])?;
        self.run(
            "DELETE FROM facts WHERE length > ?1 AND length <= ?2 AND EXISTS (SELECT 1 FROM facts AS later
                WHERE later.key = facts.key AND later.length > ?2 AND later.length <= ?3)",
            [before, dropped, after],
        )
    }

    pub fn truncate(&self, length: u32) -> Result<()> {
        self.run("DELETE FROM stream WHERE position >= ?", [length])?;
        self.run("DELETE FROM facts WHERE length > ?", [length])?;
        self.run("DELETE FROM checkpoints WHERE length > ?", [length])
    }

    fn run(&self, sql: &str, parameters: impl Params) -> Result<()> {
        self.database.prepare_cached(sql)?.execute(parameters)?;
        Ok(())
    }

    fn value<T: DeserializeOwned>(&self, sql: &str, parameters: impl Params) -> Result<Option<T>> {
        Ok(self.values(sql, parameters)?.pop())
    }

    fn values<T: DeserializeOwned>(&self, sql: &str, parameters: impl Params) -> Result<Vec<T>> {
        let mut query = self.database.prepare_cached(sql)?;
        let values = query.query_and_then(parameters, |row| {
            unseal(row.get_ref(0)?.as_blob().map_err(|_| damaged())?)
        })?;
        values.collect()
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let database = Connection::open(path)?;
    // Waiting for the disk would cost the hook more than all its work. Checksums catch what a
    // power cut tears, and the cache is then rebuilt.
    database.execute_batch("PRAGMA synchronous = OFF; BEGIN")?;
    Ok(database)
}

fn acquire(folder: &Path, locking: Locking, job: &Job) -> Result<Option<File>> {
    if locking == Locking::Never {
        return Ok(None);
    }
    let file = super::lock_file(folder, "cache.lock")?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) if locking == Locking::IfFree => return Ok(None),
            Err(TryLockError::WouldBlock) => {
                job.report("Waiting for another forewarn to finish indexing", 0, 0);
                job.check_cancelled()?;
                std::thread::sleep(Duration::from_millis(50));
            }
            Err(TryLockError::Error(error)) => {
                return Err(error).or_environment("cannot lock the cache");
            }
        }
    }
}

fn seal(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(value).expect("cached types serialize");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn unseal<T: DeserializeOwned>(sealed: &[u8]) -> Result<T> {
    let (bytes, checksum) = sealed.split_last_chunk().ok_or_else(damaged)?;
    if xxh3_64(bytes).to_le_bytes() != *checksum {
        return Err(damaged());
    }
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

fn damaged() -> Error {
    Error::new(ErrorKind::DamagedCache, "the cache is damaged")
        .hint("run `forewarn index --rebuild`")
}

/// For the cache only. The record words its own errors, so that it is never taken for rebuildable.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(
                DiskFull | SystemIoFailure | CannotOpen | ReadOnly | DatabaseBusy
                | PermissionDenied | OutOfMemory,
            ) => Self::environment(format!("cannot use the cache: {error}")),
            _ => damaged(),
        }
    }
}
