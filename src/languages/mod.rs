//! The list of languages, and the questions that are put to all of them.

mod java;
mod legacy;
mod python;

pub use legacy::LegacyLanguage;

use crate::domain::text::extension;
use crate::domain::{Role, TestId};
use crate::language::Language;

/// Every language that forewarn understands. Where two could claim something, the earlier does.
pub const ALL: &[&dyn Language] = &[&python::Python, &java::Java];

/// The language of a file, judged by its extension.
pub fn of_path(path: &str) -> Option<&'static dyn Language> {
    let extension = extension(path);
    ALL.iter()
        .copied()
        .find(|language| language.extensions().contains(&extension.as_str()))
}

/// The language of an ordinary source file. Unlike [`of_path`], this passes over type stubs.
pub fn of_source_file(path: &str) -> Option<&'static dyn Language> {
    ALL.iter()
        .copied()
        .find(|language| language.is_source_file(path))
}

/// The language of a test. An imported test may be of none that forewarn understands.
pub fn of_test(test: &TestId) -> Option<&'static dyn Language> {
    ALL.iter()
        .copied()
        .find(|language| language.test_ids().owns(test))
}

/// The names of all languages for a message, in alphabetical order and joined by "or".
pub fn names() -> String {
    let mut names: Vec<_> = ALL.iter().map(|language| language.name()).collect();
    names.sort_unstable();
    names.join(" or ")
}

/// Whether `name`, as a user typed it, names the test or its function, class or file.
pub fn test_is_named(test: &TestId, name: &str) -> bool {
    let abbreviation = of_test(test).and_then(|language| language.test_ids().abbreviation(test));
    if abbreviation.is_some_and(|short| TestId(short.into()).is_within(name)) {
        return true;
    }
    test.is_within(name)
}

/// Whether the test is one of those that the file defines, judged by their names alone.
pub fn file_defines(path: &str, test: &TestId) -> bool {
    match of_test(test) {
        Some(language) => language.test_ids().file_defines(path, test),
        None => path == test.suite(),
    }
}

/// Judges what a file is for, by its path alone.
pub fn role_of(path: &str) -> Role {
    Role::of(path)
}

/// Whether moving a line into or out of a block of this file changes what the line does.
pub fn indentation_matters(path: &str) -> bool {
    extension(path) == "py"
}

/// Words that the languages add to those of a commit that only tidies comments.
pub fn documentation_words() -> impl Iterator<Item = &'static str> {
    ["javadoc", "javadocs"].into_iter()
}

/// A test's id without the folders or packages that lead to its suite.
pub fn short_test_name(test: &TestId) -> &str {
    if let Some(language) = of_test(test) {
        return language.test_ids().short_name(test);
    }
    match test.suite().rfind(['/', '.']) {
        Some(separator) => &test.0[separator + 1..],
        None => &test.0,
    }
}

/// The line of a failure's trace that says what went wrong, if the test runner marks one.
pub fn is_cause_in_trace(line: &str) -> bool {
    ALL.iter()
        .any(|language| language.failures().is_cause_in_trace(line))
}

/// The pieces of a file to colour. A file of an unknown language has none.
pub fn highlights(path: &str, text: &[u8]) -> Vec<crate::syntax::Highlight> {
    match of_path(path) {
        Some(language) => crate::syntax::highlight(&language.parse(text)),
        None => Vec::new(),
    }
}
