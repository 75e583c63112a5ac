//! Tells a damaged cache, which rebuilding cures, from trouble with the machine.

use rusqlite::ErrorCode;

use crate::domain::{Error, ErrorKind};

pub(super) fn damaged_cache() -> Error {
    Error::new(ErrorKind::DamagedCache, "the cache is damaged")
        .hint("run `forewarn index --rebuild`")
}

/// This conversion is for the cache alone. The record words its own errors, so that it is never
/// taken for something that can be rebuilt.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(
                ErrorCode::DiskFull
                | ErrorCode::SystemIoFailure
                | ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::DatabaseBusy
                | ErrorCode::PermissionDenied
                | ErrorCode::OutOfMemory,
            ) => Self::environment(format!("cannot use the cache: {error}")),
            _ => damaged_cache(),
        }
    }
}
