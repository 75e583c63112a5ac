//! Finds the worker's program.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::config::Torch;
use crate::domain::{Error, Result};

const PROGRAM: &str = "forewarn-torch";
pub(super) const INSTALL_HINT: &str = "`pipx install` a forewarn_torch wheel of this version, or in a clone run scripts/install-torch";

/// Returns the configured worker or, if none is configured, the first in one of the usual places.
pub(super) fn find_worker(config: &Torch) -> Result<PathBuf> {
    match &config.worker {
        Some(path) if path.is_file() => Ok(path.clone()),
        Some(path) => Err(not_installed(&format!(" at {}", path.display()))),
        None => find_in_usual_places().ok_or_else(|| not_installed("")),
    }
}

fn find_in_usual_places() -> Option<PathBuf> {
    let mut places = Vec::new();
    if let Ok(forewarn) = std::env::current_exe() {
        places.push(forewarn.with_file_name(PROGRAM));
    }
    if let Ok(user_folders) = etcetera::choose_base_strategy() {
        // This is where `scripts/install-torch` puts it.
        places.push(user_folders.data_dir().join("forewarn/bin").join(PROGRAM));
    }
    let found = places.into_iter().find(|path| path.is_file());
    found.or_else(|| which::which_global(PROGRAM).ok())
}

fn not_installed(place: &str) -> Error {
    let message = format!("the libtorch worker, {PROGRAM}, is not installed{place}");
    Error::environment(message).hint(INSTALL_HINT)
}
