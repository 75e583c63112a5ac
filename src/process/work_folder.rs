//! A temporary folder that is removed on drop, or by the next process if ours was killed.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::domain::{Context, Result};

const PREFIX: &str = "forewarn-work-";
const LOCK: &str = "lock";

pub struct WorkFolder {
    path: PathBuf,
    _held: File,
}

impl WorkFolder {
    pub fn new() -> Result<Self> {
        sweep();
        let create = || {
            let private = fs::Permissions::from_mode(0o700);
            let path = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir()?.keep().canonicalize()?;
            // The file gets its name once it is locked, so that no sweep sees it free.
            let held = File::create(path.join("new"))?;
            held.lock()?;
            fs::rename(path.join("new"), path.join(LOCK))?;
            std::io::Result::Ok(Self { path, _held: held })
        };
        create().or_environment(format_args!("cannot write to {}", std::env::temp_dir().display()))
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
    let Ok(entries) = std::env::temp_dir().canonicalize().and_then(fs::read_dir) else { return };
    for entry in entries.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let is_ours =
            entry.metadata().is_ok_and(|folder| folder.is_dir() && folder.uid() == rustix::process::getuid().as_raw());
        if is_ours && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            super::family::kill_marked(&entry.path());
            remove(&entry.path());
        }
    }
}

/// The lock goes last, so that a removal that is cut short is taken up again.
fn remove(folder: &Path) {
    let contents = fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    for path in contents.map(|entry| entry.path()).chain([folder.to_owned()]) {
        if fs::remove_dir_all(&path).is_err() {
            // Tests leave read-only folders behind.
            let _left_for_the_next_sweep = super::command("chmod").args(["-R", "u+rwX"]).arg(&path).output();
            let _left_for_the_next_sweep = fs::remove_dir_all(&path);
        }
    }
}
