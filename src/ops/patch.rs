//! A commit's diff, as lines to show.

use bstr::ByteSlice;

use super::Workspace;
use crate::domain::{CommitId, Job, Result};
use crate::git::{Blob, Content, FileChange, LineDiff, Objects};

const CONTEXT: u32 = 3;

pub struct Patch {
    pub message: String,
    pub files: Vec<FilePatch>,
}

pub struct FilePatch {
    pub path: String,
    pub renamed_from: Option<String>,
    /// As git's: `A`, `D`, `M` or `R`.
    pub status: char,
    pub added: usize,
    pub deleted: usize,
    /// Why there are no lines.
    pub note: Option<&'static str>,
    /// Runs of neighbouring lines.
    pub passages: Vec<Vec<PatchLine>>,
}

pub struct PatchLine {
    /// Counted from one. A line that has both is context.
    pub old: Option<u32>,
    pub new: Option<u32>,
    pub text: String,
}

/// A merge is compared with its first parent.
pub fn of_commit(workspace: &Workspace, id: CommitId, job: &Job) -> Result<Patch> {
    let objects = workspace.repository.objects.open()?;
    let commit = objects.commit(id)?;
    let base = commit.parents.first().map_or(Ok(objects.store().empty_tree()), |parent| objects.tree_of(*parent))?;
    let changes = objects.changes(base, commit.tree)?;
    let files = changes.iter().map(|change| job.check().and_then(|()| file_patch(&objects, change)));
    Ok(Patch { files: files.collect::<Result<_>>()?, message: commit.message })
}

fn file_patch(objects: &Objects, change: &FileChange) -> Result<FilePatch> {
    let status = match (&change.old, &change.new, change.renamed_from()) {
        (None, _, _) => 'A',
        (_, None, _) => 'D',
        (_, _, Some(_)) => 'R',
        _ => 'M',
    };
    let (path, renamed_from) = (change.path().into(), change.renamed_from().map(Into::into));
    let mut file = FilePatch { path, renamed_from, status, added: 0, deleted: 0, note: None, passages: Vec::new() };
    let read =
        |side: &Option<Blob>| side.as_ref().map_or(Ok(Content::Text(Vec::new())), |blob| objects.content(blob.id));
    let (old, new) = match (read(&change.old)?, read(&change.new)?) {
        (Content::Text(old), Content::Text(new)) => (old, new),
        (Content::Binary, _) | (_, Content::Binary) => return Ok(FilePatch { note: Some("binary file"), ..file }),
        _ => return Ok(FilePatch { note: Some("too large to compare"), ..file }),
    };
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let line = |old: Option<u32>, new: Option<u32>| {
        let text = new.map_or_else(|| old_lines[old.unwrap_or(0) as usize], |line| new_lines[line as usize]);
        PatchLine { old: old.map(|line| line + 1), new: new.map(|line| line + 1), text: text.to_str_lossy().into() }
    };
    for hunks in LineDiff::new(&old, &new).hunks().chunk_by(|a, b| b.new.start - a.new.end <= 2 * CONTEXT) {
        let (mut passage, mut next) = (Vec::new(), hunks[0].new.start.saturating_sub(CONTEXT));
        for hunk in hunks {
            passage.extend((next..hunk.new.start).map(|n| line(Some(n + hunk.old.start - hunk.new.start), Some(n))));
            passage.extend(
                hunk.old.clone().map(|n| line(Some(n), None)).chain(hunk.new.clone().map(|n| line(None, Some(n)))),
            );
            (file.added, file.deleted, next) =
                (file.added + hunk.new.len(), file.deleted + hunk.old.len(), hunk.new.end);
        }
        let (old_end, end) = (hunks[hunks.len() - 1].old.end, (next + CONTEXT).min(new_lines.len() as u32));
        passage.extend((next..end).map(|n| line(Some(n - next + old_end), Some(n))));
        file.passages.push(passage);
    }
    Ok(file)
}
