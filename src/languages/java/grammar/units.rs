//! Which Java nodes start a unit of an outline, and which count towards its fingerprint.

use tree_sitter::Node;

use super::nodes::{has_modifier, is_type_declaration, last_step, parameters};
use crate::syntax::tree::{SourceTree, children};
use crate::syntax::{Contribution, UnitKind, UnitStart};

/// The JVM's name for the code that sets up a class.
const STATIC_INITIALIZER: &str = "<clinit>";

/// The JVM's name for the code that sets up an instance.
const INSTANCE_INITIALIZER: &str = "<init>";

pub fn unit_start<'t>(
    tree: &SourceTree,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<UnitStart<'t>> {
    match node.kind() {
        "method_declaration"
        | "constructor_declaration"
        | "annotation_type_element_declaration" => method(tree, node, node),
        // A record's compact constructor takes the record's components.
        "compact_constructor_declaration" => method(tree, node, parent.parent()?),
        "class_body" => anonymous_class(tree, parent),
        "static_initializer" | "enum_constant" | "constant_declaration" => {
            initializer(STATIC_INITIALIZER)
        }
        "field_declaration" if has_modifier(node, "static") => initializer(STATIC_INITIALIZER),
        "field_declaration" => initializer(INSTANCE_INITIALIZER),
        "block" if matches!(parent.kind(), "class_body" | "enum_body_declarations") => {
            initializer(INSTANCE_INITIALIZER)
        }
        kind if is_type_declaration(kind) => {
            let name = node.child_by_field_name("name")?;
            Some(UnitStart::named(UnitKind::Class, tree, name))
        }
        _ => None,
    }
}

/// Formatters add and remove brackets and commas. The shape of the tree says all that those do.
pub fn contribution(node: Node) -> Contribution {
    match node.kind() {
        "," | "(" | ")" => Contribution::Nothing,
        "parenthesized_expression" => Contribution::ChildrenOnly,
        _ => Contribution::Everything,
    }
}

fn method<'t>(tree: &SourceTree, node: Node<'t>, parameter_holder: Node) -> Option<UnitStart<'t>> {
    let name = node.child_by_field_name("name")?;
    Some(UnitStart {
        parameters: parameter_types(tree, parameter_holder),
        ..UnitStart::named(UnitKind::Method, tree, name)
    })
}

fn initializer<'t>(label: &str) -> Option<UnitStart<'t>> {
    Some(UnitStart::labelled(UnitKind::Initializer, label))
}

/// The class that a class body makes when it follows `new` or an enum constant.
fn anonymous_class<'t>(tree: &SourceTree, holder: Node) -> Option<UnitStart<'t>> {
    let label = match holder.kind() {
        "object_creation_expression" => {
            let supertype = tree.field_text(holder, "type")?;
            format!("<{}>", simple_type(&supertype))
        }
        "enum_constant" => tree.field_text(holder, "name")?.into_owned(),
        _ => return None,
    };
    Some(UnitStart::labelled(UnitKind::Class, &label))
}

/// Gives a list such as `(int, List, String...)`, which tells overloads apart.
fn parameter_types(tree: &SourceTree, declaration: Node) -> String {
    let types: Vec<_> = parameters(declaration)
        .into_iter()
        .filter_map(|parameter| parameter_type(tree, parameter))
        .collect();
    format!("({})", types.join(", "))
}

fn parameter_type(tree: &SourceTree, parameter: Node) -> Option<String> {
    let written_type = children(parameter)
        .into_iter()
        .find(|child| child.kind() != "modifiers")?;
    let suffix = match parameter.kind() {
        "spread_parameter" => "...".into(),
        "formal_parameter" => tree.field_text(parameter, "dimensions").unwrap_or_default(),
        _ => return None,
    };
    Some(simple_type(&tree.text(written_type)) + &suffix)
}

/// A type without its package, type arguments and spaces.
fn simple_type(written: &str) -> String {
    let mut without_arguments = String::new();
    let mut depth = 0;
    for character in written.chars() {
        match character {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth == 0 && !character.is_whitespace() => without_arguments.push(character),
            _ => {}
        }
    }
    last_step(&without_arguments).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simple_type_keeps_only_its_name_and_dimensions() {
        assert_eq!(simple_type("java.util.Map<String, List<a.B>> []"), "Map[]");
        assert_eq!(simple_type("Outer<T>.Inner"), "Inner");
        assert_eq!(simple_type("int"), "int");
    }
}
