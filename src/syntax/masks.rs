//! A mask hides a stretch of source from the parser, and leaves every other byte where it was.

use std::ops::Range;

use super::lexer::Lexeme;

/// A stretch of source, and what can stand in its place so that the rest still parses.
///
/// It is overwritten with spaces, apart from its line breaks. Two masks either lie apart, or one
/// lies inside the other.
#[derive(Clone)]
pub struct Mask {
    pub bytes: Range<usize>,
    /// These take the place of its first bytes.
    pub opener: &'static str,
    /// These take the place of its last bytes.
    pub closer: &'static str,
}

impl Mask {
    /// A mask that leaves nothing but space.
    pub fn blank(bytes: Range<usize>) -> Self {
        Self {
            bytes,
            opener: "",
            closer: "",
        }
    }

    /// Whether its opener and its closer can be written without losing a line break.
    pub(super) fn fits(&self, text: &[u8]) -> bool {
        let hidden = &text[self.bytes.clone()];
        hidden.len() >= (self.opener.len() + self.closer.len()).max(1)
            && !hidden[..self.opener.len()].contains(&b'\n')
            && !hidden[hidden.len() - self.closer.len()..].contains(&b'\n')
    }

    pub(super) fn apply(&self, text: &mut [u8]) {
        let hidden = &mut text[self.bytes.clone()];
        for byte in hidden.iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
        let closer_start = hidden.len() - self.closer.len();
        hidden[..self.opener.len()].copy_from_slice(self.opener.as_bytes());
        hidden[closer_start..].copy_from_slice(self.closer.as_bytes());
    }
}

/// A place between two lexemes, at which a statement may end.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The lexeme with which the statement started.
    pub first: Lexeme,
    pub before: Lexeme,
    pub after: Lexeme,
}

/// A bracket that is open, or the file itself.
struct OpenBracket {
    holds_statements: bool,
    first_of_statement: Option<Lexeme>,
}

impl OpenBracket {
    fn new(holds_statements: bool) -> Self {
        Self {
            holds_statements,
            first_of_statement: None,
        }
    }
}

/// Gives a blank mask for each statement or member, in a language whose blocks are in braces.
/// There are none if the brackets do not pair up, since then no bounds are clear.
pub fn statements_in_braces(
    text: &[u8],
    lexemes: &[Lexeme],
    ends_statement: impl Fn(Gap) -> bool,
) -> Vec<Mask> {
    let mut masks = Vec::new();
    let mut outer_brackets = Vec::new();
    let mut innermost = OpenBracket::new(true);
    for (index, &lexeme) in lexemes.iter().enumerate() {
        let byte = text[lexeme.start];
        let is_closer = matches!(byte, b')' | b']' | b'}');
        if let Some(first) = innermost.first_of_statement {
            let before = lexemes[index - 1];
            let gap = Gap {
                first,
                before,
                after: lexeme,
            };
            if is_closer || ends_statement(gap) {
                masks.push(Mask::blank(first.start..before.end));
                innermost.first_of_statement = None;
            }
        }
        if is_closer {
            match outer_brackets.pop() {
                Some(outer) => innermost = outer,
                None => return Vec::new(),
            }
            continue;
        }
        if innermost.holds_statements {
            innermost.first_of_statement.get_or_insert(lexeme);
        }
        if matches!(byte, b'(' | b'[' | b'{') {
            outer_brackets.push(innermost);
            innermost = OpenBracket::new(byte == b'{');
        }
    }
    if !outer_brackets.is_empty() {
        return Vec::new();
    }
    if let Some((first, last)) = innermost.first_of_statement.zip(lexemes.last()) {
        masks.push(Mask::blank(first.start..last.end));
    }
    masks
}

/// The name or keyword that starts at this offset. It is empty if none does.
pub fn word_at(text: &[u8], offset: usize) -> &[u8] {
    let rest = &text[offset..];
    let length = rest.iter().take_while(|byte| is_in_word(**byte)).count();
    &rest[..length]
}

/// The name or keyword that ends just before this offset. It is empty if none does.
pub fn word_before(text: &[u8], offset: usize) -> &[u8] {
    let backward = text[..offset].iter().rev();
    let length = backward.take_while(|byte| is_in_word(**byte)).count();
    &text[offset - length..offset]
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}
