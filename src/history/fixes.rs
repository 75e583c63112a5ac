//! Which commit messages announce a fix, and which commits they name as its cause.

use regex::Regex;

const FIX_WORDS: &str = "fix fixes fixed fixing bug bugs bugfix bugfixes hotfix defect regression \
    crash crashes crashed segfault npe deadlock leak leaks";
/// What is fixed when the program's behaviour is not.
const COSMETIC_WORDS: &str = "typo typos spelling grammar wording docstring docstrings \
    lint linter linting checkstyle clippy flake8 pep8 mypy eslint codestyle";
const OTHER_CONVENTIONAL_TYPES: &str =
    "feat docs doc test tests style refactor perf chore ci build";
const MIN_ID_DIGITS: usize = 7;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Fix {
    /// Ids or abbreviations, in lower case, from a revert or a `Fixes:` trailer.
    pub named: Vec<String>,
}

fn has_word(list: &str, text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|word| word.len() > 2 && list.split(' ').any(|listed| listed == word))
}

/// `pattern` adds to the built-in rules.
pub fn recognize(message: &str, pattern: Option<&Regex>) -> Option<Fix> {
    let lower = message.trim_start().to_lowercase();
    let subject = lower.lines().next().unwrap_or_default();
    let named: Vec<String> = lower.lines().filter_map(named_commit).collect();
    let by_keyword = || match conventional_type(subject) {
        _ if has_word(COSMETIC_WORDS, subject) => false,
        _ if crate::languages::documentation_words().any(|word| has_word(word, subject)) => false,
        Some(kind)
            if OTHER_CONVENTIONAL_TYPES
                .split(' ')
                .any(|other| other == kind) =>
        {
            false
        }
        _ => {
            has_word(FIX_WORDS, subject)
                || subject.starts_with("revert")
                || lower.lines().skip(1).any(opens_with_fix)
        }
    };
    (!named.is_empty() || by_keyword() || pattern.is_some_and(|pattern| pattern.is_match(message)))
        .then_some(Fix { named })
}

/// The `feat` of `feat(parser)!: ...`.
fn conventional_type(subject: &str) -> Option<&str> {
    subject.split_once(':')?.0.split(['(', '!']).next()
}

/// A body line such as `Fixes #12` or `- fixed the race`. A mention in passing does not count.
fn opens_with_fix(line: &str) -> bool {
    let first = line
        .trim_start_matches([' ', '-', '*'])
        .split([' ', ':'])
        .next();
    matches!(first, Some("fix" | "fixes" | "fixed")) && !has_word(COSMETIC_WORDS, line)
}

fn named_commit(line: &str) -> Option<String> {
    let line = line.trim_start();
    let rest = line
        .strip_prefix("this reverts commit")
        .or_else(|| line.strip_prefix("fixes:"))?;
    let id = rest
        .trim_start()
        .trim_start_matches("commit ")
        .split(|c: char| !c.is_alphanumeric())
        .next()?;
    (id.len() >= MIN_ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| id.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixes_are_told_from_other_messages() {
        let fixes = [
            "Fix overflow",
            "fix(parser)!: empty input",
            "JGRP-1: NPE on close",
            "Guard the lock\n\nFixes #12",
            "Revert \"x\"",
        ];
        let others = [
            "Add a prefix option",
            "Add fixtures",
            "feat: fix-it hints",
            "Fix typo",
            "Add debug output",
            "Tidy\n\nWe may fix it later",
        ];
        assert!(
            fixes
                .iter()
                .all(|message| recognize(message, None).is_some())
        );
        assert_eq!(
            others
                .iter()
                .find(|message| recognize(message, None).is_some()),
            None
        );
    }

    #[test]
    fn reverts_and_trailers_name_commits() {
        let named = |message| recognize(message, None).unwrap().named;
        assert_eq!(
            named("Undo it\n\nThis reverts commit ABCDEF0123."),
            ["abcdef0123"]
        );
        assert_eq!(
            named("Check bounds\n\nFixes: 1234abcd (\"Add it\")\nFixes: #1234567"),
            ["1234abcd"]
        );
    }

    #[test]
    fn a_pattern_adds_to_the_keywords() {
        let pattern = Regex::new(r"^BEHOBEN").unwrap();
        assert!(recognize("BEHOBEN: Absturz", Some(&pattern)).is_some());
        assert!(recognize("Fix it", Some(&pattern)).is_some());
        assert!(recognize("Neu: Export", Some(&pattern)).is_none());
    }
}
