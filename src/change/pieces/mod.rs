//! A change as small pieces, any set of which can be undone.

mod cutting;
mod members;
mod piece;
#[cfg(test)]
mod tests;
mod ties;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use bstr::ByteSlice;

use super::file_diff::{FileDiff, FileStatus};
use crate::domain::Result;
use crate::domain::text::identifiers;
use crate::git::unified_diff;
pub use piece::{Piece, PieceKind};

/// Pieces, by their indices in [`Pieces::all`].
pub type PieceSet = BTreeSet<usize>;

/// The pieces of a change, with the texts that they were cut from.
#[derive(Default)]
pub struct Pieces {
    pub all: Vec<Piece>,
    files: BTreeMap<String, FileLines>,
    /// For each piece, the others that must be undone with it.
    needs: Vec<Vec<usize>>,
}

/// The lines of both versions of a file, with their line breaks.
struct FileLines {
    old: Vec<Vec<u8>>,
    new: Vec<Vec<u8>>,
}

impl Pieces {
    /// The diffs must have their outlines. A renamed file counts as one deleted and one added, and
    /// the edits to it can also be undone under its new name.
    pub fn of<'a>(diffs: impl IntoIterator<Item = &'a FileDiff>) -> Self {
        let mut pieces = Self::default();
        let mut old_words = ties::WordsByPath::new();
        for diff in diffs {
            let old = &diff.old.text;
            let new = &diff.new.text;
            old_words.insert(diff.old_path().into(), identifiers(old));
            if diff.status == FileStatus::Modified {
                pieces.add_file(&diff.path, old, new, cutting::pieces_of_modified_file(diff));
                continue;
            }
            if diff.status != FileStatus::Added {
                let piece = cutting::piece_of_whole_file(PieceKind::Removed, diff.old_path(), old);
                pieces.add_file(diff.old_path(), old, b"", vec![piece]);
            }
            if diff.status != FileStatus::Deleted {
                let mut own = vec![cutting::piece_of_whole_file(
                    PieceKind::Added,
                    &diff.path,
                    new,
                )];
                if diff.status == FileStatus::Renamed {
                    own.extend(cutting::pieces_of_modified_file(diff));
                }
                pieces.add_file(&diff.path, old, new, own);
            }
        }
        pieces.needs = ties::needs_of(&pieces.all, &old_words);
        pieces
    }

    fn add_file(&mut self, path: &str, old: &[u8], new: &[u8], pieces: Vec<Piece>) {
        let lines_of = |text: &[u8]| text.lines_with_terminator().map(Vec::from).collect();
        let lines = FileLines {
            old: lines_of(old),
            new: lines_of(new),
        };
        self.files.insert(path.into(), lines);
        for mut piece in pieces {
            piece.old_words = identifiers(&self.old_text(&piece).concat());
            piece.new_words = identifiers(&self.new_text(&piece).concat());
            self.all.push(piece);
        }
    }

    pub fn old_text(&self, piece: &Piece) -> Vec<&[u8]> {
        numbered_lines(&self.files[&piece.path].old, &piece.old_lines)
    }

    pub fn new_text(&self, piece: &Piece) -> Vec<&[u8]> {
        numbered_lines(&self.files[&piece.path].new, &piece.new_lines)
    }

    /// The pieces that must be undone if this one is, leaving aside what those need in turn.
    pub fn must_be_undone_with(&self, piece: usize) -> &[usize] {
        &self.needs[piece]
    }

    /// Adds all the pieces without which these cannot be undone.
    pub fn with_all_needed(&self, chosen: impl IntoIterator<Item = usize>) -> PieceSet {
        let mut all = PieceSet::new();
        let mut waiting = Vec::from_iter(chosen);
        while let Some(piece) = waiting.pop() {
            if all.insert(piece) {
                waiting.extend(&self.needs[piece]);
            }
        }
        all
    }

    /// The content of each file in which these pieces are undone. `None` removes the file.
    pub fn undo(&self, chosen: &PieceSet) -> BTreeMap<String, Option<Vec<u8>>> {
        let mut pieces_by_path = BTreeMap::<&String, Vec<&Piece>>::new();
        for piece in chosen.iter().map(|&index| &self.all[index]) {
            pieces_by_path.entry(&piece.path).or_default().push(piece);
        }
        let mut contents = BTreeMap::new();
        for (path, pieces) in pieces_by_path {
            let mut content = None;
            let adds_file = |piece: &&Piece| piece.is_whole_file && piece.kind == PieceKind::Added;
            if !pieces.iter().any(adds_file) {
                content = Some(self.undo_in_file(&self.files[path], pieces));
            }
            contents.insert(path.clone(), content);
        }
        contents
    }

    /// What `git apply` needs in order to undo these pieces.
    pub fn patch(&self, chosen: &PieceSet) -> Result<Vec<u8>> {
        let mut patch = Vec::new();
        for (path, undone) in self.undo(chosen) {
            let mut pieces = chosen.iter().map(|&index| &self.all[index]);
            let mut present = Some(self.files[&path].new.concat());
            if pieces.any(|it| it.path == path && it.is_whole_file && it.kind == PieceKind::Removed)
            {
                present = None;
            }
            patch.extend(unified_diff(&path, present.as_deref(), undone.as_deref())?);
        }
        Ok(patch)
    }

    fn undo_in_file(&self, file: &FileLines, mut pieces: Vec<&Piece>) -> Vec<u8> {
        pieces.sort_by_key(|piece| (piece.position, piece.old_lines.first()));
        let dropped: HashSet<_> = pieces.iter().flat_map(|piece| &piece.new_lines).collect();
        let mut waiting = pieces.iter().peekable();
        let mut text = Vec::new();
        for number in 1..=file.new.len() as u32 + 1 {
            while let Some(piece) = waiting.next_if(|piece| piece.position <= number) {
                if piece.is_whole_unit && piece.kind == PieceKind::Removed {
                    append_line(&mut text, b"\n");
                }
                for line in self.old_text(piece) {
                    append_line(&mut text, line);
                }
            }
            if let Some(line) = file.new.get(number as usize - 1)
                && !dropped.contains(&number)
            {
                append_line(&mut text, line);
            }
        }
        text
    }
}

fn numbered_lines<'a>(lines: &'a [Vec<u8>], numbers: &[u32]) -> Vec<&'a [u8]> {
    let found = numbers.iter().filter_map(|&it| lines.get(it as usize - 1));
    found.map(Vec::as_slice).collect()
}

/// The last line of a version may lack its line break, which it needs once another follows it.
fn append_line(text: &mut Vec<u8>, line: &[u8]) {
    if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text.extend_from_slice(line);
}
