//! Splits a piece of code without comments into statements, and those into tokens. It is far
//! quicker than parsing, and takes code that is cut off.

use std::ops::Range;

use bstr::ByteSlice;

pub struct Statement<'a> {
    pub indentation: usize,
    pub tokens: Vec<Token<'a>>,
}

/// A string, a name with its dots, an arrow, a comparison, or any other single character.
pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
    /// How many brackets are open around it. A bracket does not count for itself.
    pub depth: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &[u8], depth: usize) -> bool {
        self.depth == depth && self.text == text
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn statements(code: &[u8]) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut depth = 0_usize;
    // This is the offset of the current line, until a token has been found on it.
    let mut fresh_line = Some(0);
    let mut start = 0;
    while let Some(&byte) = code.get(start) {
        if byte.is_ascii_whitespace() {
            start += 1;
            if byte == b'\n' {
                fresh_line = Some(start);
            }
            continue;
        }
        if let Some(line_start) = fresh_line
            && depth == 0
        {
            statements.push(Statement {
                indentation: start - line_start,
                tokens: Vec::new(),
            });
        }
        if matches!(byte, b')' | b']' | b'}') {
            depth = depth.saturating_sub(1);
        }
        let text = &code[start..start + token_length(&code[start..])];
        if let Some(statement) = statements.last_mut() {
            statement.tokens.push(Token {
                text,
                start,
                depth,
                starts_line: fresh_line.take().is_some(),
            });
        }
        if matches!(byte, b'(' | b'[' | b'{') {
            depth += 1;
        }
        start += text.len();
    }
    statements
}

fn token_length(rest: &[u8]) -> usize {
    let is_in_name =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
    match rest {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => string_length(rest, 3),
        [b'"' | b'\'', ..] => string_length(rest, 1),
        [b'-', b'>', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
        _ => rest.iter().take_while(is_in_name).count().max(1),
    }
}

fn string_length(rest: &[u8], quote_length: usize) -> usize {
    let quote = &rest[..quote_length];
    let mut offset = quote_length;
    while offset < rest.len() {
        if rest[offset..].starts_with_str(quote) {
            return offset + quote_length;
        }
        offset += if rest[offset] == b'\\' { 2 } else { 1 };
    }
    rest.len()
}
