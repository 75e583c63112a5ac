//! Small questions about a Python syntax tree, which several of its readers ask.

use tree_sitter::Node;

/// The class or function inside a decorated definition. Any other node is given back.
pub fn without_decorators(node: Node) -> Node {
    node.child_by_field_name("definition").unwrap_or(node)
}

/// The dotted name of what `from module import name` imports. The module may be only dots.
pub fn name_in_module(module: &str, name: &str) -> String {
    if module.ends_with('.') {
        format!("{module}{name}")
    } else {
        format!("{module}.{name}")
    }
}
