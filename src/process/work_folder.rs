//! A temporary folder that is removed on drop, or by the next process if ours was killed.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::domain::{Context, Result};

const PREFIX: &str = "forewarn-run-";

pub struct WorkFolder {
    path: PathBuf,
    /// The lock is on the folder itself, so that a kill at no moment leaves one that cannot be swept.
    _held: File,
}

impl WorkFolder {
    pub fn new() -> Result<Self> {
        sweep();
        let create = || loop {
            let private = fs::Permissions::from_mode(0o700);
            let path = tempfile::Builder::new()
                .prefix(PREFIX)
                .permissions(private)
                .tempdir_in(std::env::temp_dir().canonicalize()?)?
                .keep();
            let held = File::open(&path).and_then(|folder| folder.lock().map(|()| folder));
            // Another process may have swept it before it was locked.
            if path.exists() {
                return held.map(|held| Self { path, _held: held });
            }
        };
        create().or_environment(format_args!(
            "cannot write to {}",
            std::env::temp_dir().display()
        ))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn sweep() {
    let Ok(entries) = std::env::temp_dir().canonicalize().and_then(fs::read_dir) else {
        return;
    };
    for entry in entries
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
    {
        let is_ours = entry.metadata().is_ok_and(|folder| {
            folder.is_dir() && folder.uid() == rustix::process::getuid().as_raw()
        });
        if is_ours
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            super::group::kill_marked(&entry.path());
            remove(&entry.path());
        }
    }
}

fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        // Tests leave read-only folders behind.
        let _left_for_the_next_sweep = super::command("chmod")
            .args(["-R", "u+rwX"])
            .arg(folder)
            .output();
        let _left_for_the_next_sweep = fs::remove_dir_all(folder);
    }
}
