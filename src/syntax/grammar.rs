//! The questions that the walkers put to a language about its syntax.

use std::borrow::Cow;

use tree_sitter::{Node, Query};

use super::lexer::CommentSyntax;
use super::masks::Mask;
use super::skim::Skimmer;
use super::statements::Statements;
use super::summary::SourceSummary;
use super::tree::SourceTree;
use super::unit::UnitKind;
use crate::domain::LineSet;

/// What a language's syntax means to the walkers of this module.
pub trait Grammar: Sync {
    /// The parser's tables.
    fn tree_sitter_language(&self) -> tree_sitter::Language;

    /// The query that names the nodes to colour. It is slow to compile, so compile it once.
    fn highlight_query(&self) -> &'static Query;

    /// How comments are written, for the lexer that runs before or instead of the parser.
    fn comment_syntax(&self) -> CommentSyntax;

    /// How to find functions without parsing.
    fn skimmer(&self) -> &'static dyn Skimmer;

    /// The stretches that can be hidden from the parser if it cannot read them. They are found
    /// without parsing, and should leave the names and the bounds of functions in sight.
    fn masks(&self, text: &[u8]) -> Vec<Mask>;

    /// The same program in a spelling that the grammar reads better, if it has a known gap. Each
    /// token must keep its place.
    fn respell(&self, _text: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// The unit of an outline that this node starts, if any.
    fn unit_start<'t>(
        &self,
        tree: &SourceTree,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<UnitStart<'t>>;

    /// What this node adds to the fingerprint of the unit that it lies in.
    fn contribution(&self, tree: &SourceTree, node: Node, parent: Node) -> Contribution;

    /// Describes a child of the file, or of a class's body.
    fn piece_header<'t, 's>(&self, tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's>;

    /// Finds what the file imports, and which tests it defines.
    fn summary(&self, tree: &SourceTree) -> SourceSummary;

    /// Finds the statements that the language's coverage tool counts, leaving out those on
    /// `excluded` lines. A language whose tool reports plain lines needs none.
    fn statements(&self, _tree: &SourceTree, _excluded: &LineSet) -> Statements {
        Statements::default()
    }

    /// Whether the indentation of a line decides which block it belongs to.
    fn indentation_matters(&self) -> bool;
}

/// What a node says of the unit that it starts.
pub struct UnitStart<'t> {
    pub kind: UnitKind,
    /// The last step of the unit's dotted name.
    pub label: String,
    /// What follows the name to tell overloads apart. It is empty where there are none.
    pub parameters: String,
    /// The node that spells the name, unless the label is made up.
    pub name: Option<Node<'t>>,
}

impl<'t> UnitStart<'t> {
    /// A unit whose name is written in the source.
    pub fn named(kind: UnitKind, tree: &SourceTree, name: Node<'t>) -> Self {
        Self {
            kind,
            label: tree.text(name).into(),
            parameters: String::new(),
            name: Some(name),
        }
    }

    /// A unit that has no name of its own in the source, and goes by `label`.
    pub fn labelled(kind: UnitKind, label: &str) -> Self {
        Self {
            kind,
            label: label.into(),
            parameters: String::new(),
            name: None,
        }
    }
}

/// What a node adds to a fingerprint.
pub enum Contribution {
    /// Neither the node nor its children count.
    Nothing,
    /// Only what its children add counts.
    ChildrenOnly,
    /// Its kind and its children count, or its text if it has no children. This is the usual case.
    Everything,
    /// This text counts in place of the node and its children.
    Text(String),
    /// This text counts in place of the node and its children, but its lines are not code.
    Documentation(String),
}

/// What a piece of a file declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Package,
    Import,
    Class,
    Function,
    /// A variable, or any other statement.
    Other,
}

/// What a grammar says of a piece. The walker adds where the piece lies.
pub struct PieceHeader<'t, 's> {
    pub kind: PieceKind,
    /// The name of the class, function or variable.
    pub name: Option<Cow<'s, str>>,
    /// The node whose children are the members, if the piece is a class.
    pub class_body: Option<Node<'t>>,
}
