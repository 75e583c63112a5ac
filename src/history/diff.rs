//! What one commit did, as far as that depends on the commit alone. This is the slow part of
//! indexing, so it runs in parallel and is cached by commit id.

use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::domain::{PatchId, Result, Role};
use crate::git::{Blob, Commit, Content, FileChange, Hunk, LineDiff, Objects, line_hash};
use crate::languages::role_of;
use crate::syntax::CodeLines;

/// Generators announce themselves this near the top.
const HEADER_BYTES: usize = 1024;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommitDiff {
    pub commit: Commit,
    /// `None` for a merge, a shallow edge and a commit that changes no file.
    pub patch: Option<PatchId>,
    /// Handwritten text files. For a merge, only code that differs from every parent.
    pub(super) files: Vec<FileDiff>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct FileDiff {
    pub path: String,
    pub role: Role,
    /// `None` once deleted.
    pub content: Option<ContentKey>,
    /// The file in each parent that has it.
    pub sources: Vec<Source>,
    pub lines: LineCounts,
    /// The code among the deleted lines, numbered as in the parent.
    pub deleted_code: Vec<Range<u32>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Source {
    pub renamed_from: Option<String>,
    pub content: ContentKey,
    /// Ignoring whitespace. Kept for production code only.
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct LineCounts {
    pub before: u32,
    pub added: u32,
    pub deleted: u32,
    /// Production code, without blank lines, comments and changes of layout.
    pub code_added: u32,
    pub code_deleted: u32,
}

/// Enough of a blob id to tell the versions of one file apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ContentKey([u8; 6]);

impl ContentKey {
    fn of(blob: &Blob) -> Self {
        Self(*blob.id.as_slice().first_chunk().expect("ids are longer"))
    }
}

impl CommitDiff {
    pub fn of(objects: &Objects, commit: Commit) -> Result<Self> {
        let parent_tree = match commit.parents[..] {
            [] => objects.store().empty_tree(),
            [parent] => objects.tree_of(parent)?,
            _ => {
                return Ok(Self {
                    files: merged_files(objects, &commit)?,
                    patch: None,
                    commit,
                });
            }
        };
        let changes = objects.changes(parent_tree, commit.tree)?;
        let (mut files, mut patch) = (Vec::new(), 0_u64);
        for change in &changes {
            let compared = compare(objects, change)?;
            let unread = || {
                change
                    .new
                    .as_ref()
                    .map_or(0, |blob| xxh3_64(blob.id.as_slice()))
            };
            let fingerprint = compared.as_ref().map_or_else(unread, |compared| compared.1);
            patch = patch.wrapping_add(xxh3_64_with_seed(change.path().as_bytes(), fingerprint));
            files.extend(compared.map(|compared| compared.0));
        }
        let patch = (!changes.is_empty() && !commit.at_shallow_edge).then_some(PatchId(patch));
        Ok(Self {
            commit,
            patch,
            files,
        })
    }
}

/// A version that equals some parent's is known already, so only the others are compared.
fn merged_files(objects: &Objects, merge: &Commit) -> Result<Vec<FileDiff>> {
    let mut new_paths: Option<FxHashSet<String>> = None;
    let mut per_parent = Vec::new();
    for &parent in &merge.parents {
        let changes = objects.changes_without_renames(objects.tree_of(parent)?, merge.tree)?;
        let paths = changes
            .iter()
            .filter_map(|change| Some(change.new.as_ref()?.path.clone()));
        let still_new = |path: &String| {
            new_paths
                .as_ref()
                .map_or_else(|| role_of(path) == Role::Code, |new| new.contains(path))
        };
        let remaining: FxHashSet<_> = paths.filter(still_new).collect();
        if remaining.is_empty() {
            return Ok(Vec::new());
        }
        new_paths = Some(remaining);
        per_parent.push(changes);
    }
    let new_paths = new_paths.unwrap_or_default();
    let mut files: Vec<FileDiff> = Vec::new();
    for mut changes in per_parent {
        changes.retain(|change| change.new.is_none() || new_paths.contains(change.path()));
        for change in objects
            .pair_renames(changes)?
            .iter()
            .filter(|change| change.new.is_some())
        {
            let Some((file, _)) = compare(objects, change)? else {
                continue;
            };
            match files.iter_mut().find(|known| known.path == file.path) {
                Some(known) => known.sources.extend(file.sources),
                None => files.push(file),
            }
        }
    }
    Ok(files)
}

/// Also gives the hashes of the added lines less those of the deleted ones. Kept lines cancel, so
/// that sum depends neither on the surrounding code nor on how the diff aligns.
fn compare(objects: &Objects, change: &FileChange) -> Result<Option<(FileDiff, u64)>> {
    let path = change.path();
    let role = role_of(path);
    if role == Role::Ignored {
        return Ok(None);
    }
    let read = |side: &Option<Blob>| {
        side.as_ref().map_or(Ok(Content::Text(Vec::new())), |blob| {
            objects.content(blob.id)
        })
    };
    let (Content::Text(new), Content::Text(old)) = (read(&change.new)?, read(&change.old)?) else {
        return Ok(None);
    };
    if is_generated(if change.new.is_some() { &new } else { &old }) {
        return Ok(None);
    }

    let diff = LineDiff::new(&old, &new);
    let exact = diff.hunks();
    let deleted: Vec<u64> = exact
        .iter()
        .flat_map(|hunk| hunk.old.clone())
        .map(|line| line_hash(diff.old.line(line)))
        .collect();
    let added: Vec<u64> = exact
        .iter()
        .flat_map(|hunk| hunk.new.clone())
        .map(|line| line_hash(diff.new.line(line)))
        .collect();
    let sum = |hashes: &[u64]| {
        hashes
            .iter()
            .fold(0_u64, |sum, hash| sum.wrapping_add(*hash))
    };
    let mut lines = LineCounts {
        before: diff.old.line_count(),
        added: added.len() as u32,
        deleted: deleted.len() as u32,
        ..LineCounts::default()
    };

    let (mut hunks, mut deleted_code) = (Vec::new(), Vec::new());
    if role == Role::Code {
        let gone: FxHashSet<u64> = deleted.iter().copied().collect();
        let respaced = added.iter().any(|hash| gone.contains(hash));
        hunks = if respaced {
            diff.hunks_ignoring_whitespace()
        } else {
            exact.clone()
        };
        (lines.code_added, deleted_code) = changed_code(path, &diff, &hunks);
        lines.code_deleted = deleted_code.iter().map(|lines| lines.len() as u32).sum();
        if lines.code_added + lines.code_deleted == 0 && crate::languages::indentation_matters(path)
        {
            lines.code_added = reindented_lines(&diff, &exact);
        }
    }
    let source = change.old.as_ref().map(|old| Source {
        renamed_from: change.renamed_from().map(Into::into),
        content: ContentKey::of(old),
        hunks,
    });
    let file = FileDiff {
        path: path.into(),
        role,
        content: change.new.as_ref().map(ContentKey::of),
        sources: source.into_iter().collect(),
        lines,
        deleted_code,
    };
    Ok(Some((file, sum(&added).wrapping_sub(sum(&deleted)))))
}

/// How many lines of code were added, and which were deleted.
fn changed_code(path: &str, diff: &LineDiff, hunks: &[Hunk]) -> (u32, Vec<Range<u32>>) {
    let last_old = hunks.iter().rev().find_map(|hunk| hunk.old.clone().last());
    let last_new = hunks.iter().rev().find_map(|hunk| hunk.new.clone().last());
    let old = CodeLines::new(
        path,
        diff.old.text,
        last_old.map_or(0, |line| diff.old.span(line).end),
    );
    let new = CodeLines::new(
        path,
        diff.new.text,
        last_new.map_or(0, |line| diff.new.span(line).end),
    );
    let (mut added, mut deleted) = (0, Vec::<Range<u32>>::new());
    let (mut old_code, mut new_code) = (Vec::new(), Vec::new());
    for hunk in hunks {
        old_code.clear();
        new_code.clear();
        let old_lines: Vec<u32> = hunk
            .old
            .clone()
            .filter(|&line| old.append_code(diff.old.span(line), &mut old_code))
            .collect();
        let new_lines = hunk
            .new
            .clone()
            .filter(|&line| new.append_code(diff.new.span(line), &mut new_code))
            .count();
        let visible = |byte: &&u8| !byte.is_ascii_whitespace();
        // Rewrapped lines and edited trailing comments leave the code as it was.
        if old_code
            .iter()
            .filter(visible)
            .ne(new_code.iter().filter(visible))
        {
            added += new_lines as u32;
            deleted.extend(
                old_lines
                    .chunk_by(|a, b| a + 1 == *b)
                    .map(|run| run[0]..run[0] + run.len() as u32),
            );
        }
    }
    (added, deleted)
}

/// Where indentation matters, moving a line into or out of a block changes what it does.
fn reindented_lines(diff: &LineDiff, hunks: &[Hunk]) -> u32 {
    let pairs = hunks
        .iter()
        .flat_map(|hunk| hunk.old.clone().zip(hunk.new.clone()));
    let moved = pairs
        .map(|(old, new)| (diff.old.line(old), diff.new.line(new)))
        .filter(|(old, new)| {
            let text = old.trim_ascii();
            !text.is_empty()
                && text[0] != b'#'
                && text == new.trim_ascii()
                && old.trim_ascii_end() != new.trim_ascii_end()
        });
    moved.count() as u32
}

fn is_generated(text: &[u8]) -> bool {
    let header = text[..text.len().min(HEADER_BYTES)].to_ascii_lowercase();
    let says = |words: &[&str]| words.iter().any(|words| header.contains_str(words));
    says(&["generated"])
        && (says(&[
            "@generated",
            "<auto-generated",
            "do not edit",
            "do not modify",
        ]) || says(&[
            "file is automatically generated",
            "file was automatically generated",
            "file is auto-generated",
        ]))
}
