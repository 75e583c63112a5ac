//! Questions about what lies around the node that is being read.

use tree_sitter::Node;

use crate::syntax::tree::{SourceTree, children};
use crate::syntax::wiring::WiringBuilder;

/// Whether the nearest definition around the current node is a function, and not a class.
pub fn is_in_function(builder: &WiringBuilder) -> bool {
    for ancestor in builder.ancestors() {
        match ancestor.kind() {
            "function_definition" | "lambda" => return true,
            "class_definition" => return false,
            _ => {}
        }
    }
    false
}

/// Whether the definition whose parent is given has a decorator that ends in one of these ways.
pub fn has_decorator(tree: &SourceTree, definition_parent: Node, endings: &[&str]) -> bool {
    if definition_parent.kind() != "decorated_definition" {
        return false;
    }
    children(definition_parent)
        .into_iter()
        .take_while(|part| part.kind() == "decorator")
        .map(|decorator| tree.text(decorator))
        .any(|decorator| endings.iter().any(|ending| decorator.ends_with(ending)))
}
