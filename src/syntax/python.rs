//! What Python's grammar means for an outline.

use tree_sitter::Node;

use super::outline::{Meaning, Opening};
use super::{Parsed, UnitKind};

pub(super) fn opening<'t>(
    parsed: &Parsed,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<Opening<'t>> {
    let definition = match node.kind() {
        "decorated_definition" => node.child_by_field_name("definition")?,
        "function_definition" | "class_definition" if parent.kind() != "decorated_definition" => {
            node
        }
        _ => return None,
    };
    let name = definition.child_by_field_name("name")?;
    let kind = if definition.kind() == "class_definition" {
        UnitKind::Class
    } else {
        UnitKind::Method
    };
    Some(Opening {
        kind,
        label: parsed.text(name).into(),
        parameters: String::new(),
        name: Some(name),
    })
}

/// Formatters add brackets and commas and change quotes. The tree's shape says all that those do.
pub(super) fn meaning(parsed: &Parsed, node: Node, parent: Node) -> Meaning {
    match node.kind() {
        "," if matches!(parent.kind(), "subscript" | "tuple_pattern") => Meaning::Usual,
        "," | "(" | ")" | ";" | "string_end" => Meaning::Nothing,
        "parenthesized_expression" => Meaning::Transparent,
        "string_start" => Meaning::Text(
            parsed
                .text(node)
                .trim_end_matches(['"', '\''])
                .to_lowercase(),
        ),
        "string" if parent.kind() == "expression_statement" => Meaning::Prose(
            parsed
                .text(node)
                .trim_matches(['"', '\''])
                .split_whitespace()
                .collect(),
        ),
        // Their children do not cover all their text.
        "string_content" | "format_specifier" => {
            Meaning::Text(parsed.text(node).replace("\r\n", "\n"))
        }
        _ => Meaning::Usual,
    }
}
