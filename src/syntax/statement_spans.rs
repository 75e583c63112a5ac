//! Finds which lines make up one statement, by brackets and operators alone.
//!
//! Coverage reports come in many more languages than we have grammars for, and most of them name
//! only one line of each statement.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::code_lines::CodeLines;
use super::comment_markers::{has_indented_blocks, markers_for};
use crate::domain::text::extension;

/// A line that ends in one of these goes on, unless the byte is doubled as in `i++`.
const TRAILING_OPERATORS: &[u8] = b"=+-*/%&|^?.";
/// A line that starts with one of these continues the line before it.
const LEADING_OPERATORS: [&[u8]; 7] = [b".", b"?", b": ", b"+ ", b"- ", b"&&", b"||"];
/// A brace after one of these opens a value, and any other opens a block of statements.
const BEFORE_A_VALUE: [&[u8]; 7] = [b"(", b"[", b"[]", b",", b"=", b"?", b"return"];

/// The statements of one file. The header of a block is a statement of its own.
pub struct StatementSpans {
    /// For each line from the first, the line on which its statement starts.
    starts: Vec<u32>,
    has_code: Vec<bool>,
}

impl StatementSpans {
    pub fn of(path: &str, text: &[u8]) -> Self {
        let extension = extension(path);
        let mut scanner = Scanner {
            quotes: markers_for(&extension).quotes,
            has_indented_blocks: has_indented_blocks(&extension),
            open_brackets: Vec::new(),
            open_string: None,
            last_code: Vec::new(),
        };
        let code_lines = CodeLines::new(path, text, text.len());
        let mut spans = Self {
            starts: Vec::new(),
            has_code: Vec::new(),
        };
        let mut offset = 0;
        let mut start = 1;
        for (number, line) in (1..).zip(text.lines_with_terminator()) {
            let mut code = Vec::new();
            let has_code = code_lines.append_code(offset..offset + line.len(), &mut code);
            if has_code {
                if !scanner.is_continued_by(code.trim()) {
                    start = number;
                }
                scanner.read(code.trim());
            }
            spans.starts.push(start);
            spans.has_code.push(has_code);
            offset += line.len();
        }
        spans
    }

    /// Whether the line holds more than space and comments.
    pub fn has_code(&self, line: u32) -> bool {
        self.has_code.get(line as usize - 1) == Some(&true)
    }

    /// The lines of the statement that this line has code of.
    pub fn statement_at(&self, line: u32) -> Option<RangeInclusive<u32>> {
        if !self.has_code(line) {
            return None;
        }
        let start = self.starts[line as usize - 1];
        let end = self.starts.partition_point(|other| *other <= start);
        Some(start..=end as u32)
    }
}

/// What is still open at the end of the lines that have been read.
struct Scanner {
    quotes: &'static [u8],
    has_indented_blocks: bool,
    /// The innermost comes last.
    open_brackets: Vec<Bracket>,
    /// The delimiter of a string that spans lines.
    open_string: Option<Vec<u8>>,
    /// The code of the last line that had any.
    last_code: Vec<u8>,
}

struct Bracket {
    closer: u8,
    holds_statements: bool,
}

impl Scanner {
    fn is_continued_by(&self, code: &[u8]) -> bool {
        let innermost = self.open_brackets.last();
        let is_in_value = innermost.is_some_and(|bracket| !bracket.holds_statements);
        if is_in_value || self.open_string.is_some() || self.last_code.ends_with(b"\\") {
            return true;
        }
        if self.has_indented_blocks {
            return false;
        }
        let ends_in_operator = match self.last_code[..] {
            [.., b'+', b'+'] | [.., b'-', b'-'] => false,
            [.., last] => TRAILING_OPERATORS.contains(&last),
            [] => false,
        };
        ends_in_operator
            || LEADING_OPERATORS
                .iter()
                .any(|operator| code.starts_with(operator))
    }

    fn read(&mut self, code: &[u8]) {
        let mut offset = 0;
        while offset < code.len() {
            offset += match self.open_string.take() {
                Some(delimiter) => self.read_in_string(delimiter, &code[offset..]),
                None => self.read_in_code(&code[..offset], &code[offset..]),
            };
        }
        // An ordinary string ends with its line. What looked like one may have been an apostrophe.
        self.open_string
            .take_if(|delimiter| delimiter.len() == 1 && delimiter[0] != b'`');
        self.last_code = code.to_vec();
    }

    /// Gives the number of bytes that were read.
    fn read_in_string(&mut self, delimiter: Vec<u8>, rest: &[u8]) -> usize {
        if rest.starts_with(&delimiter) {
            return delimiter.len();
        }
        self.open_string = Some(delimiter);
        if rest[0] == b'\\' { 2 } else { 1 }
    }

    /// Gives the number of bytes that were read.
    fn read_in_code(&mut self, before: &[u8], rest: &[u8]) -> usize {
        match rest[0] {
            b'(' => self.open(b')', false),
            b'[' => self.open(b']', false),
            b'{' => self.open(b'}', self.brace_opens_block(before.trim_end())),
            closer @ (b')' | b']' | b'}') => {
                let mut brackets = self.open_brackets.iter();
                if let Some(index) = brackets.rposition(|bracket| bracket.closer == closer) {
                    self.open_brackets.truncate(index);
                }
            }
            quote if self.quotes.contains(&quote) => {
                let length = if rest.starts_with(&[quote; 3]) { 3 } else { 1 };
                self.open_string = Some(rest[..length].to_vec());
                return length;
            }
            _ => {}
        }
        1
    }

    fn open(&mut self, closer: u8, holds_statements: bool) {
        self.open_brackets.push(Bracket {
            closer,
            holds_statements,
        });
    }

    fn brace_opens_block(&self, before: &[u8]) -> bool {
        let innermost = self.open_brackets.last();
        let is_in_value = innermost.is_some_and(|bracket| !bracket.holds_statements);
        let is_nested_value = is_in_value && (before.is_empty() || before.ends_with(b":"));
        let follows_operator = BEFORE_A_VALUE.iter().any(|text| before.ends_with(text));
        !(self.has_indented_blocks || is_nested_value || follows_operator)
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// Gives the first line of each line's statement, or zero for a line without code.
    fn starts(path: &str, text: &str) -> Vec<u32> {
        let spans = StatementSpans::of(path, text.as_bytes());
        let lines = 1..=text.lines().count() as u32;
        lines
            .map(|line| spans.statement_at(line).map_or(0, |span| *span.start()))
            .collect()
    }

    #[test]
    fn with_indented_blocks_only_brackets_strings_and_backslashes_continue() {
        let text = indoc! {r#"
            from a import *
            rates = {
                # (
                "a)": 1,
            }
            text = """
            it's (
            """ + \
                more
            ...
        "#};
        assert_eq!(starts("a.py", text), [1, 2, 0, 2, 2, 6, 6, 6, 6, 10]);
    }

    #[test]
    fn a_block_inside_a_call_has_statements_of_its_own() {
        let text = indoc! {"
            run(first, () => {
              count++
              return {
                sum: a +
                  b,
              };
            });
            items
              .map(f);
            const total =
              5;
        "};
        assert_eq!(starts("a.js", text), [1, 2, 3, 3, 3, 3, 7, 8, 8, 10, 10]);
    }
}
