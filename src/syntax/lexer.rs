//! A lexer that knows only comments, strings and brackets, and so is far quicker than a parser.

use memchr::{memchr, memchr_iter, memmem};

/// How a language writes its comments.
#[derive(Clone, Copy)]
pub struct CommentSyntax {
    /// What starts a comment that runs to the end of its line.
    pub line_opener: &'static [u8],
    pub block: Option<BlockComment>,
}

/// The two ends of a comment that can span lines.
#[derive(Clone, Copy)]
pub struct BlockComment {
    pub opener: &'static [u8],
    pub closer: &'static [u8],
}

impl CommentSyntax {
    /// Whether the text holds nothing but space and comments.
    pub fn has_no_code(self, text: &[u8]) -> bool {
        Lexer::new(self, text).next().is_none()
    }

    /// The length of the comment with which `text` starts, if it does. `text` is not empty.
    fn comment_length(&self, text: &[u8]) -> Option<usize> {
        if opens_with(text, self.line_opener) {
            return Some(memchr(b'\n', text).unwrap_or(text.len()));
        }
        let block = self.block?;
        if !opens_with(text, block.opener) {
            return None;
        }
        match memmem::find(&text[block.opener.len()..], block.closer) {
            Some(body_length) => Some(block.opener.len() + body_length + block.closer.len()),
            None => Some(text.len()),
        }
    }
}

/// This runs for each byte of a file, so it compares one byte before it compares slices.
fn opens_with(text: &[u8], opener: &[u8]) -> bool {
    text[0] == opener[0] && text.starts_with(opener)
}

/// A whole string literal or quoted name, or one byte of code that is neither space nor in a comment.
#[derive(Clone, Copy)]
pub struct Lexeme {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// The line on which it starts, counted from zero.
    pub line: u32,
    /// How many brackets are open before it.
    pub depth: u32,
}

/// Yields the lexemes of a text in order.
pub struct Lexer<'a> {
    comments: CommentSyntax,
    text: &'a [u8],
    offset: usize,
    line: u32,
    depth: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(comments: CommentSyntax, text: &'a [u8]) -> Self {
        Self {
            comments,
            text,
            offset: 0,
            line: 0,
            depth: 0,
        }
    }

    /// Moves past a comment or a string, which may hold line breaks.
    fn skip(&mut self, length: usize) {
        let end = self.offset + length;
        self.line += count_line_breaks(&self.text[self.offset..end]);
        self.offset = end;
    }
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    #[inline]
    fn next(&mut self) -> Option<Lexeme> {
        loop {
            let byte = *self.text.get(self.offset)?;
            if byte.is_ascii_whitespace() {
                self.line += u32::from(byte == b'\n');
                self.offset += 1;
                continue;
            }
            let rest = &self.text[self.offset..];
            if let Some(length) = self.comments.comment_length(rest) {
                self.skip(length);
                continue;
            }
            let mut lexeme = Lexeme {
                start: self.offset,
                end: self.offset + 1,
                line: self.line,
                depth: self.depth,
            };
            match byte {
                b'(' | b'[' | b'{' => self.depth += 1,
                b')' | b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b'"' | b'\'' | b'`' => {
                    self.skip(string_length(rest));
                    lexeme.end = self.offset;
                }
                _ => {}
            }
            self.offset = lexeme.end;
            return Some(lexeme);
        }
    }
}

pub(super) fn count_line_breaks(text: &[u8]) -> u32 {
    memchr_iter(b'\n', text).count() as u32
}

/// The length of the string with which `text` starts, between single or tripled quotes.
fn string_length(text: &[u8]) -> usize {
    let is_tripled = text.starts_with(&[text[0]; 3]);
    let delimiter = if is_tripled { &text[..3] } else { &text[..1] };
    let mut offset = delimiter.len();
    while offset < text.len() && !text[offset..].starts_with(delimiter) {
        let is_escape = text[offset] == b'\\';
        offset += if is_escape { 2 } else { 1 };
    }
    text.len().min(offset + delimiter.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLASH_COMMENTS: CommentSyntax = CommentSyntax {
        line_opener: b"//",
        block: Some(BlockComment {
            opener: b"/*",
            closer: b"*/",
        }),
    };

    #[test]
    fn brackets_in_comments_and_strings_do_not_count() {
        let text = "f( /* (\n */ \"(\\\"\" // (\n) / 2";
        let found: Vec<_> = Lexer::new(SLASH_COMMENTS, text.as_bytes())
            .map(|lexeme| (&text[lexeme.start..lexeme.end], lexeme.line, lexeme.depth))
            .collect();
        let expected = [
            ("f", 0, 0),
            ("(", 0, 0),
            ("\"(\\\"\"", 1, 1),
            (")", 2, 1),
            ("/", 2, 0),
            ("2", 2, 0),
        ];
        assert_eq!(found, expected);
    }
}
