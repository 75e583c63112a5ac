//! Skimming finds a file's outermost functions with the lexer alone. Those of no interest can then
//! be emptied, which saves parsing them.

use std::ops::Range;

use super::lexer::{Lexeme, count_line_breaks};

/// How to skim the files of one language.
pub trait Skimmer: Sync {
    /// The functions that lie in no other function, in source order.
    fn outermost_functions(&self, text: &[u8]) -> Vec<SkimmedFunction>;

    /// Whether `next` is a sibling of `function`, with nothing but comments between them.
    fn are_adjacent(&self, text: &[u8], function: &SkimmedFunction, next: &SkimmedFunction)
    -> bool;

    /// One line that takes the place of a function's removable bytes, so that the rest still
    /// parses. `number` differs for each function of a file.
    fn placeholder(&self, number: usize) -> String;
}

/// Where a function lies, or a run of adjacent functions.
#[derive(Clone)]
pub struct SkimmedFunction {
    /// Its lines, counted from zero.
    pub lines: Range<u32>,
    /// The offset of its first byte, which may lie before the removable ones.
    pub start: usize,
    /// The bytes that can be left out.
    pub removable: Range<usize>,
}

impl SkimmedFunction {
    /// A function that starts with the lexeme `first`, and ends where its removable bytes do.
    pub fn new(text: &[u8], first: Lexeme, removable: Range<usize>) -> Self {
        let last_line = first.line + count_line_breaks(&text[first.start..removable.end]);
        Self {
            lines: first.line..last_line + 1,
            start: first.start,
            removable,
        }
    }

    /// One function in place of all from this one to `last`.
    pub fn merged_through(&self, last: &Self) -> Self {
        Self {
            lines: self.lines.start..last.lines.end,
            start: self.start,
            removable: self.removable.start..last.removable.end,
        }
    }
}

/// The outermost functions of a text. Of several that start on one line, only the first is given.
pub fn find_functions(skimmer: &dyn Skimmer, text: &[u8]) -> Vec<SkimmedFunction> {
    let mut functions = skimmer.outermost_functions(text);
    functions.dedup_by_key(|function| function.lines.start);
    functions
}

/// The text with these functions emptied. Every line keeps its number.
pub fn empty_functions(
    skimmer: &dyn Skimmer,
    text: &[u8],
    functions: &[SkimmedFunction],
) -> Vec<u8> {
    let mut shortened = Vec::new();
    let mut copied_until = 0;
    for (number, function) in functions.iter().enumerate() {
        shortened.extend_from_slice(&text[copied_until..function.removable.start]);
        shortened.extend_from_slice(skimmer.placeholder(number).as_bytes());
        let line_breaks = count_line_breaks(&text[function.removable.clone()]);
        shortened.extend(std::iter::repeat_n(b'\n', line_breaks as usize));
        copied_until = function.removable.end;
    }
    shortened.extend_from_slice(&text[copied_until..]);
    shortened
}
