//! Small questions about the nodes of a Kotlin syntax tree, which has few named fields.

use tree_sitter::Node;

use crate::languages::java::TEST_ANNOTATIONS;
use crate::syntax::tree::{SourceTree, children, descend};

/// Whether a node of this kind declares a named class, interface or object.
pub fn is_class(kind: &str) -> bool {
    matches!(kind, "class_declaration" | "object_declaration")
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    let mut all = children(node).into_iter();
    all.find(|child| child.kind() == kind)
}

pub fn class_body(class: Node) -> Option<Node> {
    child_of_kind(class, "class_body").or_else(|| child_of_kind(class, "enum_class_body"))
}

/// The identifier that a declaration introduces. For an accessor, that is its property's.
pub fn name_node(declaration: Node) -> Option<Node> {
    match declaration.kind() {
        "class_declaration" | "object_declaration" | "type_alias" => {
            child_of_kind(declaration, "type_identifier")
        }
        "function_declaration" | "enum_entry" => child_of_kind(declaration, "simple_identifier"),
        "property_declaration" => {
            let variable = child_of_kind(declaration, "variable_declaration")?;
            child_of_kind(variable, "simple_identifier")
        }
        "getter" | "setter" => name_node(property_of(declaration)?),
        _ => None,
    }
}

/// An accessor on a line of its own follows its property in the tree, and does not lie in it.
fn property_of(accessor: Node) -> Option<Node> {
    let mut outward_or_backward = accessor.parent().into_iter().chain(std::iter::successors(
        accessor.prev_named_sibling(),
        Node::prev_named_sibling,
    ));
    outward_or_backward.find(|node| node.kind() == "property_declaration")
}

pub fn declared_name(tree: &SourceTree, declaration: Node) -> Option<String> {
    Some(unquoted(tree, name_node(declaration)?))
}

/// A name between backticks may hold spaces, and the backticks are no part of it.
pub fn unquoted(tree: &SourceTree, identifier: Node) -> String {
    tree.text(identifier).trim_matches('`').into()
}

/// The dotted name in a package or import header. That of a wildcard import ends in `*`.
pub fn declared_path(tree: &SourceTree, header: Node) -> String {
    let written = child_of_kind(header, "identifier").map(|name| tree.text(name));
    let path = written.unwrap_or_default().replace('`', "");
    match child_of_kind(header, "wildcard_import") {
        Some(_) => format!("{path}.*"),
        None => path,
    }
}

fn modifiers(declaration: Node) -> Vec<Node> {
    child_of_kind(declaration, "modifiers").map_or_else(Vec::new, children)
}

pub fn has_modifier(tree: &SourceTree, declaration: Node, keyword: &str) -> bool {
    let mut all = modifiers(declaration).into_iter();
    all.any(|modifier| tree.text(modifier) == keyword)
}

pub fn annotations(declaration: Node) -> Vec<Node> {
    let mut all = modifiers(declaration);
    all.retain(|modifier| modifier.kind() == "annotation");
    all
}

pub fn has_test_annotation(tree: &SourceTree, function: Node) -> bool {
    annotations(function).into_iter().any(|annotation| {
        let written = tree.text(annotation);
        let dotted = written.split('(').next().unwrap_or_default();
        let name = dotted.rsplit(['@', '.']).next().unwrap_or_default();
        TEST_ANNOTATIONS.contains(&name.trim())
    })
}

/// Every name at or below `root`, apart from those in the nodes that are `left_out`.
pub fn names_in(tree: &SourceTree, root: Node, left_out: &[Node]) -> Vec<String> {
    let mut names = Vec::new();
    descend(root, |node| {
        if left_out.iter().any(|other| other.id() == node.id()) {
            return false;
        }
        if node.kind().ends_with("_identifier") {
            names.push(unquoted(tree, node));
        }
        true
    });
    names
}
