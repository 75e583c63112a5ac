//! A temporary folder that is removed when it is dropped, or by the next run if ours was killed.

use std::fs::{self, DirEntry, File};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::command::command;
use super::marking::kill_marked;
use crate::domain::{Context, Result};

const NAME_PREFIX: &str = "forewarn-run-";
const OWNER_ONLY: u32 = 0o700;

/// The folder is locked for as long as this lives, and one that is not locked is abandoned.
pub struct WorkFolder {
    path: PathBuf,
    /// The lock is on the folder itself. With a lock file, a kill at the wrong moment would leave a
    /// folder that has none.
    _lock: File,
}

impl WorkFolder {
    pub fn new() -> Result<Self> {
        remove_abandoned_folders();
        Self::create().or_environment(format_args!(
            "cannot write to {}",
            std::env::temp_dir().display()
        ))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn create() -> io::Result<Self> {
        loop {
            let path = tempfile::Builder::new()
                .prefix(NAME_PREFIX)
                .permissions(fs::Permissions::from_mode(OWNER_ONLY))
                .tempdir_in(std::env::temp_dir().canonicalize()?)?
                .keep();
            let lock = open_locked(&path);
            // Another process may have taken it for abandoned before it was locked.
            if path.exists() {
                return Ok(Self { path, _lock: lock? });
            }
        }
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn open_locked(folder: &Path) -> io::Result<File> {
    let file = File::open(folder)?;
    file.lock()?;
    Ok(file)
}

/// Cleans up after the runs that were killed: their processes, and then their folders.
fn remove_abandoned_folders() {
    let Ok(entries) = std::env::temp_dir().canonicalize().and_then(fs::read_dir) else {
        return;
    };
    for entry in entries.flatten() {
        if is_work_folder_of_this_user(&entry)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            kill_marked(&entry.path());
            remove(&entry.path());
        }
    }
}

fn is_work_folder_of_this_user(entry: &DirEntry) -> bool {
    let user = rustix::process::getuid().as_raw();
    entry.file_name().to_string_lossy().starts_with(NAME_PREFIX)
        && entry
            .metadata()
            .is_ok_and(|metadata| metadata.is_dir() && metadata.uid() == user)
}

fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    // Tests leave read-only folders behind. What still cannot be removed is left for the next run.
    let _ = command("chmod").args(["-R", "u+rwX"]).arg(folder).output();
    let _ = fs::remove_dir_all(folder);
}
