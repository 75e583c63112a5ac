//! Helpers for adding code that a language model wrote to an existing test file.

use std::collections::BTreeSet;

use super::test_file::{Snippet, TestFile};
use crate::syntax::{Piece, PieceKind};

/// The indentation of a class's members where the file shows none.
pub const DEFAULT_INDENTATION: &str = "    ";

/// Adds an import after the file's last one, unless the file has it already.
pub fn add_import(file: &mut TestFile, import: &str) {
    let pieces = file.pieces();
    if pieces
        .iter()
        .any(|piece| &file.source[piece.bytes.clone()] == import)
    {
        return;
    }
    let last_of_header = pieces
        .iter()
        .rfind(|piece| matches!(piece.kind, PieceKind::Import | PieceKind::Package));
    match last_of_header {
        Some(last) => file
            .source
            .insert_str(last.bytes.end, &format!("\n{import}")),
        None => file.source.insert_str(0, &format!("{import}\n")),
    }
}

/// The class that takes new methods: the one named after the file, or else the last one.
pub fn main_class<'a>(file: &TestFile, pieces: &'a [Piece]) -> Option<&'a Piece> {
    let mut classes = pieces.iter().filter(|piece| piece.kind == PieceKind::Class);
    let namesake = classes
        .clone()
        .find(|class| class.name.as_deref() == Some(file.stem()));
    namesake.or(classes.next_back())
}

/// The text to add to a `class` of the file, for those `members` of the `code` that have a name
/// which the class lacks. Each is indented like the class's own, and follows a blank line.
pub fn new_members_text(file: &TestFile, class: &Piece, code: &str, members: &[Piece]) -> String {
    let indentation = member_indentation(file, class);
    let mut names: BTreeSet<&String> = class
        .members
        .iter()
        .filter_map(|member| member.name.as_ref())
        .collect();
    let mut text = String::new();
    for member in members {
        let is_new = member.name.as_ref().is_some_and(|name| names.insert(name));
        if is_new {
            text += "\n\n";
            text += &reindented(
                Snippet {
                    code,
                    piece: member,
                },
                indentation,
            );
        }
    }
    text
}

/// The text of the snippet, with this indentation in place of its own.
pub fn reindented(snippet: Snippet, indentation: &str) -> String {
    let old_indentation = text_before_on_line(snippet.code, snippet.piece);
    let lines: Vec<&str> = snippet
        .text()
        .lines()
        .map(|line| line.strip_prefix(old_indentation).unwrap_or(line))
        .collect();
    textwrap::indent(&lines.join("\n"), indentation)
}

fn member_indentation<'a>(file: &'a TestFile, class: &Piece) -> &'a str {
    let Some(first_member) = class.members.first() else {
        return DEFAULT_INDENTATION;
    };
    let before = text_before_on_line(&file.source, first_member);
    let starts_its_line = before.trim().is_empty();
    if starts_its_line {
        before
    } else {
        DEFAULT_INDENTATION
    }
}

fn text_before_on_line<'a>(source: &'a str, piece: &Piece) -> &'a str {
    &source[piece.bytes.start - piece.column..piece.bytes.start]
}
