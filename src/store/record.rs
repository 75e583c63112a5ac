//! What the user told us, and what their tests did. It cannot be derived again, so it is migrated and never dropped.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::domain::{Context, Error, Result};

/// Append only: an entry that has been released must stay as it is.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1-labels.sql")),
    M::up(include_str!("migrations/2-runs.sql")),
    M::up(include_str!("migrations/3-trials.sql")),
    M::up(include_str!("migrations/4-builds.sql")),
];

pub struct Record {
    database: Connection,
    path: PathBuf,
}

impl Record {
    pub const FILE: &str = "record.sqlite";

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            super::lock_file(folder, "record.lock")?;
        }
        let database = Connection::open(&path)
            .or_environment(format_args!("cannot open {}", path.display()))?;
        let mut record = Self { database, path };
        let version: u32 = record.with(|database| {
            database.busy_timeout(Duration::from_secs(60))?;
            database.pragma_query_value(None, "user_version", |row| row.get(0))
        })?;
        if version as usize > MIGRATIONS.len() {
            let message = format!("{} was written by a newer forewarn", record.path.display());
            return Err(
                Error::environment(message).hint("upgrade forewarn; the file was left untouched")
            );
        }
        if (version as usize) < MIGRATIONS.len() {
            // Two processes that both saw the old version would both run the migration.
            let lock = super::lock_file(folder, "record.lock")?;
            lock.lock()?;
            Migrations::from_slice(MIGRATIONS)
                .to_latest(&mut record.database)
                .or_environment(format_args!("cannot upgrade {}", record.path.display()))?;
        }
        Ok(record)
    }

    /// Waits for other imports, which could otherwise each take the same file for new. Held until it is dropped.
    pub fn turn_to_import(folder: &Path) -> Result<impl Sized> {
        let lock = super::lock_file(folder, "import.lock")?;
        Ok(lock.lock().map(|()| lock)?)
    }

    /// For readers, who should not leave a file behind.
    pub fn open_if_present(folder: &Path) -> Result<Option<Self>> {
        folder
            .join(Self::FILE)
            .exists()
            .then(|| Self::open(folder))
            .transpose()
    }

    /// All or nothing. The write lock is taken first, since SQLite does not wait to upgrade a read lock.
    pub(super) fn change<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.with(|database| {
            let transaction = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
            let done = work(&transaction)?;
            transaction.commit().map(|()| done)
        })
    }

    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.database).or_environment(format_args!("cannot use {}", self.path.display()))
    }
}
