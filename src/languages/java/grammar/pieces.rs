//! What each declaration at the top of a Java file, or directly in a class, declares.

use std::borrow::Cow;

use tree_sitter::Node;

use super::nodes::is_type_declaration;
use crate::syntax::tree::SourceTree;
use crate::syntax::{PieceHeader, PieceKind};

pub fn header<'t, 's>(tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's> {
    let kind = match node.kind() {
        "package_declaration" => PieceKind::Package,
        "import_declaration" => PieceKind::Import,
        "method_declaration" => PieceKind::Function,
        kind if is_type_declaration(kind) => PieceKind::Class,
        _ => PieceKind::Other,
    };
    let name = match kind {
        PieceKind::Class | PieceKind::Function => tree.field_text(node, "name"),
        PieceKind::Other => variable_name(tree, node),
        PieceKind::Package | PieceKind::Import => None,
    };
    let class_body = match kind {
        PieceKind::Class => node.child_by_field_name("body"),
        _ => None,
    };
    PieceHeader {
        kind,
        name,
        class_body,
    }
}

/// The first variable that a declaration declares, or the one that a statement assigns to.
fn variable_name<'s>(tree: &SourceTree<'s>, node: Node) -> Option<Cow<'s, str>> {
    match node.child_by_field_name("declarator") {
        Some(declarator) => tree.field_text(declarator, "name"),
        None => tree.field_text(node.named_child(0)?, "left"),
    }
}
