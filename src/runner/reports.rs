//! The report files that a run left behind.

use std::path::PathBuf;

use super::session::Session;

/// Paths from the runner's directory, with their absolute forms. Files older than the run are some other run's.
pub fn written(session: &Session, wanted: impl Fn(&str) -> bool) -> Vec<(String, PathBuf)> {
    let directory = session.directory();
    let walk = walkdir::WalkDir::new(&directory)
        .sort_by_file_name()
        .into_iter();
    let entries = walk.filter_entry(|entry| {
        !matches!(
            entry.file_name().to_str(),
            Some(".git" | "node_modules" | "site-packages")
        )
    });
    let report = |entry: walkdir::DirEntry| {
        let path = entry
            .path()
            .strip_prefix(&directory)
            .ok()?
            .to_string_lossy()
            .into_owned();
        let is_new = || {
            entry
                .metadata()
                .is_ok_and(|file| file.modified().is_ok_and(|time| time >= session.started))
        };
        (entry.file_type().is_file() && wanted(&path) && is_new())
            .then(|| (path, entry.into_path()))
    };
    entries.flatten().filter_map(report).collect()
}
