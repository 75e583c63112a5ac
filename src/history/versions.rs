//! The versions of a code file, linked by hunks to the versions that they were made from.

use serde::{Deserialize, Serialize};

use super::code_changes::RestyledLine;
use super::mined_file::ContentKey;
use crate::git::Hunk;

/// Identifies a file through all its renames. Files are numbered from 1 as they appear.
pub(super) type FileId = u32;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct VersionId {
    pub file: FileId,
    /// The version's index among those of the file.
    pub index: u32,
}

/// One content that a file has had, with the way back to the contents before it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Version {
    pub content: ContentKey,
    pub origin: NewLineOrigin,
    /// The stream position of the commit that made this version.
    pub position: u32,
    pub parents: Vec<ParentLink>,
}

/// How a version differs from the file in one parent commit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ParentLink {
    /// This is `None` where the parent's version is not on record.
    pub version: Option<VersionId>,
    pub hunks: Vec<Hunk>,
    pub restyled_lines: Vec<RestyledLine>,
}

/// Who is to blame for the lines that a version did not take from a parent.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum NewLineOrigin {
    /// The commit at this stream position wrote them.
    Commit(u32),
    /// The commit is listed in `.git-blame-ignore-revs`, so its lines are blamed on whoever wrote
    /// the lines that they replaced.
    Reformat,
    /// The commit is a merge or the edge of a shallow clone, so nobody is blamed.
    Unknown,
}
