//! Reads histories of CI builds, from a table or from the JSON of GitHub or GitLab.

mod history;
mod json;
mod status;
mod table;

pub use history::{BuildsInFile, ResolveCommit};

use std::path::Path;

use crate::domain::Result;
use crate::reports::table::is_table;

/// Returns `None` if the file holds something other than builds.
pub fn read(path: &Path, resolve: &ResolveCommit) -> Result<Option<BuildsInFile>> {
    if is_table(path) {
        table::read_if_builds(path, resolve)
    } else {
        json::read_if_json(path)
    }
}

/// Reads a file that must hold builds, with no repository to look abbreviated commits up in.
pub fn read_without_repository(path: &Path) -> Result<BuildsInFile> {
    match json::read_if_json(path)? {
        Some(builds) => Ok(builds),
        None => table::read(path, &|_| None),
    }
}
