//! Loads the builds that a command's optional `BUILDS` argument stands for.

use std::path::Path;

use crate::domain::{Build, Job, Result};
use crate::ops::{Workspace, ci};

/// Reads the file, or else the record. The workspace is opened only for the record, so that a file
/// can be read outside any repository.
pub fn load_builds(
    file: Option<&Path>,
    open_workspace: impl Fn() -> Result<Workspace>,
    job: &Job,
) -> Result<Vec<Build>> {
    match file {
        Some(file) => ci::builds_in_file(file),
        None => ci::builds_on_record(&open_workspace()?, job),
    }
}
