//! Opens the cache: takes the lock for writing, and starts afresh when the version has changed.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use crate::domain::{Context, Job, Result};
use crate::store::lock_file;

const DATABASE_FILE: &str = "cache.sqlite";
const LOCK_FILE: &str = "cache.lock";
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(50);

const SCHEMA: &str = "
    CREATE TABLE diffs (id BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE stream (position INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE facts (
        key INTEGER NOT NULL, length INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (key, length)
    );
    CREATE INDEX facts_by_length ON facts (length, key);
    CREATE TABLE checkpoints (length INTEGER PRIMARY KEY, head BLOB NOT NULL, data BLOB NOT NULL);";

/// Whether to take the lock that allows writing to the cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Locking {
    /// Take the lock if it is free. While another process is writing, only read.
    IfFree,
    /// Wait until the lock is free.
    Wait,
    /// Take no lock, and so write nothing.
    Never,
}

/// The open cache. It is always inside a transaction, so a reader sees one state however long it
/// takes.
pub struct Cache {
    pub(super) database: Connection,
    write_lock: Option<File>,
}

impl Cache {
    /// Opens the cache in the state folder. It starts empty if `rebuild` is set, or if the stored
    /// one is of another `version`. Without the lock, an empty cache lives in memory.
    pub fn open(
        folder: &Path,
        version: i32,
        locking: Locking,
        rebuild: bool,
        job: &Job,
    ) -> Result<Self> {
        let write_lock = take_write_lock(folder, locking, job)?;
        if !rebuild && let Some(database) = open_existing(folder, version)? {
            return Ok(Self {
                database,
                write_lock,
            });
        }
        let database = if write_lock.is_some() {
            recreate_file(folder)?
        } else {
            connect(Path::new(":memory:"))?
        };
        database.execute_batch(&format!(
            "{SCHEMA} PRAGMA user_version = {version}; COMMIT; BEGIN"
        ))?;
        Ok(Self {
            database,
            write_lock,
        })
    }

    /// Whether this process holds the lock for writing.
    pub fn is_writable(&self) -> bool {
        self.write_lock.is_some()
    }

    /// Saves what has been written so far, and begins the next transaction.
    pub fn commit(&self) -> Result<()> {
        self.database.execute_batch("COMMIT; BEGIN")?;
        Ok(())
    }
}

/// Gives `None` if there is no cache of this version.
fn open_existing(folder: &Path, version: i32) -> Result<Option<Connection>> {
    let path = folder.join(DATABASE_FILE);
    if !path.exists() {
        return Ok(None);
    }
    let database = connect(&path)?;
    let stored_version: i32 =
        database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if stored_version != version {
        return Ok(None);
    }
    Ok(Some(database))
}

fn recreate_file(folder: &Path) -> Result<Connection> {
    for suffix in ["", "-wal", "-shm"] {
        // Any of these files may be absent.
        let _ = fs::remove_file(folder.join(format!("{DATABASE_FILE}{suffix}")));
    }
    let database = Connection::open(folder.join(DATABASE_FILE))?;
    database.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN")?;
    Ok(database)
}

fn connect(path: &Path) -> Result<Connection> {
    let database = Connection::open(path)?;
    // Waiting for the disk would cost the hook more than all its work. Checksums catch what a
    // power cut tears, and the cache is then rebuilt.
    database.execute_batch("PRAGMA synchronous = OFF; BEGIN")?;
    Ok(database)
}

fn take_write_lock(folder: &Path, locking: Locking, job: &Job) -> Result<Option<File>> {
    if locking == Locking::Never {
        return Ok(None);
    }
    let file = lock_file::open(folder, LOCK_FILE)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) if locking == Locking::IfFree => return Ok(None),
            Err(TryLockError::WouldBlock) => {
                job.report("Waiting for another forewarn to finish indexing", 0, 0);
                job.check_cancelled()?;
                std::thread::sleep(LOCK_RETRY_INTERVAL);
            }
            Err(TryLockError::Error(error)) => {
                return Err(error).or_environment("cannot lock the cache");
            }
        }
    }
}
