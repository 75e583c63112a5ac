//! What the Markdown for a comment on a pull request needs, whichever command writes it.

use crate::domain::text::printable;

/// Quotes text so that nothing in it is markup, a link or a mention.
pub fn code_span(text: &str) -> String {
    // Inside a table, a bar ends the cell even within a code span.
    let text = printable(text).replace('|', "\\|");
    let backtick_runs = text.split(|character| character != '`');
    let longest_run = backtick_runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let gap = if longest_run > 0 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_escapes_its_code_span() {
        let cases = [
            ("@team", "`@team`"),
            ("a|b", r"`a\|b`"),
            ("a``b`", "``` a``b` ```"),
        ];
        for (text, expected) in cases {
            assert_eq!(code_span(text), expected);
        }
    }
}
