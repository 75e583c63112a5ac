//! Which Python nodes start a unit of an outline, and which count towards its fingerprint.

use tree_sitter::Node;

use crate::syntax::tree::SourceTree;
use crate::syntax::{Contribution, UnitKind, UnitStart};

const QUOTES: [char; 2] = ['"', '\''];

/// A class or a function starts at its first decorator, if it has any.
pub fn unit_start<'t>(
    tree: &SourceTree,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<UnitStart<'t>> {
    let definition = match node.kind() {
        "decorated_definition" => node.child_by_field_name("definition")?,
        "function_definition" | "class_definition" if parent.kind() != "decorated_definition" => {
            node
        }
        _ => return None,
    };
    let kind = match definition.kind() {
        "class_definition" => UnitKind::Class,
        _ => UnitKind::Method,
    };
    let name = definition.child_by_field_name("name")?;
    Some(UnitStart::named(kind, tree, name))
}

/// Formatters add brackets and commas, and change quotes. The shape of the tree says all that
/// those do.
pub fn contribution(tree: &SourceTree, node: Node, parent: Node) -> Contribution {
    match node.kind() {
        // Here a trailing comma makes a tuple, and the shape of the tree does not show it.
        "," if matches!(parent.kind(), "subscript" | "tuple_pattern") => Contribution::Everything,
        "," | "(" | ")" | ";" | "string_end" => Contribution::Nothing,
        "parenthesized_expression" => Contribution::ChildrenOnly,
        "string_start" => {
            let prefix = tree.text(node).trim_end_matches(QUOTES).to_lowercase();
            Contribution::Text(prefix)
        }
        "string" if parent.kind() == "expression_statement" => {
            let docstring = tree.text(node);
            let without_space = docstring.trim_matches(QUOTES).split_whitespace().collect();
            Contribution::Documentation(without_space)
        }
        // The children of these do not cover all their text.
        "string_content" | "format_specifier" => {
            Contribution::Text(tree.text(node).replace("\r\n", "\n"))
        }
        _ => Contribution::Everything,
    }
}
