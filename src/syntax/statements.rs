//! A file's statements, as a coverage tool counts them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::domain::LineSet;

/// Which lines start a statement, and which of those branch.
///
/// It is empty for a language whose coverage tool reports plain lines.
#[derive(Debug, Default)]
pub struct Statements {
    /// The first line of each statement that can run.
    pub executable: LineSet,
    /// Each line with two ways out, and the lines of the body that one of the two enters.
    pub branches: BTreeMap<u32, RangeInclusive<u32>>,
    /// Each line that continues a statement, and the first line of that statement.
    pub continuations: BTreeMap<u32, u32>,
}

impl Statements {
    /// The first line of the statement on this line.
    pub fn first_line_of(&self, line: u32) -> u32 {
        self.continuations.get(&line).copied().unwrap_or(line)
    }
}
