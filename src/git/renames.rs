//! Pairs deleted files with added ones, by git's rule that at least half of the content is shared.
//! gix-diff's tracker does the search.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::PathBuf;

use gix_diff::Rewrites;
use gix_diff::blob::{Pipeline, Platform, pipeline};
use gix_diff::rewrites::Tracker;
use gix_diff::rewrites::tracker::{self, ChangeKind};
use gix_object::tree::{EntryKind, EntryMode};
use gix_worktree::stack::State;
use gix_worktree::stack::state::{Attributes, attributes};

use super::file_change::{Blob, FileChange};
use super::objects::{MAX_TEXT_BYTES, Objects, UNREADABLE};
use crate::domain::{Context, Result};

/// Comparing every pair is quadratic. Past this many files on each side, as past git's
/// `diff.renameLimit`, only files that kept a name which no other has are compared.
const MAX_COMPARED_FILES: usize = 1000;

const IDENTICAL_CONTENT: Rewrites = Rewrites {
    percentage: None,
    copies: None,
    limit: MAX_COMPARED_FILES,
    track_empty: true,
};
const SIMILAR_CONTENT: Rewrites = Rewrites {
    percentage: Some(0.5),
    ..IDENTICAL_CONTENT
};

/// Returns the changes with each deletion and addition that make up a rename joined into one.
pub(super) fn pair(objects: &Objects, mut changes: Vec<FileChange>) -> Result<Vec<FileChange>> {
    let renames = find_renames(objects, &unpaired_files(&changes), IDENTICAL_CONTENT)?;
    join(&mut changes, &renames);

    let unpaired = unpaired_files(&changes);
    if has_both_kinds(&unpaired) {
        let mut comparable = Vec::new();
        for file in unpaired {
            if is_worth_comparing(objects, file.blob)? {
                comparable.push(file);
            }
        }
        let renames = find_renames(objects, &comparable, SIMILAR_CONTENT)?;
        join(&mut changes, &renames);
    }
    Ok(changes)
}

/// A deleted or added file, with its index among the changes.
#[derive(Clone, Copy)]
struct UnpairedFile<'a> {
    index: usize,
    kind: ChangeKind,
    blob: &'a Blob,
}

impl tracker::Change for UnpairedFile<'_> {
    fn id(&self) -> Option<&gix_hash::oid> {
        Some(&self.blob.id)
    }

    fn kind(&self) -> ChangeKind {
        self.kind
    }

    fn entry_mode(&self) -> EntryMode {
        EntryKind::Blob.into()
    }
}

/// A deletion and an addition that belong together, as indexes among the changes.
struct Rename {
    deletion: usize,
    addition: usize,
}

fn unpaired_files(changes: &[FileChange]) -> Vec<UnpairedFile<'_>> {
    let mut files = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let (kind, blob) = match (&change.old, &change.new) {
            (Some(old), None) => (ChangeKind::Deletion, old),
            (None, Some(new)) => (ChangeKind::Addition, new),
            _ => continue,
        };
        files.push(UnpairedFile { index, kind, blob });
    }
    files
}

fn has_both_kinds(files: &[UnpairedFile]) -> bool {
    let has = |kind| files.iter().any(|file| file.kind == kind);
    has(ChangeKind::Deletion) && has(ChangeKind::Addition)
}

/// Files that nobody wrote by hand, and those too large to be code, are never read.
fn is_worth_comparing(objects: &Objects, blob: &Blob) -> Result<bool> {
    if (objects.store().is_ignored_file)(&blob.path) {
        return Ok(false);
    }
    Ok(objects.size(blob.id)? <= MAX_TEXT_BYTES as u64)
}

fn find_renames(objects: &Objects, files: &[UnpairedFile], rule: Rewrites) -> Result<Vec<Rename>> {
    let mut renames = Vec::new();
    if !has_both_kinds(files) {
        return Ok(renames);
    }
    let mut tracker = Tracker::new(rule);
    for file in files {
        tracker.try_push_change(*file, file.blob.path.as_str().into());
    }
    tracker
        .emit(
            |destination, source| {
                if let Some(source) = source {
                    renames.push(Rename {
                        deletion: source.change.index,
                        addition: destination.change.index,
                    });
                }
                ControlFlow::Continue(())
            },
            &mut plain_blob_reader(objects.store().hash_kind),
            &objects.database,
            // This would supply the sources of copies, which are not looked for.
            |_| Ok::<_, Infallible>(()),
            tracker::Context::default(),
        )
        .or_environment(UNREADABLE)?;
    Ok(renames)
}

/// Moves each renamed file's old version into its addition, and drops the emptied deletion.
fn join(changes: &mut Vec<FileChange>, renames: &[Rename]) {
    for rename in renames {
        changes[rename.addition].old = changes[rename.deletion].old.take();
    }
    changes.retain(|change| change.old.is_some() || change.new.is_some());
}

/// What the tracker reads blobs through. It has no attributes, filters or working tree, so it runs
/// no program and gives each blob as it is stored.
fn plain_blob_reader(hash_kind: gix_hash::Kind) -> Platform {
    let no_filters = gix_filter::Pipeline::new(Default::default(), hash_kind, Default::default());
    let pipeline = Pipeline::new(
        pipeline::WorktreeRoots::default(),
        no_filters,
        Vec::new(),
        pipeline::Options::default(),
    );
    // Attribute files are looked up in a list of ids, and not on disk. That list is left empty.
    let no_attributes = Attributes::new(
        Default::default(),
        None,
        attributes::Source::IdMapping,
        Default::default(),
    );
    let attribute_stack = gix_worktree::Stack::new(
        PathBuf::new(),
        State::AttributesStack(no_attributes),
        Default::default(),
        Vec::new(),
        Vec::new(),
    );
    Platform::new(
        Default::default(),
        pipeline,
        pipeline::Mode::ToGit,
        attribute_stack,
    )
}

#[cfg(test)]
mod tests {
    use gix_object::{Kind, Write};

    use super::*;
    use crate::git::object_store::ObjectStore;

    const ORIGINAL: &str = "one\ntwo\nthree\nfour\n";
    const EDITED: &str = "one\ntwo\nthree\n4\n";
    const REWRITTEN: &str = "one\n2\n3\n4\n";

    /// Whether deleting the first text and adding the second counts as a rename.
    fn is_rename(extension: &str, old_text: &str, new_text: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let hash_kind = gix_hash::Kind::Sha1;
        let database = gix_odb::at(folder.path(), hash_kind).unwrap();
        let blob = |stem: &str, text: &str| Blob {
            path: format!("{stem}.{extension}"),
            id: database.write_buf(Kind::Blob, text.as_bytes()).unwrap(),
        };
        let deletion = FileChange {
            old: Some(blob("old", old_text)),
            new: None,
        };
        let addition = FileChange {
            old: None,
            new: Some(blob("new", new_text)),
        };
        let mut store = ObjectStore::new(folder.path().into(), folder.path(), hash_kind).unwrap();
        store.is_ignored_file = |path| path.ends_with(".lock");

        let changes = pair(&store.open().unwrap(), vec![deletion, addition]).unwrap();
        changes.iter().any(|change| change.renamed_from().is_some())
    }

    #[test]
    fn files_are_paired_if_they_share_half_and_ignored_ones_if_identical() {
        let cases = [
            ("c", ORIGINAL, ORIGINAL, true),
            ("c", ORIGINAL, EDITED, true),
            ("c", ORIGINAL, REWRITTEN, false),
            ("c", "", "", true),
            ("lock", ORIGINAL, ORIGINAL, true),
            ("lock", ORIGINAL, EDITED, false),
        ];
        for (extension, old_text, new_text, expected) in cases {
            let found = is_rename(extension, old_text, new_text);
            assert_eq!(found, expected, "{extension}: {old_text:?} to {new_text:?}");
        }
    }
}
