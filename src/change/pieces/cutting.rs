//! Cuts the change to one file into pieces.
//!
//! A line diff would not do: one of its hunks may hold the end of one method and the start of
//! another, and undoing it alone would give code that does not parse.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

use super::members::{Member, Version};
use super::piece::{Piece, PieceKind};
use crate::change::FileDiff;
use crate::domain::text::identifiers;
use crate::git::LineDiff;
use crate::languages::{self, file_unit_name};

pub fn pieces_of_modified_file(diff: &FileDiff) -> Vec<Piece> {
    if let Some(language) = languages::of_path(&diff.path)
        && let Some(old_outline) = &diff.old.outline
        && let Some(new_outline) = &diff.new.outline
    {
        let versions = Versions {
            diff,
            old: Version::new(&diff.old.text, old_outline, new_outline, language),
            new: Version::new(&diff.new.text, new_outline, old_outline, language),
        };
        return versions.pieces();
    }
    let mut pieces = Vec::new();
    for hunk in &diff.hunks {
        pieces.push(Piece {
            old_lines: (hunk.old.start + 1..=hunk.old.end).collect(),
            new_lines: (hunk.new.start + 1..=hunk.new.end).collect(),
            position: hunk.new.start + 1,
            ..Piece::empty(PieceKind::Edited, &diff.path, file_unit_name(&diff.path), 1)
        });
    }
    pieces
}

struct Versions<'a> {
    diff: &'a FileDiff,
    old: Version<'a>,
    new: Version<'a>,
}

impl Versions<'_> {
    fn pieces(&self) -> Vec<Piece> {
        let partners = self.partners();
        let mut pieces = Vec::new();
        // A removed member goes back behind the partner of the last member before it that has one.
        let mut next_new_member = 0;
        let words_kept_outside_methods = self.new.words_outside_methods();
        for (index, old) in self.old.members.iter().enumerate() {
            match partners.get(&index) {
                Some(&partner) => {
                    pieces.extend(self.edits_between(old, &self.new.members[partner]));
                    next_new_member = partner + 1;
                }
                None => {
                    let position = self.position_to_restore(old, next_new_member);
                    pieces.push(self.removal_of(old, position, &words_kept_outside_methods));
                }
            }
        }
        let matched: HashSet<_> = partners.into_values().collect();
        let old_words = identifiers(&self.diff.old.text);
        for (index, new) in self.new.members.iter().enumerate() {
            if !matched.contains(&index) {
                pieces.push(self.addition_of(new, &old_words));
            }
        }
        pieces
    }

    /// The index of the new member for each old one that has one. A method may move freely. A
    /// statement that moved counts as removed and added, since the order of statements matters.
    fn partners(&self) -> HashMap<usize, usize> {
        let keys_of = |version: &Version| -> String {
            let statements = version
                .members
                .iter()
                .filter(|member| !member.is_whole_unit);
            statements.map(|member| member.key.clone() + "\n").collect()
        };
        let old_keys = keys_of(&self.old);
        let new_keys = keys_of(&self.new);
        let old_key_list: Vec<_> = old_keys.lines().collect();
        let hunks = LineDiff::new(old_keys.as_bytes(), new_keys.as_bytes()).hunks();
        let unmatched_keys: HashSet<_> = hunks
            .into_iter()
            .flat_map(|hunk| hunk.old)
            .map(|index| old_key_list[index as usize])
            .collect();

        let new_members = self.new.members.iter().enumerate();
        let new_by_key: HashMap<_, _> = new_members.map(|(index, it)| (&it.key, index)).collect();
        let mut partners = HashMap::new();
        for (index, old) in self.old.members.iter().enumerate() {
            if let Some(&partner) = new_by_key.get(&old.key)
                && !unmatched_keys.contains(old.key.as_str())
            {
                partners.insert(index, partner);
            }
        }
        partners
    }

    /// Only lines with code are compared, so that no piece cuts a comment in two.
    fn edits_between(&self, old: &Member, new: &Member) -> Vec<Piece> {
        let old_code = self.old.code_lines(&old.lines);
        let new_code = self.new.code_lines(&new.lines);
        let old_text = self.old.text_of(&old_code);
        let new_text = self.new.text_of(&new_code);
        let mut pieces = Vec::new();
        for hunk in LineDiff::new(&old_text, &new_text).hunks() {
            let old_lines = &old_code[hunk.old.start as usize..hunk.old.end as usize];
            let new_lines = &new_code[hunk.new.start as usize..hunk.new.end as usize];
            let position = match new_code.get(hunk.new.start as usize) {
                Some(&line) => line,
                None => new.lines.end() + 1,
            };
            let mut unit = self.new.unit_on_line(position.min(*new.lines.end()));
            if new_lines.is_empty() {
                let old_name = &self.old.unit_on_line(old_lines[0]).name;
                let mut units = self.new.outline.units.iter();
                let namesake =
                    units.find(|it| it.name == *old_name && new.lines.contains(&it.line));
                unit = namesake.unwrap_or(unit);
            }
            pieces.push(Piece {
                old_lines: old_lines.into(),
                new_lines: new_lines.into(),
                position,
                ..Piece::empty(PieceKind::Edited, &self.diff.path, &unit.name, unit.line)
            });
        }
        pieces
    }

    /// What is indented further belongs to the class or block before, and must not be cut off.
    fn position_to_restore(&self, old: &Member, mut next_new_member: usize) -> u32 {
        let indentation = self.old.indentation_of(old);
        let is_inner = |member: &Member| self.new.indentation_of(member) > indentation;
        let members = &self.new.members;
        while members.get(next_new_member).is_some_and(is_inner) {
            next_new_member += 1;
        }
        match members[..next_new_member].last() {
            Some(before) => before.lines.end() + 1,
            None => members.first().map_or(1, |first| *first.lines.start()),
        }
    }

    fn removal_of(&self, old: &Member, position: u32, kept_words: &HashSet<String>) -> Piece {
        let unit = self.old.unit_on_line(*old.lines.start());
        let mut new_units = self.new.outline.units.iter();
        let namesake = new_units.find(|each| each.name == unit.name && each.kind == unit.kind);
        let method_line = namesake.map_or(position, |unit| unit.line);
        let mut names = BTreeSet::from_iter(old.name.clone());
        if old.name.is_none() {
            names.extend(self.old.words_of(old).difference(kept_words).cloned());
        } else if self.new.members.iter().any(|new| new.key == old.key) {
            // It has only moved, so nothing lacks it.
            names.clear();
        }
        Piece {
            old_lines: old.lines.clone().collect(),
            position,
            names,
            is_import: old.is_import,
            is_private: self.old.is_private(old),
            is_whole_unit: old.is_whole_unit,
            ..Piece::empty(PieceKind::Removed, &self.diff.path, &unit.name, method_line)
        }
    }

    fn addition_of(&self, new: &Member, old_words: &HashSet<String>) -> Piece {
        let unit = self.new.unit_on_line(*new.lines.start());
        let mut names = BTreeSet::from_iter(new.name.clone());
        if names.is_empty() {
            names.extend(self.new.words_of(new).difference(old_words).cloned());
        }
        Piece {
            new_lines: new.lines.clone().collect(),
            position: *new.lines.start(),
            names,
            is_import: new.is_import,
            is_private: self.new.is_private(new),
            is_whole_unit: new.is_whole_unit,
            ..Piece::empty(PieceKind::Added, &self.diff.path, &unit.name, unit.line)
        }
    }
}

/// A file that was added or deleted is one piece, which other code knows by the file's name.
pub fn piece_of_whole_file(kind: PieceKind, path: &str, text: &[u8]) -> Piece {
    let mut piece = Piece::empty(kind, path, file_unit_name(path), 1);
    let lines = (1..=text.lines().count() as u32).collect();
    match kind {
        PieceKind::Removed => piece.old_lines = lines,
        _ => piece.new_lines = lines,
    }
    let mut steps = path.rsplit('/').filter_map(|step| step.split('.').next());
    // A file with a name such as `__init__` stands for its folder.
    let name = steps.find(|step| !step.starts_with("__"));
    piece.names.extend(name.map(String::from));
    piece.is_whole_file = true;
    piece
}
