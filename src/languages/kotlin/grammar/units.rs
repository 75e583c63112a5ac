//! Which Kotlin nodes start a unit of an outline, and which count towards its fingerprint.

use tree_sitter::Node;

use super::nodes::{child_of_kind, declared_name, is_class, name_node};
use crate::syntax::tree::{SourceTree, children};
use crate::syntax::{Contribution, UnitKind, UnitStart};

pub const CONSTRUCTOR: &str = "constructor";

/// A companion object starts no unit, so its functions go by the name of its class.
pub fn unit_start<'t>(
    tree: &SourceTree,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<UnitStart<'t>> {
    match node.kind() {
        "function_declaration" => Some(UnitStart {
            parameters: parameter_types(tree, node),
            ..named(UnitKind::Method, tree, node)?
        }),
        "secondary_constructor" => Some(UnitStart {
            parameters: parameter_types(tree, node),
            ..UnitStart::labelled(UnitKind::Method, CONSTRUCTOR)
        }),
        "getter" | "setter" => accessor(tree, node),
        "property_declaration" | "anonymous_initializer" | "enum_entry" => {
            initializer(node, parent)
        }
        "class_body" => anonymous_class(tree, parent),
        kind if is_class(kind) => named(UnitKind::Class, tree, node),
        _ => None,
    }
}

/// Formatters add and remove commas and semicolons. The shape of the tree says all that those do.
pub fn contribution(tree: &SourceTree, node: Node) -> Contribution {
    match node.kind() {
        "," | ";" => Contribution::Nothing,
        // A bracket that starts a line starts a statement, though the grammar takes it for a call.
        "(" if starts_line(tree, node) => Contribution::Text("(".into()),
        "(" | ")" => Contribution::Nothing,
        // The children of these do not cover all their text.
        kind if kind.ends_with("_literal") && !has_code_inside(kind) => {
            Contribution::Text(tree.text(node).replace("\r\n", "\n"))
        }
        _ => Contribution::Everything,
    }
}

fn starts_line(tree: &SourceTree, node: Node) -> bool {
    let line_start = node.start_byte() - node.start_position().column;
    let before = &tree.source()[line_start..node.start_byte()];
    before.iter().all(u8::is_ascii_whitespace)
}

fn has_code_inside(literal_kind: &str) -> bool {
    matches!(
        literal_kind,
        "lambda_literal" | "object_literal" | "collection_literal"
    )
}

fn named<'t>(kind: UnitKind, tree: &SourceTree, declaration: Node<'t>) -> Option<UnitStart<'t>> {
    Some(UnitStart {
        label: declared_name(tree, declaration)?,
        ..UnitStart::named(kind, tree, name_node(declaration)?)
    })
}

/// An accessor with a body goes by its property, as `total()` or `total(value)`.
fn accessor<'t>(tree: &SourceTree, node: Node<'t>) -> Option<UnitStart<'t>> {
    child_of_kind(node, "function_body")?;
    let parameters = match node.kind() {
        "getter" => "()",
        _ => "(value)",
    };
    Some(UnitStart {
        parameters: parameters.into(),
        ..UnitStart::labelled(UnitKind::Method, &declared_name(tree, node)?)
    })
}

/// These have the JVM's names for the code that sets up a class, and an instance.
fn initializer<'t>(node: Node, parent: Node) -> Option<UnitStart<'t>> {
    let runs_once = match parent.kind() {
        "source_file" => true,
        "class_body" | "enum_class_body" => {
            let holder = parent.parent()?.kind();
            node.kind() == "enum_entry"
                || matches!(holder, "object_declaration" | "companion_object")
        }
        _ => return None,
    };
    let label = if runs_once { "<clinit>" } else { "<init>" };
    Some(UnitStart::labelled(UnitKind::Initializer, label))
}

fn anonymous_class<'t>(tree: &SourceTree, holder: Node) -> Option<UnitStart<'t>> {
    let label = match holder.kind() {
        "object_literal" => match child_of_kind(holder, "delegation_specifier") {
            Some(supertype) => format!("<{}>", simple_type(&tree.text(supertype))),
            None => "<object>".into(),
        },
        "enum_entry" => declared_name(tree, holder)?,
        _ => return None,
    };
    Some(UnitStart::labelled(UnitKind::Class, &label))
}

/// Gives a list such as `(Int, List)`, which tells overloads apart. A receiver comes first.
fn parameter_types(tree: &SourceTree, function: Node) -> String {
    let mut written_types = Vec::from_iter(function.child_by_field_name("receiver"));
    let list = child_of_kind(function, "function_value_parameters");
    for parameter in list.map_or_else(Vec::new, children) {
        if parameter.kind() == "parameter" {
            written_types.extend(children(parameter).pop());
        }
    }
    let simple = |written: &Node| simple_type(&tree.text(*written));
    let names: Vec<_> = written_types.iter().map(simple).collect();
    format!("({})", names.join(", "))
}

/// A type without its package, its arguments and its question mark.
fn simple_type(written: &str) -> String {
    if written.contains("->") {
        return "Function".into();
    }
    let dotted = written.split(['<', '(', '?']).next().unwrap_or_default();
    dotted.rsplit('.').next().unwrap_or_default().trim().into()
}
