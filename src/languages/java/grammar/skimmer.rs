//! Finds Java's methods without parsing. A method's body is a brace after a round bracket.

use crate::syntax::lexer::{BlockComment, CommentSyntax, Lexeme, Lexer};
use crate::syntax::skim::{SkimmedFunction, Skimmer};

pub const COMMENTS: CommentSyntax = CommentSyntax {
    line_opener: b"//",
    block: Some(BlockComment {
        opener: b"/*",
        closer: b"*/",
    }),
};

/// What can be removed of a method is the inside of its braces.
pub struct JavaSkimmer;

/// A method whose closing brace has not been reached.
struct OpenMethod {
    /// The lexeme with which its declaration starts.
    first: Lexeme,
    opening_brace: Lexeme,
}

impl Skimmer for JavaSkimmer {
    fn outermost_functions(&self, text: &[u8]) -> Vec<SkimmedFunction> {
        let mut methods = Vec::new();
        let mut open_method: Option<OpenMethod> = None;
        let mut declaration_start = None;
        let mut follows_round_bracket = false;
        for lexeme in Lexer::new(COMMENTS, text) {
            let byte = text[lexeme.start];
            if let Some(method) = &open_method {
                if byte == b'}' && lexeme.depth == method.opening_brace.depth + 1 {
                    let body = method.opening_brace.end..lexeme.start;
                    methods.push(SkimmedFunction::new(text, method.first, body));
                    open_method = None;
                }
            } else if byte == b'{' && follows_round_bracket {
                open_method = Some(OpenMethod {
                    first: declaration_start.take().unwrap_or(lexeme),
                    opening_brace: lexeme,
                });
            } else if matches!(byte, b'{' | b'}' | b';') {
                declaration_start = None;
            } else if declaration_start.is_none() {
                declaration_start = Some(lexeme);
            }
            follows_round_bracket = byte == b')';
        }
        methods
    }

    fn are_adjacent(&self, text: &[u8], method: &SkimmedFunction, next: &SkimmedFunction) -> bool {
        let after_closing_brace = method.removable.end + 1;
        COMMENTS.has_no_code(&text[after_closing_brace..next.start])
    }

    /// A pair of empty braces parses as it is.
    fn placeholder(&self, _number: usize) -> String {
        String::new()
    }
}
