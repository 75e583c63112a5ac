//! The files on which processes take locks. The kernel releases a lock however its holder dies.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::domain::{Context, Result};

/// Opens the lock file without locking it. The file and its folder are created if need be.
pub(super) fn open(folder: &Path, name: &str) -> Result<File> {
    create(folder, name)
        .or_environment(format_args!("cannot write to {}", folder.display()))
        .map_err(|error| error.hint("set FOREWARN_STATE_DIR to a folder that you can write to"))
}

/// Waits for the lock, which is then held until the file is dropped.
pub(super) fn wait_for(folder: &Path, name: &str) -> Result<File> {
    let file = open(folder, name)?;
    file.lock()?;
    Ok(file)
}

fn create(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    File::options()
        .create(true)
        .append(true)
        .open(folder.join(name))
}
