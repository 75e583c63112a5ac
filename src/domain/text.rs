//! Helpers for wording and for paths, and the escaping that keeps other people's text from driving
//! a terminal or a spreadsheet.

use std::collections::HashSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const TAB_STOP: usize = 4;

/// Spells out control characters, and those that reorder or break a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_or_breaks =
            matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_or_breaks {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Makes a piece of source that starts at `column` printable as an editor would show it: with tabs
/// expanded, and without the line ending.
pub fn printable_source(line: &str, mut column: usize) -> String {
    let mut shown = String::with_capacity(line.len());
    for (index, piece) in line.trim_end_matches(['\n', '\r']).split('\t').enumerate() {
        let follows_a_tab = index > 0;
        if follows_a_tab {
            let gap = TAB_STOP - column % TAB_STOP;
            shown.extend(std::iter::repeat_n(' ', gap));
            column += gap;
        }
        let piece = printable(piece);
        column += piece.width();
        shown.push_str(&piece);
    }
    shown
}

/// Makes text printable, and cuts it to at most `columns` terminal cells with an ellipsis.
pub fn clipped(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text;
    }
    let Some(mut room) = columns.checked_sub(1) else {
        return String::new();
    };
    let mut shown = String::new();
    for character in text.chars() {
        let width = character.width().unwrap_or(0);
        if width > room {
            break;
        }
        room -= width;
        shown.push(character);
    }
    shown.push('…');
    shown
}

/// Marks the text of a CSV cell as text, where a spreadsheet would otherwise run it as a formula.
pub fn escape_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// Writes a count with its noun: `1 file`, `2 files`.
pub fn pluralize(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Joins alternatives for a sentence: `a`, `a or b`, `a, b or c`.
pub fn list_with_or(alternatives: &[&str]) -> String {
    match alternatives {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// Writes a probability as a whole percentage, which is never the certainty of 0% or 100%.
pub fn percent(probability: f64) -> String {
    let percentage = probability * 100.0;
    if percentage < 0.5 {
        return "<1%".into();
    }
    format!("{:.0}%", percentage.min(99.0))
}

/// Splits names and prose into words, in lower case. `parseHTTPDate_v2` has `parse`, `http`, `date`
/// and `v`.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    static CAPITALS_THEN_LOWER_CASE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\p{Lu}*[\p{Ll}\p{Lo}]+|\p{Lu}+").expect("the pattern is valid")
    });
    CAPITALS_THEN_LOWER_CASE
        .find_iter(text)
        .flat_map(|found| split_off_acronym(found.as_str()))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// Splits `HTTPDate` into `HTTP` and `Date`. The first part is empty if there is only one word.
fn split_off_acronym(letters: &str) -> [&str; 2] {
    if letters.ends_with(char::is_uppercase) {
        return ["", letters];
    }
    let last_capital = letters.rfind(char::is_uppercase).unwrap_or(0);
    letters.split_at(last_capital).into()
}

/// The runs of letters, digits and underscores in a file, each once.
pub fn identifiers(text: &[u8]) -> HashSet<String> {
    let words = text.fields_with(|letter| !letter.is_alphanumeric() && letter != '_');
    words.map(|word| word.to_str_lossy().into_owned()).collect()
}

/// The last step of a path in the repository.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A path in the repository without its last step. This is empty for a file in the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// How many leading steps two paths have in common.
pub fn common_prefix_depth(first: &str, second: &str) -> usize {
    first
        .split('/')
        .zip(second.split('/'))
        .take_while(|(ours, theirs)| ours == theirs)
        .count()
}

/// The extension of a file, in lower case. This is empty for `Makefile` and `.gitignore`.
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
