//! Opens and migrates the record: what the user told us, and what their tests and builds did.
//!
//! None of this can be derived again, so the record is migrated and never dropped. The queries for
//! each kind of row lie in the files beside this one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::lock_file;
use crate::domain::{Context, Error, Result};

/// New migrations go at the end. One that has been released must stay as it is.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1-labels.sql")),
    M::up(include_str!("migrations/2-runs.sql")),
    M::up(include_str!("migrations/3-trials.sql")),
    M::up(include_str!("migrations/4-builds.sql")),
    M::up(include_str!("migrations/5-selection.sql")),
];

const MIGRATION_LOCK: &str = "record.lock";
const IMPORT_LOCK: &str = "import.lock";

const RECOVERY_HINT: &str = "move it aside as damaged.sqlite to start afresh; to keep what can \
    be read, then run `sqlite3 damaged.sqlite .recover | sqlite3 record.sqlite` in that folder";

/// How long a query waits for another process to finish writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// The database of labels, test runs, generated tests and CI builds.
pub struct Record {
    database: Connection,
    path: PathBuf,
}

impl Record {
    /// The name of the database in the state folder.
    pub const FILE: &str = "record.sqlite";

    /// Opens the record in the state folder, and creates or upgrades it if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            // This creates the folder, and words the error well if it cannot be written to.
            lock_file::open(folder, MIGRATION_LOCK)?;
        }
        let database = Connection::open(&path)
            .or_environment(format_args!("cannot open {}", path.display()))?;
        let mut record = Self { database, path };
        record.with_database(|database| database.busy_timeout(BUSY_TIMEOUT))?;
        record.migrate(folder)?;
        Ok(record)
    }

    /// Opens the record only if it exists, so that a command that just reads leaves no file behind.
    pub fn open_if_present(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(Self::FILE).exists() {
            return Ok(None);
        }
        Ok(Some(Self::open(folder)?))
    }

    /// Waits for other imports, which could otherwise each take the same file for new. The lock is
    /// held until the returned value is dropped.
    pub fn lock_for_import(folder: &Path) -> Result<impl Sized> {
        lock_file::wait_for(folder, IMPORT_LOCK)
    }

    fn migrate(&mut self, folder: &Path) -> Result<()> {
        let version: u32 = self.with_database(|database| {
            database.pragma_query_value(None, "user_version", |row| row.get(0))
        })?;
        let migrations_applied = version as usize;
        if migrations_applied == MIGRATIONS.len() {
            return Ok(());
        }
        if migrations_applied > MIGRATIONS.len() {
            let message = format!("{} was written by a newer forewarn", self.path.display());
            let hint = "upgrade forewarn; the file was left untouched";
            return Err(Error::environment(message).hint(hint));
        }
        // Without the lock, two processes that saw the old version would both run the migration.
        let _lock = lock_file::wait_for(folder, MIGRATION_LOCK)?;
        Migrations::from_slice(MIGRATIONS)
            .to_latest(&mut self.database)
            .or_environment(format_args!("cannot upgrade {}", self.path.display()))
    }

    /// Makes all the changes of `work`, or none. The write lock is taken first, since SQLite does
    /// not wait to upgrade a read lock.
    pub(super) fn in_transaction<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.with_database(|database| {
            let transaction = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    /// Runs queries, and words their errors so that the record is never taken for a damaged cache.
    pub(super) fn with_database<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.database).map_err(|cause| {
            let error = Error::environment(format!("cannot use {}: {cause}", self.path.display()));
            match cause.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                    error.hint(RECOVERY_HINT)
                }
                _ => error,
            }
        })
    }
}
