//! What happened to one file between two trees.

use crate::domain::ObjectId;

/// One version of a regular file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub path: String,
    pub id: ObjectId,
}

/// A regular file that was added, deleted, edited or renamed. At least one version is present.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

impl FileChange {
    /// The new path, or the old one if the file was deleted.
    pub fn path(&self) -> &str {
        let latest = self.new.as_ref().or(self.old.as_ref());
        &latest.expect("a change has at least one version").path
    }

    /// The old path, if it differs from the new one.
    pub fn renamed_from(&self) -> Option<&str> {
        match &self.old {
            Some(old) if old.path != self.path() => Some(&old.path),
            _ => None,
        }
    }
}
