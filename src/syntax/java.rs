//! What Java's grammar means for an outline.

use tree_sitter::Node;

use super::outline::{Meaning, Opening};
use super::tree::children;
use super::{Parsed, UnitKind};

pub(super) const TYPE_DECLARATIONS: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub(super) fn opening<'t>(
    parsed: &Parsed,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<Opening<'t>> {
    let unnamed = |kind, label: &str| {
        Some(Opening {
            kind,
            label: label.into(),
            parameters: String::new(),
            name: None,
        })
    };
    let named = |kind, parameters| {
        let name = node.child_by_field_name("name")?;
        Some(Opening {
            kind,
            label: parsed.text(name).into(),
            parameters,
            name: Some(name),
        })
    };
    match (node.kind(), parent.kind()) {
        (
            "method_declaration"
            | "constructor_declaration"
            | "annotation_type_element_declaration",
            _,
        ) => named(UnitKind::Method, parameter_types(parsed, node)),
        ("compact_constructor_declaration", _) => {
            named(UnitKind::Method, parameter_types(parsed, parent.parent()?))
        }
        ("class_body", "object_creation_expression") => unnamed(
            UnitKind::Class,
            &format!("<{}>", simple_type(&parsed.field(parent, "type")?)),
        ),
        ("class_body", "enum_constant") => unnamed(UnitKind::Class, &parsed.field(parent, "name")?),
        ("static_initializer" | "enum_constant" | "constant_declaration", _) => {
            unnamed(UnitKind::Initializer, "<clinit>")
        }
        ("field_declaration", _) if has_modifier(node, "static") => {
            unnamed(UnitKind::Initializer, "<clinit>")
        }
        ("field_declaration", _) | ("block", "class_body" | "enum_body_declarations") => {
            unnamed(UnitKind::Initializer, "<init>")
        }
        (kind, _) if TYPE_DECLARATIONS.contains(&kind) => named(UnitKind::Class, String::new()),
        _ => None,
    }
}

pub(super) fn meaning(node: Node) -> Meaning {
    match node.kind() {
        "," | "(" | ")" => Meaning::Nothing,
        "parenthesized_expression" => Meaning::Transparent,
        _ => Meaning::Usual,
    }
}

pub(super) fn modifiers(declaration: Node) -> Vec<Node> {
    let list = declaration
        .child(0)
        .filter(|first| first.kind() == "modifiers");
    list.map(|list| list.children(&mut list.walk()).collect())
        .unwrap_or_default()
}

pub(super) fn has_modifier(declaration: Node, word: &str) -> bool {
    modifiers(declaration)
        .iter()
        .any(|modifier| modifier.kind() == word)
}

/// `(int, List, String...)`, which tells overloads apart.
fn parameter_types(parsed: &Parsed, declaration: Node) -> String {
    let type_of = |parameter: Node| {
        let written = children(parameter)
            .into_iter()
            .find(|child| child.kind() != "modifiers")?;
        let suffix = match parameter.kind() {
            "spread_parameter" => "...".into(),
            "formal_parameter" => parsed.field(parameter, "dimensions").unwrap_or_default(),
            _ => return None,
        };
        Some(simple_type(&parsed.text(written)) + &suffix)
    };
    let parameters = declaration
        .child_by_field_name("parameters")
        .map(children)
        .unwrap_or_default();
    format!(
        "({})",
        parameters
            .into_iter()
            .filter_map(type_of)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// Without package, type arguments or spaces.
fn simple_type(written: &str) -> String {
    let mut depth = 0;
    let outside = written.chars().filter(|c| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0 && *c != '>' && !c.is_whitespace()
    });
    outside
        .collect::<String>()
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .into()
}
