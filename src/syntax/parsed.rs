//! A parsed file, which is where every walker starts.

use std::ops::Range;

use super::grammar::Grammar;
use super::lexer::Lexer;
use super::recovery::recover;
use super::statements::Statements;
use super::summary::SourceSummary;
use super::tree::SourceTree;
use crate::domain::LineSet;

/// Larger files are generated, and not worth the time. They are not compared by line either.
const MAX_SOURCE_BYTES: usize = 2 << 20;

/// The deepest nesting of brackets that is parsed. Some interpreters stop at 200 themselves.
const MAX_BRACKET_DEPTH: u32 = 256;

/// A file's syntax tree, with the grammar that says what its nodes mean.
pub struct Parsed<'a> {
    pub(super) grammar: &'static dyn Grammar,
    tree: SourceTree<'a>,
    is_past_limits: bool,
    /// The stretches that were hidden so that the rest would parse.
    pub(super) opaque_spans: Vec<Range<usize>>,
}

impl<'a> Parsed<'a> {
    /// Source that is too large or nests too deep reads as empty, and as having errors.
    pub fn new(grammar: &'static dyn Grammar, source: &'a [u8]) -> Self {
        let is_past_limits = source.len() > MAX_SOURCE_BYTES || nests_too_deep(grammar, source);
        let source = if is_past_limits { &[] } else { source };
        let language = grammar.tree_sitter_language();
        let mut tree = SourceTree::parse_as(&language, source, source);
        if tree.root().has_error()
            && let Some(respelled) = grammar.respell(source)
        {
            tree = SourceTree::parse_as(&language, source, &respelled);
        }
        Self {
            grammar,
            tree,
            is_past_limits,
            opaque_spans: Vec::new(),
        }
    }

    /// Hides what the grammar cannot read, if the rest then parses. The tree has no errors after
    /// that, so this is only for walkers that can do without a few statements.
    pub fn recovered(mut self) -> Self {
        if self.tree.root().has_error()
            && let Some(recovered) = recover(self.grammar, &self.tree)
        {
            self.tree = recovered.tree;
            self.opaque_spans = recovered.opaque_spans;
        }
        self
    }

    pub fn tree(&self) -> &SourceTree<'a> {
        &self.tree
    }

    pub fn has_errors(&self) -> bool {
        self.is_past_limits || self.tree.root().has_error()
    }
}

/// A `<` may open type arguments or compare, and the parser keeps both readings of each one that
/// is open. So these count as brackets too, until something comes that type arguments cannot hold.
fn nests_too_deep(grammar: &dyn Grammar, source: &[u8]) -> bool {
    let mut open_angles: u32 = 0;
    Lexer::new(grammar.comment_syntax(), source).any(|lexeme| {
        match source[lexeme.start..] {
            [b'<', b'<', ..] | [b';' | b':' | b'=' | b'(' | b')' | b'{' | b'}', ..] => {
                open_angles = 0;
            }
            [b'<', ..] => open_angles += 1,
            [b'>', ..] => open_angles = open_angles.saturating_sub(1),
            _ => {}
        }
        lexeme.depth.max(open_angles) > MAX_BRACKET_DEPTH
    })
}

impl SourceSummary {
    pub fn of(parsed: &Parsed) -> Self {
        parsed.grammar.summary(&parsed.tree)
    }
}

impl Statements {
    /// A statement on an `excluded` line is left out, with the block that it heads.
    pub fn of(parsed: &Parsed, excluded: &LineSet) -> Self {
        parsed.grammar.statements(&parsed.tree, excluded)
    }
}
