//! Keeps the process alive while cancelled work ends its children and removes its folders.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

/// Work that must not be cut off holds this for reading.
static UNFINISHED_WORK: RwLock<()> = RwLock::new(());

/// The process does not exit while one of these exists.
pub struct ExitGuard {
    _lock: RwLockReadGuard<'static, ()>,
}

pub fn delay_exit() -> ExitGuard {
    let lock = UNFINISHED_WORK.read();
    ExitGuard {
        _lock: lock.unwrap_or_else(PoisonError::into_inner),
    }
}

/// Returns once every [`ExitGuard`] has been dropped.
pub fn wait() {
    let _no_readers_left = UNFINISHED_WORK.write();
}
