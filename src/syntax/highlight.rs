//! Which pieces of source are keywords, strings and so on, by each grammar's own queries.

use std::ops::Range;
use std::sync::LazyLock;

use tree_sitter::{Query, QueryCursor, StreamingIterator};

use super::{GrammarKind, Parsed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Keyword,
    Text,
    Comment,
    Constant,
    Function,
    Type,
}

pub struct Highlight {
    pub bytes: Range<usize>,
    pub token: Token,
}

/// In order, and without overlaps.
pub fn highlight(parsed: &Parsed) -> Vec<Highlight> {
    fn query(language: GrammarKind, source: &str) -> Query {
        Query::new(&language.grammar(), source).expect("a grammar's own query is valid")
    }
    static JAVA: LazyLock<Query> =
        LazyLock::new(|| query(GrammarKind::Java, tree_sitter_java::HIGHLIGHTS_QUERY));
    static PYTHON: LazyLock<Query> =
        LazyLock::new(|| query(GrammarKind::Python, tree_sitter_python::HIGHLIGHTS_QUERY));
    let query: &Query = if parsed.language == GrammarKind::Java {
        &JAVA
    } else {
        &PYTHON
    };

    let (mut cursor, mut found) = (QueryCursor::new(), Vec::<Highlight>::new());
    let mut captures = cursor.captures(query, parsed.tree.root_node(), parsed.source);
    while let Some((matched, index)) = captures.next() {
        let capture = matched.captures()[*index];
        let token = match query.capture_names()[capture.index as usize] {
            "keyword" | "variable.builtin" => Token::Keyword,
            "string" => Token::Text,
            "comment" => Token::Comment,
            "number" | "constant" | "constant.builtin" => Token::Constant,
            "function" | "function.method" | "function.builtin" | "attribute" => Token::Function,
            "type" | "type.builtin" | "constructor" => Token::Type,
            _ => continue,
        };
        let bytes = capture.node.byte_range();
        // Of two patterns for the same piece, the later is the more specific.
        found.pop_if(|last| last.bytes == bytes);
        if found
            .last()
            .is_none_or(|last| last.bytes.end <= bytes.start)
        {
            found.push(Highlight { bytes, token });
        }
    }
    found
}
