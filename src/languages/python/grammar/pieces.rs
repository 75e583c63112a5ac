//! What each statement at the top of a Python file, or directly in a class, declares.

use std::borrow::Cow;

use tree_sitter::Node;

use super::nodes::without_decorators;
use crate::syntax::tree::SourceTree;
use crate::syntax::{PieceHeader, PieceKind};

pub fn header<'t, 's>(tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's> {
    let definition = without_decorators(node);
    let kind = match definition.kind() {
        "class_definition" => PieceKind::Class,
        "function_definition" => PieceKind::Function,
        kind if kind.contains("import_") => PieceKind::Import,
        _ => PieceKind::Other,
    };
    let name = match kind {
        PieceKind::Class | PieceKind::Function => tree.field_text(definition, "name"),
        PieceKind::Other => assigned_name(tree, node),
        PieceKind::Package | PieceKind::Import => None,
    };
    let class_body = match kind {
        PieceKind::Class => definition.child_by_field_name("body"),
        _ => None,
    };
    PieceHeader {
        kind,
        name,
        class_body,
    }
}

fn assigned_name<'s>(tree: &SourceTree<'s>, statement: Node) -> Option<Cow<'s, str>> {
    let assignment = statement.named_child(0)?;
    tree.field_text(assignment, "left")
}
