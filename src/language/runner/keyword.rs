//! Matches tests with an expression such as `cart and not slow`, for the runners that cannot.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use crate::domain::{Error, Result, TestId};

/// A word matches if the id holds it, in any letter case.
pub fn matches(expression: &str, test: &TestId) -> Result<bool> {
    let spaced = expression.replace('(', " ( ").replace(')', " ) ");
    if spaced.trim().is_empty() {
        return Ok(true);
    }
    let mut matcher = Matcher {
        words: spaced.split_whitespace().peekable(),
        id: test.0.to_lowercase(),
    };
    match (matcher.alternatives(), matcher.words.next()) {
        (Some(is_match), None) => Ok(is_match),
        _ => Err(Error::input(format!("-k cannot read `{expression}`"))
            .hint("join words with `and`, `or`, `not` and brackets")),
    }
}

/// Each method reads one part of the expression, and gives `None` if that is malformed.
struct Matcher<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    id: String,
}

impl Matcher<'_> {
    fn alternatives(&mut self) -> Option<bool> {
        let mut is_match = self.conditions()?;
        while self.words.next_if_eq(&"or").is_some() {
            is_match |= self.conditions()?;
        }
        Some(is_match)
    }

    fn conditions(&mut self) -> Option<bool> {
        let mut is_match = self.condition()?;
        while self.words.next_if_eq(&"and").is_some() {
            is_match &= self.condition()?;
        }
        Some(is_match)
    }

    fn condition(&mut self) -> Option<bool> {
        match self.words.next()? {
            "not" => Some(!self.condition()?),
            "(" => {
                let is_match = self.alternatives()?;
                self.words.next_if_eq(&")")?;
                Some(is_match)
            }
            ")" | "and" | "or" => None,
            word => Some(self.id.contains(&word.to_lowercase())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_combine_as_they_do_in_logic() {
        let cases = [
            ("cart", Some(true)),
            ("cart and not total", Some(false)),
            ("till and empty or total", Some(true)),
            ("till and (empty or total)", Some(false)),
            ("cart total", None),
            ("(cart", None),
            ("cart or", None),
        ];
        for (expression, expected) in cases {
            let found = matches(expression, &TestId("shop.CartTest#total".into()));
            assert_eq!(found.ok(), expected, "{expression}");
        }
    }
}
