//! Parsing with tree-sitter, and walking a tree of any depth.

use std::borrow::Cow;

use tree_sitter::{Node, Parser, Tree};

use super::skim::nests_deeper_than;
use crate::domain::text::extension;
use crate::git::MAX_TEXT_BYTES;

/// Of brackets. Python itself stops at 200.
const MAX_DEPTH: u32 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GrammarKind {
    Java,
    Python,
}

impl GrammarKind {
    pub fn of(path: &str) -> Option<Self> {
        match &*extension(path) {
            "java" => Some(Self::Java),
            "py" | "pyi" | "pyw" => Some(Self::Python),
            _ => None,
        }
    }

    pub(super) fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
        }
    }
}

/// What a language's syntax means to the walkers of this module.
pub trait Grammar: Sync {
    fn kind(&self) -> GrammarKind;
}

pub struct Parsed<'a> {
    pub language: GrammarKind,
    pub(super) source: &'a [u8],
    pub(super) tree: Tree,
    is_refused: bool,
}

pub(super) enum Step<'t> {
    Enter(Node<'t>),
    Leave(Node<'t>),
}

impl<'a> Parsed<'a> {
    /// Source that is past a limit reads as empty, and as having errors.
    pub fn new(language: GrammarKind, source: &'a [u8]) -> Self {
        let is_refused =
            source.len() > MAX_TEXT_BYTES || nests_deeper_than(MAX_DEPTH, language, source);
        let source = if is_refused { &[] } else { source };
        let mut parser = Parser::new();
        parser
            .set_language(&language.grammar())
            .expect("the grammar fits the library");
        Self {
            language,
            source,
            is_refused,
            tree: parser
                .parse(source, None)
                .expect("nothing cancels the parser"),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.is_refused || self.tree.root_node().has_error()
    }

    pub(super) fn text(&self, node: Node) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.source[node.byte_range()])
    }

    pub(super) fn field(&self, node: Node, name: &str) -> Option<Cow<'a, str>> {
        node.child_by_field_name(name).map(|child| self.text(child))
    }
}

/// On entering a node, `visit` says whether to go into it. Generated code nests too deep for recursion.
pub(super) fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Step<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(Step::Enter(cursor.node())) && cursor.goto_first_child() {
            continue;
        }
        loop {
            visit(Step::Leave(cursor.node()));
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// Named children, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

pub(super) fn first_line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

pub(super) fn last_line(node: Node) -> u32 {
    node.end_position().row as u32 + 1
}
