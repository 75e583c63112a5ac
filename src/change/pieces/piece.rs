//! One piece of a change.

use std::collections::{BTreeSet, HashSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    /// A whole method, statement or file is new.
    Added,
    Removed,
    /// Some lines differ inside a member that both versions have.
    Edited,
}

/// The smallest part of a change that is undone by itself. Lines are counted from one.
#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: PieceKind,
    pub path: String,
    /// The unit that it lies in, and the line of that unit's name or of the gap that it left.
    pub method: String,
    pub method_line: u32,
    /// Undoing the piece takes out the new lines, and puts the old ones before `position`.
    pub old_lines: Vec<u32>,
    pub new_lines: Vec<u32>,
    pub position: u32,
    pub is_import: bool,
    /// The identifiers on its new lines.
    pub new_words: HashSet<String>,
    pub(super) old_words: HashSet<String>,
    /// The names that an added or removed piece defines.
    pub(super) names: BTreeSet<String>,
    /// Only its own file can use those names.
    pub(super) is_private: bool,
    pub(super) is_whole_unit: bool,
    pub(super) is_whole_file: bool,
}

impl Piece {
    pub fn shares_method_with(&self, other: &Self) -> bool {
        self.path == other.path
            && self.method == other.method
            && self.method_line == other.method_line
    }

    pub(super) fn empty(kind: PieceKind, path: &str, method: &str, method_line: u32) -> Self {
        Self {
            kind,
            path: path.into(),
            method: method.into(),
            method_line,
            old_lines: Vec::new(),
            new_lines: Vec::new(),
            position: 1,
            is_import: false,
            new_words: HashSet::new(),
            old_words: HashSet::new(),
            names: BTreeSet::new(),
            is_private: false,
            is_whole_unit: false,
            is_whole_file: false,
        }
    }
}
