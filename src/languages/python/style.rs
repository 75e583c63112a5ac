//! Finds type annotations, and what formatters change: quotes, trailing commas and the parentheses
//! that let a line wrap.

use std::ops::Range;

use super::statement_tokens::{Token, statements};
use crate::language::style::{StyleRules, blank_out};

const TYPING_MODULES: [&[u8]; 4] = [
    b"typing",
    b"typing_extensions",
    b"collections.abc",
    b"__future__",
];
/// A colon follows these words, and starts no annotation.
const BLOCK_WORDS: [&[u8]; 5] = [b"else", b"try", b"except", b"finally", b"lambda"];
/// Parentheses that follow one of these and end the statement group nothing.
const WORDS_BEFORE_WRAPPING: [&[u8]; 6] = [b"=", b"return", b"if", b"elif", b"while", b"import"];

pub struct PythonStyle;

impl StyleRules for PythonStyle {
    fn can_start_at(&self, line: &[u8]) -> bool {
        let text = line.trim_ascii_start();
        let is_at_top_level = line.first().is_some_and(u8::is_ascii_alphabetic);
        is_at_top_level || text.starts_with(b"def ") || text.starts_with(b"async def ")
    }

    fn blank_out_style(&self, code: &mut [u8]) {
        for bytes in ranges_of_style(code) {
            blank_out(&mut code[bytes]);
        }
        for byte in code {
            if *byte == b'\'' {
                *byte = b'"';
            }
        }
    }
}

fn ranges_of_style(code: &[u8]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    // This is the indentation of an `if TYPE_CHECKING:`, while its block lasts.
    let mut checking_block = None;
    for statement in statements(code) {
        let tokens = &statement.tokens[..];
        checking_block = checking_block.filter(|&outer| statement.indentation > outer);
        if opens_type_checking_block(tokens) {
            checking_block = Some(statement.indentation);
        }
        if checking_block.is_some() || imports_typing(tokens) {
            ranges.extend(tokens.iter().map(Token::bytes));
            continue;
        }
        let parts = [
            annotations(tokens),
            trailing_commas(tokens),
            wrapping_parentheses(tokens),
        ];
        ranges.extend(parts.into_iter().flatten().map(Token::bytes));
    }
    ranges
}

fn opens_type_checking_block(tokens: &[Token]) -> bool {
    matches!(tokens, [first, condition, _colon]
        if first.text == b"if" && condition.text.ends_with(b"TYPE_CHECKING"))
}

fn imports_typing(tokens: &[Token]) -> bool {
    matches!(tokens, [first, module, ..]
        if matches!(first.text, b"from" | b"import") && TYPING_MODULES.contains(&module.text))
}

/// Each annotation comes with the colon or the arrow before it.
fn annotations<'t, 'c>(tokens: &'t [Token<'c>]) -> Vec<&'t Token<'c>> {
    if tokens.iter().take(2).any(|token| token.text == b"def") {
        return annotations_of_signature(tokens);
    }
    match tokens {
        [name, colon, ..] if colon.text == b":" && !BLOCK_WORDS.contains(&name.text) => tokens[1..]
            .iter()
            .take_while(|token| !token.is(b"=", 0))
            .collect(),
        _ => Vec::new(),
    }
}

fn annotations_of_signature<'t, 'c>(tokens: &'t [Token<'c>]) -> Vec<&'t Token<'c>> {
    #[derive(PartialEq)]
    enum Part {
        Name,
        Annotation,
        DefaultValue,
    }
    let mut found = Vec::new();
    let mut part = Part::Name;
    for token in tokens.iter().take_while(|token| !token.is(b":", 0)) {
        let is_after_parameters = token.is(b")", 0);
        if token.is(b",", 1) || is_after_parameters {
            part = Part::Name;
        } else if token.is(b"=", 1) {
            part = Part::DefaultValue;
        } else if token.is(b"->", 0) {
            let from_arrow = tokens.iter().skip_while(|other| other.start < token.start);
            found.extend(from_arrow.take_while(|other| !other.is(b":", 0)));
            break;
        } else if part == Part::Name && token.is(b":", 1) {
            part = Part::Annotation;
        }
        if part == Part::Annotation {
            found.push(token);
        }
    }
    found
}

/// A formatter puts one before a closing bracket that starts a line.
fn trailing_commas<'t, 'c>(tokens: &'t [Token<'c>]) -> Vec<&'t Token<'c>> {
    let mut found = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        let is_closing = matches!(pair[1].text, b")" | b"]" | b"}");
        let is_trailing = pair[0].text == b"," && is_closing && pair[1].starts_line;
        if is_trailing && !makes_tuple(&tokens[..index], pair[0].depth) {
            found.push(&pair[0]);
        }
    }
    found
}

/// Whether a comma that follows these tokens is the only one in parentheses that are no call's.
fn makes_tuple(before: &[Token], depth: usize) -> bool {
    let Some(opener) = before.iter().rposition(|token| token.depth < depth) else {
        return false;
    };
    let is_call = before[..opener].last().is_some_and(|callee| {
        let is_operator = matches!(callee.text, b"=" | b"(" | b"[");
        callee.bytes().end == before[opener].start && !is_operator
    });
    let has_other_comma = before[opener..].iter().any(|token| token.is(b",", depth));
    before[opener].text == b"(" && !is_call && !has_other_comma
}

fn wrapping_parentheses<'t, 'c>(tokens: &'t [Token<'c>]) -> Vec<&'t Token<'c>> {
    let last = tokens.iter().rfind(|token| !token.is(b":", 0));
    if let Some(closer) = last
        && closer.is(b")", 0)
        && let Some(pair) = tokens.windows(2).rfind(|pair| pair[1].is(b"(", 0))
        && WORDS_BEFORE_WRAPPING.contains(&pair[0].text)
    {
        return vec![&pair[1], closer];
    }
    Vec::new()
}
