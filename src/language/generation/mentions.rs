//! Finds the lines on which a name occurs as a whole word, without parsing.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::domain::LineSet;

/// Those of the `searched` lines of the text that hold one of the names.
pub fn lines_mentioning(
    text: &[u8],
    searched: &RangeInclusive<u32>,
    names: &BTreeSet<&str>,
) -> LineSet {
    let numbered_lines = (1..=*searched.end()).zip(text.lines());
    numbered_lines
        .filter(|(number, line)| searched.contains(number) && mentions_any(line, names))
        .map(|(number, _)| number)
        .collect()
}

fn mentions_any(line: &[u8], names: &BTreeSet<&str>) -> bool {
    identifiers(&line.to_str_lossy()).any(|word| names.contains(word))
}

/// Splits a line at every character that cannot be part of a name.
pub(super) fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
}
