//! Finds the report files that a run left behind.

use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};

use super::session::Session;

/// These are large, and hold no report of the project's own.
const SKIPPED_FOLDERS: [&str; 3] = [".git", "node_modules", "site-packages"];

/// Lists the files below the runner's directory that this run wrote and that `is_wanted` accepts.
/// It is given each file's path from that directory.
pub fn new_report_files(session: &Session, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let directory = session.directory();
    let entries = WalkDir::new(&directory)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            !SKIPPED_FOLDERS
                .iter()
                .any(|name| entry.file_name() == *name)
        });
    let mut reports = Vec::new();
    for entry in entries.flatten() {
        let Ok(relative_path) = entry.path().strip_prefix(&directory) else {
            continue;
        };
        if entry.file_type().is_file()
            && is_wanted(&relative_path.to_string_lossy())
            && was_written_during(session, &entry)
        {
            reports.push(entry.into_path());
        }
    }
    reports
}

/// A file that is older than the session belongs to some other run.
fn was_written_during(session: &Session, entry: &DirEntry) -> bool {
    let Ok(metadata) = entry.metadata() else {
        return false;
    };
    metadata
        .modified()
        .is_ok_and(|time| time >= session.started)
}
