//! A smallest set of changes whose undoing makes failing tests pass, as the user is shown it.

use bstr::ByteSlice;

use super::proof::CuredCount;
use crate::change::{Piece, PieceSet, Pieces};
use crate::domain::text::printable_source;
use crate::domain::{CommitId, LineSet};

#[derive(Clone)]
pub struct Cause {
    /// The methods that it lies in, the most suspicious first.
    pub methods: Vec<CauseMethod>,
    pub cured: CuredCount,
    /// What `git apply` needs in order to undo it.
    pub patch: Vec<u8>,
}

/// The part of a cause that lies in one method.
#[derive(Clone)]
pub struct CauseMethod {
    pub path: String,
    pub name: String,
    /// The line of its name, or of the gap that it left.
    pub line: u32,
    pub hunks: Vec<CauseHunk>,
}

/// Some old lines, and the new ones that took their place. Either may be none.
#[derive(Clone)]
pub struct CauseHunk {
    /// The new lines, or else the line after the gap.
    pub lines: LineSet,
    pub old_text: Vec<String>,
    pub new_text: Vec<String>,
    /// This is `None` if the change is not committed.
    pub commit: Option<CommitId>,
}

impl Cause {
    /// Names the methods, as in `total and 2 more`.
    pub fn in_brief(&self) -> String {
        match &self.methods[..] {
            [only] => only.name.clone(),
            [first, second] => format!("{} and {}", first.name, second.name),
            [first, others @ ..] => format!("{} and {} more", first.name, others.len()),
            [] => String::new(),
        }
    }
}

impl CauseMethod {
    /// Sorts the pieces by method. Imports are left out where they only serve the other pieces.
    pub fn list(pieces: &Pieces, chosen: &PieceSet) -> Vec<Self> {
        let only_serves_others = |index: usize| {
            let mut users = chosen.iter().filter(|&&user| !pieces.all[user].is_import);
            pieces.all[index].is_import
                && users.any(|&user| pieces.must_be_undone_with(user).contains(&index))
        };
        let shown = chosen.iter().filter(|&&index| !only_serves_others(index));
        let mut shown: Vec<_> = shown.map(|&index| &pieces.all[index]).collect();
        shown.sort_by_key(|piece| {
            (
                &piece.path,
                piece.method_line,
                &piece.method,
                piece.position,
            )
        });
        let is_same_method = |first: &&Piece, second: &&Piece| first.shares_method_with(second);
        let of_method = |own: &[&Piece]| Self {
            path: own[0].path.clone(),
            name: own[0].method.clone(),
            line: own[0].method_line,
            hunks: own.iter().map(|it| CauseHunk::of(pieces, it)).collect(),
        };
        shown.chunk_by(is_same_method).map(of_method).collect()
    }

    pub fn lines(&self) -> LineSet {
        let lines = self.hunks.iter().flat_map(|hunk| hunk.lines.iter());
        lines.collect()
    }
}

impl CauseHunk {
    fn of(pieces: &Pieces, piece: &Piece) -> Self {
        let as_text = |lines: Vec<&[u8]>| {
            let trimmed = lines.into_iter().map(|line| line.trim_end());
            trimmed.map(|line| line.to_str_lossy().into()).collect()
        };
        let mut lines: LineSet = piece.new_lines.iter().copied().collect();
        if lines.is_empty() {
            lines = LineSet::from_iter([piece.position]);
        }
        Self {
            lines,
            old_text: as_text(pieces.old_text(piece)),
            new_text: as_text(pieces.new_text(piece)),
            commit: None,
        }
    }

    pub fn origin(&self) -> String {
        match self.commit {
            Some(commit) => format!("from {}", commit.short()),
            None => "not committed".into(),
        }
    }

    /// One side's lines as they are shown, without the indentation that both sides share.
    pub fn unindented(&self, side: &[String]) -> Vec<String> {
        let lines = self.old_text.iter().chain(&self.new_text);
        let indentations = lines.filter_map(|line| line.find(|it| it != ' ' && it != '\t'));
        let shared = indentations.min().unwrap_or(0);
        let shown = |line: &String| printable_source(line.get(shared..).unwrap_or_default(), 0);
        side.iter().map(shown).collect()
    }

    pub fn first_line(&self) -> u32 {
        self.lines.iter().next().unwrap_or(1)
    }
}
