//! Pairs deleted files with added ones, by git's rule that at least half of the content is shared.

use std::collections::VecDeque;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::file_change::{Blob, FileChange};
use super::objects::{Content, Objects};
use crate::domain::text::file_name;
use crate::domain::{ObjectId, Result};

const MIN_SIMILARITY: f64 = 0.5;
/// Comparing every pair is quadratic. Past this many pairs, as past git's `diff.renameLimit`, only
/// files that kept their name are compared.
const MAX_PAIRS: usize = 1000 * 1000;

/// Returns the changes with each deletion and addition that make up a rename joined into one.
pub(super) fn pair(objects: &Objects, changes: Vec<FileChange>) -> Result<Vec<FileChange>> {
    let mut pairing = Pairing::new(changes);
    if pairing.has_files_on_both_sides() {
        let with_same_name = pairing.identical_files(NameRule::MustMatch);
        let with_any_name = pairing.identical_files(NameRule::MayDiffer);
        pairing.accept(with_same_name);
        pairing.accept(with_any_name);
    }
    if pairing.has_files_on_both_sides() {
        pairing.accept(pairing.similar_files(objects)?);
    }
    Ok(pairing.into_changes())
}

/// The state of the search. A file that finds its partner leaves `None` in its place, so that the
/// indexes of the others hold.
struct Pairing {
    /// The edits, and the renames found so far.
    paired: Vec<FileChange>,
    deleted: Vec<Option<Blob>>,
    added: Vec<Option<Blob>>,
}

/// A possible rename, as indexes into [`Pairing`]'s lists.
struct Candidate {
    deleted: usize,
    added: usize,
    similarity: f64,
}

/// Whether two files must have the same file name to be compared.
#[derive(Clone, Copy)]
enum NameRule {
    MustMatch,
    MayDiffer,
}

impl NameRule {
    /// A key that is equal for the paths that may be compared.
    fn key(self, path: &str) -> &str {
        match self {
            Self::MustMatch => file_name(path),
            Self::MayDiffer => "",
        }
    }
}

impl Pairing {
    fn new(changes: Vec<FileChange>) -> Self {
        let mut paired = Vec::new();
        let mut deleted = Vec::new();
        let mut added = Vec::new();
        for change in changes {
            match (&change.old, &change.new) {
                (Some(_), None) => deleted.push(change.old),
                (None, Some(_)) => added.push(change.new),
                _ => paired.push(change),
            }
        }
        Self {
            paired,
            deleted,
            added,
        }
    }

    fn has_files_on_both_sides(&self) -> bool {
        self.deleted.iter().any(Option::is_some) && self.added.iter().any(Option::is_some)
    }

    /// Takes the candidates in order, passing over those with a file that is already paired.
    fn accept(&mut self, candidates: Vec<Candidate>) {
        for candidate in candidates {
            let old = &mut self.deleted[candidate.deleted];
            let new = &mut self.added[candidate.added];
            if old.is_some() && new.is_some() {
                self.paired.push(FileChange {
                    old: old.take(),
                    new: new.take(),
                });
            }
        }
    }

    fn into_changes(self) -> Vec<FileChange> {
        let mut changes = self.paired;
        for old in self.deleted.into_iter().filter(Option::is_some) {
            changes.push(FileChange { old, new: None });
        }
        for new in self.added.into_iter().filter(Option::is_some) {
            changes.push(FileChange { old: None, new });
        }
        changes
    }

    /// Gives each added file the first deleted one with the same content that is still free.
    fn identical_files(&self, names: NameRule) -> Vec<Candidate> {
        let mut deleted_by_key: FxHashMap<(ObjectId, &str), VecDeque<usize>> = FxHashMap::default();
        for (index, blob) in unpaired(&self.deleted) {
            let key = (blob.id, names.key(&blob.path));
            deleted_by_key.entry(key).or_default().push_back(index);
        }
        let mut candidates = Vec::new();
        for (added, blob) in unpaired(&self.added) {
            let same = deleted_by_key.get_mut(&(blob.id, names.key(&blob.path)));
            if let Some(deleted) = same.and_then(VecDeque::pop_front) {
                candidates.push(Candidate {
                    deleted,
                    added,
                    similarity: 1.0,
                });
            }
        }
        candidates
    }

    /// The pairs of text files that share enough of their lines, the most similar first.
    fn similar_files(&self, objects: &Objects) -> Result<Vec<Candidate>> {
        let deleted_files = HashedFile::read_all(objects, &self.deleted)?;
        let added_files = HashedFile::read_all(objects, &self.added)?;
        let names = if deleted_files.len() * added_files.len() <= MAX_PAIRS {
            NameRule::MayDiffer
        } else {
            NameRule::MustMatch
        };
        let mut deleted_by_key: FxHashMap<&str, Vec<&HashedFile>> = FxHashMap::default();
        for deleted in &deleted_files {
            let key = names.key(deleted.path);
            deleted_by_key.entry(key).or_default().push(deleted);
        }

        let mut candidates = Vec::new();
        for added in &added_files {
            let Some(comparable) = deleted_by_key.get(names.key(added.path)) else {
                continue;
            };
            for deleted in comparable {
                let similarity = deleted.similarity(added);
                if similarity >= MIN_SIMILARITY {
                    candidates.push(Candidate {
                        deleted: deleted.index,
                        added: added.index,
                        similarity,
                    });
                }
            }
        }
        candidates.sort_by(|left, right| right.similarity.total_cmp(&left.similarity));
        Ok(candidates)
    }
}

/// The files that have no partner yet, with their indexes.
fn unpaired(blobs: &[Option<Blob>]) -> impl Iterator<Item = (usize, &Blob)> {
    blobs
        .iter()
        .enumerate()
        .filter_map(|(index, blob)| Some((index, blob.as_ref()?)))
}

/// A text file as the hashes of its lines.
struct HashedFile<'a> {
    index: usize,
    path: &'a str,
    bytes: usize,
    sorted_lines: Vec<HashedLine>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedLine {
    hash: u64,
    /// The length of the line, with one byte for its ending, whichever ending it has.
    bytes: usize,
}

impl<'a> HashedFile<'a> {
    /// Hashes the unpaired files that are text and that somebody wrote by hand.
    fn read_all(objects: &Objects, blobs: &'a [Option<Blob>]) -> Result<Vec<Self>> {
        let is_ignored_file = objects.store().is_ignored_file;
        let mut files = Vec::new();
        for (index, blob) in unpaired(blobs) {
            if !is_ignored_file(&blob.path)
                && let Content::Text(text) = objects.content(blob.id)?
            {
                files.push(Self::new(index, &blob.path, &text));
            }
        }
        Ok(files)
    }

    fn new(index: usize, path: &'a str, text: &[u8]) -> Self {
        let mut lines: Vec<_> = text
            .lines()
            .map(|line| HashedLine {
                hash: xxh3_64(line),
                bytes: line.len() + 1,
            })
            .collect();
        lines.sort_unstable();
        Self {
            index,
            path,
            bytes: lines.iter().map(|line| line.bytes).sum(),
            sorted_lines: lines,
        }
    }

    /// The share of the larger file's bytes that lie in lines which both files have. It is zero if
    /// the sizes alone rule out [`MIN_SIMILARITY`].
    fn similarity(&self, other: &Self) -> f64 {
        let larger_bytes = self.bytes.max(other.bytes).max(1) as f64;
        let smaller_bytes = self.bytes.min(other.bytes) as f64;
        if smaller_bytes < larger_bytes * MIN_SIMILARITY {
            return 0.0;
        }
        let mut shared_bytes = 0;
        let mut our_index = 0;
        let mut their_index = 0;
        while let Some(ours) = self.sorted_lines.get(our_index)
            && let Some(theirs) = other.sorted_lines.get(their_index)
        {
            // The smaller line is passed, or both if they are equal. Hashes compare at random, so
            // this is written without branches, which the processor could not predict.
            shared_bytes += if ours == theirs { ours.bytes } else { 0 };
            our_index += usize::from(ours <= theirs);
            their_index += usize::from(theirs <= ours);
        }
        shared_bytes as f64 / larger_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_is_the_share_of_bytes_in_common_lines() {
        let cases = [
            ("a\nb\nc\nd\n", "d\nc\nb\na\n", 1.0),
            ("a\nb\nc\nd\n", "a\r\nb\r\nc\r\nd", 1.0),
            ("a\nb\nc\nd\n", "a\nb\nc\nx\n", 0.75),
            ("a\na\na\na\n", "a\na\n", 0.5),
            ("a\nb\nc\nd\n", "a\n", 0.0),
            ("", "", 0.0),
        ];
        for (old_text, new_text, expected) in cases {
            let old = HashedFile::new(0, "old", old_text.as_bytes());
            let new = HashedFile::new(0, "new", new_text.as_bytes());
            assert_eq!(old.similarity(&new), expected, "{old_text:?} {new_text:?}");
        }
    }
}
