//! Divides a file into the pieces that can be taken out of it, or moved to another file.

use std::ops::{Range, RangeInclusive};

use tree_sitter::Node;

use super::grammar::PieceKind;
use super::parsed::Parsed;
use super::tree::{children, first_line, last_line};

/// An import, a definition or a statement, at the top of a file or directly in a class.
#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: PieceKind,
    /// The name of the class, function or variable.
    pub name: Option<String>,
    /// Where it lies, with its decorators and annotations.
    pub bytes: Range<usize>,
    pub lines: RangeInclusive<u32>,
    /// How many bytes of its first line come before it.
    pub column: usize,
    /// The pieces inside it, if it is a class.
    pub members: Vec<Piece>,
}

/// The pieces at the top of the file, in source order.
pub fn pieces(parsed: &Parsed) -> Vec<Piece> {
    pieces_in(parsed, parsed.tree().root())
}

fn pieces_in(parsed: &Parsed, body: Node) -> Vec<Piece> {
    children(body)
        .into_iter()
        .map(|node| piece(parsed, node))
        .collect()
}

fn piece(parsed: &Parsed, node: Node) -> Piece {
    let header = parsed.grammar.piece_header(parsed.tree(), node);
    let members = match header.class_body {
        Some(body) => pieces_in(parsed, body),
        None => Vec::new(),
    };
    Piece {
        kind: header.kind,
        name: header.name.map(String::from),
        bytes: node.byte_range(),
        lines: first_line(node)..=last_line(node),
        column: node.start_position().column,
        members,
    }
}
