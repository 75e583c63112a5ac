//! Finds Python's functions without parsing. A function runs from its `def`, or its first
//! decorator, to the next statement that is indented no deeper.

use memchr::memrchr;

use crate::syntax::lexer::{CommentSyntax, Lexeme, Lexer};
use crate::syntax::skim::{SkimmedFunction, Skimmer};

pub const COMMENTS: CommentSyntax = CommentSyntax {
    line_opener: b"#",
    block: None,
};

/// The whole of a function can be removed, with its decorators and signature.
pub struct PythonSkimmer;

/// A function whose end has not been reached.
struct OpenFunction {
    first: Lexeme,
    /// How many bytes come before its `def` on that line.
    indentation: usize,
}

impl OpenFunction {
    fn ending_at(self, text: &[u8], end: usize) -> SkimmedFunction {
        SkimmedFunction::new(text, self.first, self.first.start..end)
    }
}

impl Skimmer for PythonSkimmer {
    fn outermost_functions(&self, text: &[u8]) -> Vec<SkimmedFunction> {
        let mut functions = Vec::new();
        let mut open_function: Option<OpenFunction> = None;
        let mut first_decorator = None;
        let mut previous: Option<Lexeme> = None;
        for lexeme in Lexer::new(COMMENTS, text) {
            if let Some(indentation) = statement_indentation(text, previous, lexeme) {
                if let Some(previous) = previous
                    && let Some(ended) =
                        open_function.take_if(|open| indentation <= open.indentation)
                {
                    functions.push(ended.ending_at(text, previous.end));
                }
                let first = first_decorator.take().unwrap_or(lexeme);
                let statement = &text[lexeme.start..];
                if statement.starts_with(b"@") {
                    first_decorator = Some(first);
                } else if open_function.is_none() && starts_function(statement) {
                    open_function = Some(OpenFunction { first, indentation });
                }
            }
            previous = Some(lexeme);
        }
        if let Some(function) = open_function
            && let Some(last) = previous
        {
            functions.push(function.ending_at(text, last.end));
        }
        functions
    }

    fn are_adjacent(
        &self,
        text: &[u8],
        function: &SkimmedFunction,
        next: &SkimmedFunction,
    ) -> bool {
        column_of(text, function.start) == column_of(text, next.start)
            && COMMENTS.has_no_code(&text[function.removable.end..next.start])
    }

    fn placeholder(&self, number: usize) -> String {
        format!("def _skimmed_{number}(): pass")
    }
}

/// The indentation of the statement that starts a line with this lexeme, if one does.
pub fn statement_indentation(
    text: &[u8],
    previous: Option<Lexeme>,
    lexeme: Lexeme,
) -> Option<usize> {
    if lexeme.depth > 0 {
        return None;
    }
    let Some(previous) = previous else {
        return Some(column_of(text, lexeme.start));
    };
    let continues_line = text[previous.start] == b'\\';
    if continues_line {
        return None;
    }
    let gap = &text[previous.end..lexeme.start];
    let line_break = memrchr(b'\n', gap)?;
    Some(gap.len() - line_break - 1)
}

fn starts_function(statement: &[u8]) -> bool {
    statement.starts_with(b"def ") || statement.starts_with(b"async def ")
}

/// How many bytes of its line come before the offset.
fn column_of(text: &[u8], offset: usize) -> usize {
    match memrchr(b'\n', &text[..offset]) {
        Some(line_break) => offset - line_break - 1,
        None => offset,
    }
}
