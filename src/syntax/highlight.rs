//! Finds the keywords, strings and so on in a file, by its grammar's own query.

use std::ops::Range;

use tree_sitter::{QueryCursor, StreamingIterator};

use super::parsed::Parsed;

/// The kinds of source text that a theme can give a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HighlightKind {
    Keyword,
    /// A string literal.
    StringLiteral,
    Comment,
    Constant,
    Function,
    Type,
}

/// A stretch of source to colour.
pub struct Highlight {
    pub bytes: Range<usize>,
    pub kind: HighlightKind,
}

/// The stretches to colour, in source order and without overlaps.
pub fn highlight(parsed: &Parsed) -> Vec<Highlight> {
    let query = parsed.grammar.highlight_query();
    let tree = parsed.tree();
    let mut cursor = QueryCursor::new();
    let mut captures = cursor.captures(query, tree.root(), tree.source());

    let mut highlights: Vec<Highlight> = Vec::new();
    while let Some((matched, index)) = captures.next() {
        let capture = matched.captures()[*index];
        let capture_name = query.capture_names()[capture.index as usize];
        let Some(token) = kind_of_capture(capture_name) else {
            continue;
        };
        let bytes = capture.node.byte_range();
        // Of two patterns for the same stretch, the later is the more specific.
        highlights.pop_if(|previous| previous.bytes == bytes);
        let overlaps_previous = highlights
            .last()
            .is_some_and(|previous| previous.bytes.end > bytes.start);
        if !overlaps_previous {
            highlights.push(Highlight { bytes, kind: token });
        }
    }
    highlights
}

/// The names are those that tree-sitter's grammars use by convention.
fn kind_of_capture(name: &str) -> Option<HighlightKind> {
    match name {
        "keyword" | "variable.builtin" => Some(HighlightKind::Keyword),
        "string" => Some(HighlightKind::StringLiteral),
        "comment" => Some(HighlightKind::Comment),
        "number" | "constant" | "constant.builtin" => Some(HighlightKind::Constant),
        "function" | "function.method" | "function.builtin" | "attribute" => {
            Some(HighlightKind::Function)
        }
        "type" | "type.builtin" | "constructor" => Some(HighlightKind::Type),
        _ => None,
    }
}
