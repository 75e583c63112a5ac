//! How to get a Kotlin file past the gaps in its grammar.

use bstr::ByteSlice;

use crate::syntax::lexer::{BlockComment, CommentSyntax, Lexer};
use crate::syntax::masks::{Gap, Mask, statements_in_braces, word_at};

pub const COMMENTS: CommentSyntax = CommentSyntax {
    line_opener: b"//",
    block: Some(BlockComment {
        opener: b"/*",
        closer: b"*/",
    }),
};

/// A line that starts with one of these goes on with the statement before it.
const CONTINUING_WORDS: [&[u8]; 6] = [b"else", b"catch", b"finally", b"where", b"by", b"as"];

/// Annotations belong to the declaration that one of these starts.
const DECLARING_WORDS: [&str; 7] = [
    "fun ",
    "val ",
    "var ",
    "class ",
    "interface ",
    "object ",
    "constructor",
];

/// The grammar wants each member to end before the brace that closes its class, which it does not
/// in `object Empty { val size = 0 }`.
pub fn with_semicolons_before_braces(text: &[u8]) -> Vec<u8> {
    let mut respelled = text.to_vec();
    let lexemes: Vec<_> = Lexer::new(COMMENTS, text).collect();
    for pair in lexemes.windows(2) {
        let before = &text[..pair[0].end];
        let ends_member = !["{", ";", ",", "->"]
            .iter()
            .any(|it| before.ends_with_str(it));
        if ends_member && text[pair[0].end..pair[1].end] == *b" }" {
            respelled[pair[0].end] = b';';
        }
    }
    respelled
}

pub fn find(text: &[u8]) -> Vec<Mask> {
    let lexemes: Vec<_> = Lexer::new(COMMENTS, text).collect();
    statements_in_braces(text, &lexemes, |gap| ends_statement(text, gap))
}

fn ends_statement(text: &[u8], gap: Gap) -> bool {
    let ending = text[gap.before.start];
    if ending == b';' {
        return true;
    }
    if !text[gap.before.end..gap.after.start].contains(&b'\n') {
        return false;
    }
    let so_far = &text[gap.first.start..gap.before.end];
    let is_only_annotations = so_far.starts_with(b"@")
        && !so_far.starts_with(b"@file")
        && !DECLARING_WORDS.iter().any(|word| so_far.contains_str(word));
    let awaits_operand = b"=+-*/&|,.:".contains(&ending) || so_far.ends_with(b"->");
    let next_word = word_at(text, gap.after.start);
    let can_start = !next_word.is_empty() || b"@`\"".contains(&text[gap.after.start]);
    can_start && !CONTINUING_WORDS.contains(&next_word) && !awaits_operand && !is_only_annotations
}
