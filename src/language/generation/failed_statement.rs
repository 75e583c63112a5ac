//! The line at which a generated test failed, from which we tell what the test expected.

use std::sync::LazyLock;

use regex::Regex;

use super::mentions::identifiers;

/// Matches a line that sets a variable, with or without a type, and captures the variable.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[\w.<>\[\], ?]+ )?(\w+) = ").expect("the pattern is valid"));

/// The line at which a test failed, among the other lines of its file. All are trimmed.
pub struct FailedStatement<'a> {
    pub lines_before: &'a [&'a str],
    pub line: &'a str,
    pub next_line: Option<&'a str>,
}

impl<'a> FailedStatement<'a> {
    /// Picks the line with this number, counted from one, if there is one.
    pub fn at(lines: &'a [&'a str], number: u32) -> Option<Self> {
        let index = (number as usize).checked_sub(1)?;
        let line = lines.get(index)?;
        Some(Self {
            lines_before: &lines[..index],
            line,
            next_line: lines.get(index + 1).copied(),
        })
    }

    pub fn previous_line(&self) -> Option<&'a str> {
        self.lines_before.last().copied()
    }

    /// Quotes the statement if it is an assertion or a call of `fail`, along with the call whose
    /// result it checks. `starts_test` recognises the first line of a test.
    pub fn quote_check(&self, starts_test: fn(&str) -> bool) -> Option<String> {
        let line = self.line;
        // A test that expects an exception calls `fail` right after the call that should throw.
        if line.starts_with("fail(")
            && let Some(call) = self.previous_line()
        {
            return Some(format!("{call} {line}"));
        }
        if !line.contains("assert") {
            return None;
        }
        Some(match self.assignment_of_checked_variable(starts_test) {
            Some(assignment) => format!("{}; {line}", assignment.trim_end_matches(';')),
            None => line.into(),
        })
    }

    /// Generators check a variable, which says little without the call that set it.
    fn assignment_of_checked_variable(&self, starts_test: fn(&str) -> bool) -> Option<&'a str> {
        let checked: Vec<&str> = identifiers(self.line).collect();
        for line in self.lines_before.iter().rev() {
            if starts_test(line) {
                break;
            }
            if let Some(assignment) = ASSIGNMENT.captures(line)
                && checked.contains(&&assignment[1])
            {
                return Some(line);
            }
        }
        None
    }
}
