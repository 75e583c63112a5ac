//! Finds the files that nearly always change together with one of a commit's files, and did not.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file_histories::{FileHistories, FileHistory, IdentifiedFile};
use super::mined_file::MinedFile;
use super::versions::FileId;
use crate::domain::{Result, Role};

/// A commit of more files than this says nothing about which of them belong together.
const MAX_FILES_IN_COMMIT: usize = 20;
/// How many of a file's latest changes say which files go with it.
const CHANGES_REMEMBERED: usize = 10;
/// Another file goes with it if it came in at least this many of those changes, and this share.
const MIN_TIMES_TOGETHER: usize = 5;
const MIN_SHARE_TOGETHER: f64 = 0.9;
const MAX_REPORTED: usize = 3;

/// A file that a commit leaves out, though it nearly always changes with one of the commit's.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MissingFile {
    pub path: String,
    /// The path of the commit's file with which it usually changes.
    pub usually_changed_with: String,
    /// How many of that file's latest changes it came with.
    pub times_together: u8,
    /// How many changes of that file were looked at.
    pub out_of: u8,
}

pub(super) fn find(
    files: &[IdentifiedFile],
    histories: &mut FileHistories,
) -> Result<Vec<MissingFile>> {
    let mut missing: Vec<MissingFile> = Vec::new();
    if files.len() > MAX_FILES_IN_COMMIT {
        return Ok(missing);
    }
    for file in files {
        if !may_need_other_files(file.mined) {
            continue;
        }
        let history = histories.get(file.id)?;
        let out_of = history.co_changed_files.len() as u8;
        for (other, times_together) in usually_co_changed(history) {
            if files.iter().any(|changed| changed.id == other) {
                continue;
            }
            if let Some(path) = &histories.get(other)?.path
                && missing.iter().all(|known| known.path != *path)
            {
                missing.push(MissingFile {
                    path: path.clone(),
                    usually_changed_with: file.mined.path.clone(),
                    times_together: times_together as u8,
                    out_of,
                });
            }
        }
    }
    missing.truncate(MAX_REPORTED);
    Ok(missing)
}

/// Notes in each file's history that these files changed together.
pub(super) fn remember_co_change(
    files: &[IdentifiedFile],
    histories: &mut FileHistories,
) -> Result<()> {
    if files.len() > MAX_FILES_IN_COMMIT {
        return Ok(());
    }
    let ids: Vec<FileId> = files.iter().map(|file| file.id).collect();
    for &id in &ids {
        let co_changed_files = &mut histories.edit(id)?.co_changed_files;
        if co_changed_files.len() == CHANGES_REMEMBERED {
            co_changed_files.pop_front();
        }
        co_changed_files.push_back(ids.clone());
    }
    Ok(())
}

/// An edit to a test, or to the comments and layout of code, calls for no other change.
fn may_need_other_files(file: &MinedFile) -> bool {
    match file.role {
        Role::Test => false,
        Role::Code => file.lines.changed() > 0 && file.lines.changes_code(),
        _ => file.lines.changed() > 0,
    }
}

/// The files that nearly always changed with this one, each with the number of times that it did.
fn usually_co_changed(history: &FileHistory) -> BTreeMap<FileId, usize> {
    let mut times_together = BTreeMap::new();
    for &file in history.co_changed_files.iter().flatten() {
        *times_together.entry(file).or_insert(0) += 1;
    }
    let changes = history.co_changed_files.len() as f64;
    let needed = MIN_TIMES_TOGETHER.max((MIN_SHARE_TOGETHER * changes).ceil() as usize);
    times_together.retain(|_, times| *times >= needed);
    times_together
}
