//! What can be hidden of a Java file: a statement or a member, and the parameters of a method.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::skimmer::COMMENTS;
use crate::syntax::lexer::{Lexeme, Lexer};
use crate::syntax::masks::{Gap, Mask, statements_in_braces, word_at, word_before};

/// The round brackets after these cannot be empty.
const STATEMENT_KEYWORDS: [&[u8]; 7] = [
    b"if",
    b"for",
    b"while",
    b"switch",
    b"try",
    b"catch",
    b"synchronized",
];

/// The grammar lacks annotations before `...`. Hiding them alone keeps the method's full name.
static VARARGS_ANNOTATIONS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"((?:@\w+\s*)+)\.\.\.").expect("the pattern is valid"));

pub fn find(text: &[u8]) -> Vec<Mask> {
    let lexemes: Vec<_> = Lexer::new(COMMENTS, text).collect();
    let mut masks = statements_in_braces(text, &lexemes, |gap| ends_statement(text, gap));
    masks.extend(parameter_lists(text, &lexemes));
    for found in VARARGS_ANNOTATIONS.captures_iter(text) {
        masks.extend(found.get(1).map(|it| Mask::blank(it.range())));
    }
    masks
}

fn ends_statement(text: &[u8], gap: Gap) -> bool {
    let ending = text[gap.before.start];
    if !matches!(ending, b';' | b'}') {
        return false;
    }
    match word_at(text, gap.after.start) {
        b"else" | b"catch" | b"finally" | b"instanceof" => false,
        b"while" => word_at(text, gap.first.start) != b"do",
        b"" if ending == b'}' => matches!(text[gap.after.start], b'@' | b'{' | b'<'),
        _ => true,
    }
}

/// The insides of the round brackets that come before a body.
fn parameter_lists(text: &[u8], lexemes: &[Lexeme]) -> Vec<Mask> {
    let mut masks = Vec::new();
    let mut open_lists = Vec::new();
    for pair in lexemes.windows(2) {
        let [lexeme, next] = [pair[0], pair[1]];
        if text[lexeme.start] == b')'
            && let Some((name, start)) = open_lists.pop()
            && !STATEMENT_KEYWORDS.contains(&name)
            && (text[next.start] == b'{' || word_at(text, next.start) == b"throws")
            && start < lexeme.start
        {
            masks.push(Mask::blank(start..lexeme.start));
        }
        if text[next.start] == b'(' {
            open_lists.push((word_before(text, lexeme.end), next.end));
        }
    }
    masks
}
