//! Wording helpers, and the escaping that keeps other people's text from driving a terminal.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Spells out control characters, and those that reorder or break a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A piece of source that starts at `column`, as an editor would show it: tabs expanded, the line ending dropped.
pub fn printable_source(line: &str, mut column: usize) -> String {
    const TAB_STOP: usize = 4;
    let mut shown = String::with_capacity(line.len());
    for (index, piece) in line.trim_end_matches(['\n', '\r']).split('\t').enumerate() {
        let gap = if index == 0 {
            0
        } else {
            TAB_STOP - column % TAB_STOP
        };
        let piece = printable(piece);
        column += gap + piece.width();
        shown.extend(std::iter::repeat_n(' ', gap));
        shown.push_str(&piece);
    }
    shown
}

/// Printable text cut to at most `columns` terminal cells.
pub fn clipped(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text;
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars()
        .take_while(fits)
        .chain((columns > 0).then_some('…'))
        .collect()
}

/// Text for a CSV cell, which a spreadsheet would otherwise run as a formula.
pub fn escape_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// `1 file`, `2 files`.
pub fn pluralize(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// Joins alternatives for a sentence: `a`, `a or b`, `a, b or c`.
pub fn list_with_or(alternatives: &[&str]) -> String {
    match alternatives {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// Never rounds to a certainty.
pub fn percent(probability: f64) -> String {
    match probability * 100.0 {
        p if p < 0.5 => "<1%".into(),
        p => format!("{:.0}%", p.min(99.0)),
    }
}

/// The words of names and prose, in lower case: `parseHTTPDate_v2` has `parse`, `http`, `date` and `v`.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\p{Lu}*[\p{Ll}\p{Lo}]+|\p{Lu}+").expect("the pattern is valid")
    });
    let parts = |word: regex::Match<'_>| {
        let last_capital = word
            .as_str()
            .rfind(char::is_uppercase)
            .filter(|_| !word.as_str().ends_with(char::is_uppercase));
        <[&str; 2]>::from(word.as_str().split_at(last_capital.unwrap_or(0))).map(str::to_lowercase)
    };
    WORD.find_iter(text)
        .flat_map(parts)
        .filter(|word| !word.is_empty())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// How many leading steps two paths have in common.
pub fn common_prefix_depth(a: &str, b: &str) -> usize {
    a.split('/')
        .zip(b.split('/'))
        .take_while(|(a, b)| a == b)
        .count()
}

/// In lower case; empty for `Makefile` and `.gitignore`.
pub fn extension(path: &str) -> String {
    match file_name(path).rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => extension.to_ascii_lowercase(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(
            printable("a\x1b[2J\r\u{9b}\u{202e}é"),
            r"a\u{1b}[2J\r\u{9b}\u{202e}é"
        );
    }

    #[test]
    fn names_split_into_words() {
        assert_eq!(
            words("parseHTTPDate_v2 URL").collect::<Vec<_>>(),
            ["parse", "http", "date", "v", "url"]
        );
    }

    #[test]
    fn width_is_measured_in_cells() {
        assert_eq!(clipped("日本語の文", 6), "日本…");
        assert_eq!(clipped("abc", 3), "abc");
        assert_eq!(clipped("abc", 0), "");
        assert_eq!(printable_source("\t日\tx\r\n", 0), "    日  x");
    }
}
