//! Takes pieces out of a source file in such a way that the rest still parses.

use std::ops::Range;

use regex::Regex;

use crate::domain::LineSet;
use crate::syntax::{Piece, PieceKind};

/// Takes out the innermost of the `pieces` on each of the `lines`, and leaves one final newline.
///
/// `empty_class_body` is given for a language that allows no empty class. A class that loses all
/// its members then goes too, unless other code names it, in which case it gets that body.
pub(super) fn remove_pieces(
    source: &mut String,
    pieces: &[Piece],
    lines: &LineSet,
    empty_class_body: Option<&'static str>,
) {
    let mut planner = CutPlanner {
        source,
        lines,
        empty_class_body,
        cuts: Vec::new(),
    };
    planner.plan_all(pieces);
    let cuts = planner.cuts;

    // Going backwards keeps the positions of the earlier cuts right.
    for cut in cuts.into_iter().rev() {
        match cut.replacement {
            Some(replacement) => source.replace_range(cut.bytes, replacement),
            None => source.replace_range(with_surrounding_space(source, cut.bytes), ""),
        }
    }
    source.truncate(source.trim_end().len());
    source.push('\n');
}

/// A pattern that matches the name wherever it is not part of a longer one.
pub(super) fn whole_word(name: &str) -> Regex {
    let pattern = format!(r"\b{}\b", regex::escape(name));
    Regex::new(&pattern).expect("an escaped name is a valid pattern")
}

/// A range of the source that is removed, or replaced.
struct Cut {
    bytes: Range<usize>,
    replacement: Option<&'static str>,
}

/// Walks the pieces of a file, and lists the cuts that take the lines out of it.
struct CutPlanner<'a> {
    source: &'a str,
    lines: &'a LineSet,
    empty_class_body: Option<&'static str>,
    /// The cuts so far, in the order of the source.
    cuts: Vec<Cut>,
}

impl CutPlanner<'_> {
    /// Plans the cuts among these pieces, and gives how many of them go entirely.
    fn plan_all(&mut self, pieces: &[Piece]) -> usize {
        let mut removed = 0;
        for piece in pieces {
            let is_hit = self.lines.iter().any(|line| piece.lines.contains(&line));
            if is_hit && self.plan(piece) {
                removed += 1;
            }
        }
        removed
    }

    /// Plans the cuts in a piece that has one of the lines, and says whether it goes entirely.
    fn plan(&mut self, piece: &Piece) -> bool {
        let first_inner_cut = self.cuts.len();
        let members_removed = self.plan_all(&piece.members);
        if self.cuts.len() > first_inner_cut {
            let is_emptied_class =
                piece.kind == PieceKind::Class && members_removed == piece.members.len();
            if !is_emptied_class || self.empty_class_body.is_none() {
                return false;
            }
            if self.is_named_elsewhere(piece) {
                self.cuts[first_inner_cut].replacement = self.empty_class_body;
                return false;
            }
            self.cuts.truncate(first_inner_cut);
        }
        self.cuts.push(Cut {
            bytes: piece.bytes.clone(),
            replacement: None,
        });
        true
    }

    fn is_named_elsewhere(&self, piece: &Piece) -> bool {
        let name = piece.name.as_deref().unwrap_or_default();
        whole_word(name).find_iter(self.source).count() > 1
    }
}

/// Widens a cut by its indentation and the blank lines after it, unless it shares a line.
fn with_surrounding_space(source: &str, bytes: Range<usize>) -> Range<usize> {
    let before = source[..bytes.start].trim_end_matches([' ', '\t']);
    let starts_its_line = before.is_empty() || before.ends_with('\n');
    let after = &source[bytes.end..];
    let space_after = &after[..after.len() - after.trim_start().len()];
    match space_after.rfind('\n') {
        Some(last_newline) if starts_its_line => before.len()..bytes.end + last_newline + 1,
        _ => bytes,
    }
}
