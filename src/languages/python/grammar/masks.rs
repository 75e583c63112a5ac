//! What can be hidden of a Python file: a simple statement, and most of the header of a block.
//!
//! Each mask is a pair of round brackets, within which line breaks and indentation mean nothing.

use super::skimmer::{COMMENTS, statement_indentation};
use crate::syntax::lexer::{Lexeme, Lexer};
use crate::syntax::masks::{Mask, word_at};

pub fn find(text: &[u8]) -> Vec<Mask> {
    let lexemes: Vec<_> = Lexer::new(COMMENTS, text).collect();
    let is_one_line = |before: &Lexeme, after: &Lexeme| {
        statement_indentation(text, Some(*before), *after).is_none()
    };
    if lexemes
        .last()
        .is_some_and(|last| leaves_bracket_open(text, *last))
    {
        // One statement has swallowed the rest of the file, so no bounds are clear.
        return Vec::new();
    }
    let lines = lexemes.chunk_by(is_one_line);
    lines
        .flat_map(|line| masks_of_logical_line(text, line))
        .collect()
}

fn leaves_bracket_open(text: &[u8], last: Lexeme) -> bool {
    match text[last.start] {
        b')' | b']' | b'}' => last.depth > 1,
        b'(' | b'[' | b'{' => true,
        _ => last.depth > 0,
    }
}

fn masks_of_logical_line(text: &[u8], line: &[Lexeme]) -> Vec<Mask> {
    let is_block_colon = |lexeme: &Lexeme| {
        let rest = &text[lexeme.start..];
        lexeme.depth == 0 && rest.starts_with(b":") && !rest.starts_with(b":=")
    };
    if let Some(colon) = line.iter().position(is_block_colon)
        && let Some(header) = header_mask(text, &line[..colon])
    {
        let mut masks = vec![header];
        masks.extend(statement_mask(&line[colon + 1..]));
        return masks;
    }
    match text[line[0].start] {
        b'@' => Vec::from_iter(statement_mask(&line[1..])),
        _ => Vec::from_iter(statement_mask(line)),
    }
}

fn statement_mask(statement: &[Lexeme]) -> Option<Mask> {
    Some(in_brackets(statement.first()?.start, statement.last()?.end))
}

/// Gives `None` if these lexemes start no block. The mask is empty if there is nothing to hide.
fn header_mask(text: &[u8], header: &[Lexeme]) -> Option<Mask> {
    let start = header.first()?.start;
    let end = header.last()?.end;
    // Each letter of a word is a lexeme of its own.
    let word_from = |index: usize| header.get(index).map(|first| word_at(text, first.start));
    let mut kept_count = 0;
    if word_from(0)? == b"async" {
        kept_count += b"async".len();
    }
    let keyword = word_from(kept_count)?;
    kept_count += keyword.len();
    match keyword {
        b"def" | b"class" => kept_count += word_from(kept_count)?.len(),
        b"elif" | b"else" | b"try" | b"except" | b"finally" | b"match" | b"case" => {}
        b"if" | b"for" | b"while" | b"with" => {
            return Some(Mask {
                opener: "if(",
                ..in_brackets(start, end)
            });
        }
        _ => return None,
    }
    Some(in_brackets(header.get(kept_count - 1)?.end, end))
}

fn in_brackets(start: usize, end: usize) -> Mask {
    Mask {
        bytes: start..end,
        opener: "(",
        closer: ")",
    }
}
