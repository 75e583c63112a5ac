//! Small questions about the nodes of a Java syntax tree, which several of its readers ask.

use tree_sitter::Node;

use crate::syntax::tree::{SourceTree, children};

/// These mark a test in every language of the JVM.
pub const TEST_ANNOTATIONS: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];

/// Whether a node of this kind declares a named class, in any of its forms.
pub fn is_type_declaration(kind: &str) -> bool {
    matches!(
        kind,
        "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
    )
}

/// The keywords and annotations with which a declaration starts.
pub fn modifiers(declaration: Node) -> Vec<Node> {
    match declaration.child(0) {
        Some(list) if list.kind() == "modifiers" => list.children(&mut list.walk()).collect(),
        _ => Vec::new(),
    }
}

pub fn has_modifier(declaration: Node, keyword: &str) -> bool {
    modifiers(declaration)
        .iter()
        .any(|modifier| modifier.kind() == keyword)
}

/// The parameters of a method or a constructor, or the components of a record.
pub fn parameters(declaration: Node) -> Vec<Node> {
    match declaration.child_by_field_name("parameters") {
        Some(list) => children(list),
        None => Vec::new(),
    }
}

/// The dotted name in a package or import declaration. That of a wildcard import ends in `*`.
pub fn declared_path(tree: &SourceTree, declaration: Node) -> String {
    let steps: Vec<_> = children(declaration)
        .into_iter()
        .filter(|child| !child.kind().ends_with("annotation"))
        .map(|child| tree.text(child))
        .collect();
    steps.join(".")
}

/// A dotted name without its package or outer classes.
pub fn last_step(dotted: &str) -> &str {
    match dotted.rsplit_once('.') {
        Some((_, last)) => last,
        None => dotted,
    }
}

pub fn has_test_annotation(tree: &SourceTree, method: Node) -> bool {
    modifiers(method)
        .into_iter()
        .filter_map(|modifier| tree.field_text(modifier, "name"))
        .any(|annotation| TEST_ANNOTATIONS.contains(&last_step(&annotation)))
}
