//! A file as the pieces that can be taken out of it or moved to another: imports, definitions, statements.

use std::ops::{Range, RangeInclusive};

use tree_sitter::Node;

use super::tree::{children, first_line, last_line};
use super::{Parsed, java};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Package,
    Import,
    Class,
    Function,
    Other,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: PieceKind,
    /// Of a class, a function or a variable.
    pub name: Option<String>,
    /// Decorators and annotations included.
    pub bytes: Range<usize>,
    pub lines: RangeInclusive<u32>,
    pub column: usize,
    /// A class's.
    pub members: Vec<Piece>,
}

pub fn pieces(parsed: &Parsed) -> Vec<Piece> {
    inside(parsed, parsed.tree.root_node())
}

fn inside(parsed: &Parsed, body: Node) -> Vec<Piece> {
    let piece = |node: Node| {
        let definition = node.child_by_field_name("definition").unwrap_or(node);
        let kind = match definition.kind() {
            "package_declaration" => PieceKind::Package,
            kind if kind.contains("import_") => PieceKind::Import,
            kind if kind == "class_definition" || java::TYPE_DECLARATIONS.contains(&kind) => {
                PieceKind::Class
            }
            "function_definition" | "method_declaration" => PieceKind::Function,
            _ => PieceKind::Other,
        };
        let name = match kind {
            PieceKind::Class | PieceKind::Function => parsed.field(definition, "name"),
            PieceKind::Other => match node.child_by_field_name("declarator") {
                Some(declarator) => parsed.field(declarator, "name"),
                None => node
                    .named_child(0)
                    .and_then(|assignment| parsed.field(assignment, "left")),
            },
            _ => None,
        };
        let body = definition
            .child_by_field_name("body")
            .filter(|_| kind == PieceKind::Class);
        Piece {
            kind,
            name: name.map(Into::into),
            bytes: node.byte_range(),
            lines: first_line(node)..=last_line(node),
            column: node.start_position().column,
            members: body.map(|body| inside(parsed, body)).unwrap_or_default(),
        }
    };
    children(body).into_iter().map(piece).collect()
}
