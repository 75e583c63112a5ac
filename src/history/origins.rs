//! Which commit wrote a line: blame, over hunks that indexing has already computed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::diff::ContentKey;
use super::files::{FileId, Files};
use crate::domain::Result;
use crate::git::Hunk;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct VersionId {
    pub file: FileId,
    pub index: u32,
}

/// Who answers for the lines that a version did not take from a parent.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Writer {
    /// By position in the stream.
    Commit(u32),
    /// A commit in `.git-blame-ignore-revs`: its lines belong to those they replaced.
    Reformat,
    /// A merge, or the edge of a shallow clone.
    Unknown,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Version {
    pub content: ContentKey,
    pub writer: Writer,
    pub position: u32,
    /// `None` where the parent's version is not on record.
    pub parents: Vec<(Option<VersionId>, Vec<Hunk>)>,
}

/// Adds the positions of the commits that wrote these lines of a version.
pub(super) fn trace(
    files: &mut Files,
    version: VersionId,
    lines: Vec<u32>,
    writers: &mut BTreeSet<u32>,
) -> Result<()> {
    let mut pending = vec![(version, lines)];
    while let Some((id, mut lines)) = pending.pop() {
        let version = &files.get(id.file)?.versions[id.index as usize];
        for (parent, hunks) in &version.parents {
            let mut inherited = Vec::with_capacity(lines.len());
            lines.retain(|&line| {
                let earlier =
                    line_in_parent(hunks, line, matches!(version.writer, Writer::Reformat));
                inherited.extend(earlier);
                earlier.is_none()
            });
            pending.extend(
                parent
                    .filter(|_| !inherited.is_empty())
                    .map(|parent| (parent, inherited)),
            );
        }
        if let (Writer::Commit(position), false) = (version.writer, lines.is_empty()) {
            writers.insert(position);
        }
    }
    Ok(())
}

fn line_in_parent(hunks: &[Hunk], line: u32, through_edits: bool) -> Option<u32> {
    match hunks[..hunks.partition_point(|hunk| hunk.new.start <= line)].last() {
        None => Some(line),
        Some(hunk) if line >= hunk.new.end => Some(line - hunk.new.end + hunk.old.end),
        Some(hunk) if through_edits && !hunk.old.is_empty() => {
            let offset = (line - hunk.new.start) as usize * hunk.old.len() / hunk.new.len();
            Some(hunk.old.start + offset as u32)
        }
        Some(_) => None,
    }
}
