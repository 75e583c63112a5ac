//! Decides which commits are fixes, and reads which commits their messages name as the cause.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::documentation_words;

const FIX_WORDS: &[&str] = &[
    "fix",
    "fixes",
    "fixed",
    "fixing",
    "bug",
    "bugs",
    "bugfix",
    "bugfixes",
    "hotfix",
    "defect",
    "regression",
    "crash",
    "crashes",
    "crashed",
    "segfault",
    "npe",
    "deadlock",
    "leak",
    "leaks",
];
/// These words say that what was fixed is not the program's behaviour.
const COSMETIC_WORDS: &[&str] = &[
    "typo",
    "typos",
    "spelling",
    "grammar",
    "wording",
    "docstring",
    "docstrings",
    "lint",
    "linter",
    "linting",
    "checkstyle",
    "clippy",
    "flake8",
    "pep8",
    "mypy",
    "eslint",
    "codestyle",
];
/// The types of conventional commit that are not fixes.
const OTHER_CONVENTIONAL_TYPES: &[&str] = &[
    "feat", "docs", "doc", "test", "tests", "style", "refactor", "perf", "chore", "ci", "build",
];
/// A subject with one of these words speaks of other work than mending.
const OTHER_WORK_WORDS: &str = "add adds added adding new feature feat implement implements \
    implemented introduce introduces introduced support move moves moved moving rename renames \
    renamed renaming remove removes removed removing deprecate deprecated refactor refactors \
    refactored refactoring cleanup clean simplify simplified format formatting style";
/// These are followed by a number, and name no issue.
const STANDARD_NAMES: [&str; 7] = ["UTF", "ISO", "SHA", "JDK", "RFC", "JSR", "CVE"];
/// Matches `#123`, or `IO-123` and captures the project's name in it.
static ISSUE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)#[0-9]+|\b([A-Z][A-Z0-9]+)-[0-9]+").expect("the pattern is valid")
});
/// Fewer hex digits than this are not taken for a commit id.
const MIN_ID_DIGITS: usize = 7;
/// A fix of more files than this is a clean-up, and says little about any one of them.
pub(super) const MAX_FILES_IN_FOCUSED_FIX: usize = 50;

/// What the message of a fix says.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FixMessage {
    /// The commits that it reverts or names in a `Fixes:` trailer, as ids or abbreviations in
    /// lower case.
    pub named_commits: Vec<String>,
}

/// Returns `None` unless the message announces a fix. `pattern` adds to the built-in rules.
pub fn recognize(message: &str, pattern: Option<&Regex>) -> Option<FixMessage> {
    let lower_case = message.trim_start().to_lowercase();
    let named_commits: Vec<String> = lower_case.lines().filter_map(named_commit).collect();
    let is_fix = !named_commits.is_empty()
        || has_fix_keyword(&lower_case)
        || pattern.is_some_and(|pattern| pattern.is_match(message));
    if !is_fix {
        return None;
    }
    Some(FixMessage { named_commits })
}

/// Whether the message names an issue, and says nothing against its being a defect. Many projects
/// describe a fix only by its symptom.
pub fn may_mend_an_issue(message: &str) -> bool {
    let subject = message.trim_start().lines().next().unwrap_or_default();
    let subject = subject.to_lowercase();
    let other_work: Vec<_> = OTHER_WORK_WORDS.split_whitespace().collect();
    if is_not_about_behaviour(&subject) || has_any_word(&subject, &other_work) {
        return false;
    }
    ISSUE_KEY.captures_iter(message).any(|key| {
        key.get(1)
            .is_none_or(|project| !STANDARD_NAMES.contains(&project.as_str()))
    })
}

fn is_not_about_behaviour(subject: &str) -> bool {
    is_cosmetic(subject)
        || conventional_type(subject).is_some_and(|name| OTHER_CONVENTIONAL_TYPES.contains(&name))
}

fn has_fix_keyword(message: &str) -> bool {
    let mut lines = message.lines();
    let subject = lines.next().unwrap_or_default();
    if is_not_about_behaviour(subject) {
        return false;
    }
    has_any_word(subject, FIX_WORDS) || subject.starts_with("revert") || lines.any(opens_with_fix)
}

fn is_cosmetic(line: &str) -> bool {
    has_any_word(line, COSMETIC_WORDS)
        || documentation_words().any(|word| has_any_word(line, &[word]))
}

fn has_any_word(text: &str, words: &[&str]) -> bool {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .any(|word| words.contains(&word))
}

/// The type of a conventional commit, such as the `feat` of `feat(parser)!: ...`.
fn conventional_type(subject: &str) -> Option<&str> {
    let (prefix, _) = subject.split_once(':')?;
    prefix.split(['(', '!']).next()
}

/// Recognizes a line of the body such as `Fixes #12` or `- fixed the race`. A mention in passing
/// does not count.
fn opens_with_fix(line: &str) -> bool {
    let without_bullet = line.trim_start_matches([' ', '-', '*']);
    let first_word = without_bullet.split([' ', ':']).next();
    matches!(first_word, Some("fix" | "fixes" | "fixed")) && !is_cosmetic(line)
}

fn named_commit(line: &str) -> Option<String> {
    let line = line.trim_start();
    let rest = line
        .strip_prefix("this reverts commit")
        .or_else(|| line.strip_prefix("fixes:"))?;
    let id = rest
        .trim_start()
        .trim_start_matches("commit ")
        .split(|character: char| !character.is_alphanumeric())
        .next()?;
    if id.len() < MIN_ID_DIGITS || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    Some(id.to_owned())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn fixes_are_told_from_other_messages() {
        let cases = [
            ("Fix overflow", true),
            ("fix(parser)!: empty input", true),
            ("JGRP-1: NPE on close", true),
            ("Guard the lock\n\nFixes #12", true),
            ("Revert \"x\"", true),
            ("Add a prefix option", false),
            ("Add fixtures", false),
            ("feat: fix-it hints", false),
            ("Fix typo", false),
            ("Add debug output", false),
            ("Tidy\n\nWe may fix it later", false),
        ];
        for (message, is_fix) in cases {
            assert_eq!(recognize(message, None).is_some(), is_fix, "{message}");
        }
    }

    #[test]
    fn a_fix_of_documentation_counts_neither_in_the_subject_nor_in_the_body() {
        for word in documentation_words().chain(["docstring"]) {
            assert_eq!(recognize(&format!("Fix {word}"), None), None);
            assert_eq!(recognize(&format!("Tidy\n\n* Fix {word}"), None), None);
        }
    }

    #[test]
    fn an_issue_key_can_mark_a_fix_unless_the_subject_speaks_of_other_work() {
        let cases = [
            ("IO-123: the reader drops the last line", true),
            ("Keep the last line\n\nSee #12", true),
            ("IO-123: add a reader", false),
            ("perf: read less (#12)", false),
            ("Read UTF-8 and ISO-8859", false),
        ];
        for (message, expected) in cases {
            assert_eq!(may_mend_an_issue(message), expected, "{message}");
        }
    }

    #[test]
    fn a_revert_names_its_commit() {
        let message = indoc! {"
            Undo it

            This reverts commit ABCDEF0123.
        "};
        let fix = recognize(message, None).unwrap();
        assert_eq!(fix.named_commits, ["abcdef0123"]);
    }

    #[test]
    fn a_trailer_names_a_commit_but_not_an_issue() {
        let message = indoc! {r#"
            Check bounds

            Fixes: 1234abcd ("Add it")
            Fixes: #1234567
        "#};
        let fix = recognize(message, None).unwrap();
        assert_eq!(fix.named_commits, ["1234abcd"]);
    }

    #[test]
    fn a_pattern_adds_to_the_keywords() {
        let pattern = Regex::new(r"^BEHOBEN").unwrap();
        assert!(recognize("BEHOBEN: Absturz", Some(&pattern)).is_some());
        assert!(recognize("Fix it", Some(&pattern)).is_some());
        assert!(recognize("Neu: Export", Some(&pattern)).is_none());
    }
}
