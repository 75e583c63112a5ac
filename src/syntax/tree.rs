//! A tree-sitter syntax tree with its source, and ways to walk a tree of any depth.

use std::borrow::Cow;

use tree_sitter::{Language, Node, Parser, Tree};

/// A syntax tree together with the text that it was parsed from.
pub struct SourceTree<'a> {
    source: &'a [u8],
    tree: Tree,
}

impl<'a> SourceTree<'a> {
    /// The parser reads `stand_in`, which has the length and the line breaks of `source`.
    pub(super) fn parse_as(language: &Language, source: &'a [u8], stand_in: &[u8]) -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(language)
            .expect("the grammar fits the library");
        let tree = parser
            .parse(stand_in, None)
            .expect("nothing cancels the parser");
        Self { source, tree }
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn source(&self) -> &'a [u8] {
        self.source
    }

    /// The source that the node covers.
    pub fn bytes(&self, node: Node) -> &'a [u8] {
        &self.source[node.byte_range()]
    }

    /// The source that the node covers, with any bytes that are not UTF-8 replaced.
    pub fn text(&self, node: Node) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(node))
    }

    /// The text of the child that fills one of the node's fields.
    pub fn field_text(&self, node: Node, field: &str) -> Option<Cow<'a, str>> {
        let child = node.child_by_field_name(field)?;
        Some(self.text(child))
    }
}

/// Takes each node of a [`walk`] twice: before its children, and after them.
pub trait Visitor<'t> {
    /// Returns whether to visit the node's children.
    fn enter(&mut self, node: Node<'t>) -> bool;

    fn leave(&mut self, _node: Node<'t>) {}
}

/// Visits `root` and the nodes below it, in source order.
///
/// This is a loop because generated code nests too deep for recursion.
pub fn walk<'t>(root: Node<'t>, visitor: &mut impl Visitor<'t>) {
    let mut cursor = root.walk();
    loop {
        if visitor.enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        loop {
            visitor.leave(cursor.node());
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// Walks with a function that takes each node once, and returns whether to visit its children.
pub fn descend<'t>(root: Node<'t>, enter: impl FnMut(Node<'t>) -> bool) {
    struct OnEnter<F>(F);

    impl<'t, F: FnMut(Node<'t>) -> bool> Visitor<'t> for OnEnter<F> {
        fn enter(&mut self, node: Node<'t>) -> bool {
            self.0(node)
        }
    }

    walk(root, &mut OnEnter(enter));
}

/// The node's named children, without comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

/// Whether `node` is the child that fills this field of `parent`.
pub fn fills_field(node: Node, parent: Node, field: &str) -> bool {
    parent.child_by_field_name(field) == Some(node)
}

/// The line on which the node starts, counted from one.
pub fn first_line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

/// The line on which the node ends, counted from one.
pub fn last_line(node: Node) -> u32 {
    node.end_position().row as u32 + 1
}
