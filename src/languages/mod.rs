//! The list of languages, and the questions that are put to all of them.

// SCAFFOLD: these two become private.
pub(crate) mod java;
mod legacy;
pub(crate) mod python;

pub use legacy::LegacyLanguage;

use std::sync::LazyLock;

use crate::domain::text::{extension, list_with_or};
use crate::domain::{Observations, Outcome, Role, TestId};
use crate::language::Language;
use crate::language::roles::RoleTable;
use crate::language::runner::{CommandRunner, Runner};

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
    list_with_or(&names)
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
    roles().role_of(path)
}

/// The rules by which [`role_of`] judges, for code that lies below this module.
pub fn roles() -> &'static RoleTable {
    static TABLE: LazyLock<RoleTable> =
        LazyLock::new(|| RoleTable::new(ALL.iter().map(|language| language.files()).collect()));
    &TABLE
}

/// The runners of all languages.
pub fn own_runners() -> impl Iterator<Item = &'static dyn Runner> {
    ALL.iter().flat_map(|language| language.runners()).copied()
}

/// The runners of all languages, and then the one for a configured command.
pub fn runners() -> impl Iterator<Item = &'static dyn Runner> {
    own_runners().chain([&CommandRunner as &dyn Runner])
}

pub fn runner_named(name: &str) -> Option<&'static dyn Runner> {
    runners().find(|runner| runner.name() == name)
}

/// What became of a test in a run, or `None` if it did not run. An id that stands for a suite's
/// failure to load counts as passed once any test of that suite has run.
pub fn outcome_of(observations: &Observations, test: &TestId) -> Option<Outcome> {
    let results = &observations.results;
    // Overloaded methods share an id, and one failure among them is enough.
    let worst = results
        .iter()
        .filter(|result| result.id == *test)
        .max_by_key(|result| result.is_failure());
    if let Some(result) = worst {
        return Some(result.outcome);
    }
    let stands_for_suite = match of_test(test) {
        Some(language) => language.test_ids().is_loading_failure(test),
        None => test.0 == test.suite(),
    };
    if stands_for_suite
        && results
            .iter()
            .any(|result| result.id.suite() == test.suite())
    {
        return Some(Outcome::Pass);
    }
    None
}

/// Whether moving a line into or out of a block of this file changes what the line does.
pub fn indentation_matters(path: &str) -> bool {
    let extension = extension(path);
    ALL.iter().any(|language| {
        extension == language.extensions()[0] && language.grammar().indentation_matters()
    })
}

/// Words that the languages add to those of a commit that only tidies comments.
pub fn documentation_words() -> impl Iterator<Item = &'static str> {
    ALL.iter()
        .flat_map(|language| language.files().documentation_words())
        .copied()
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

#[cfg(test)]
mod tests {
    use super::role_of;
    use crate::domain::Role::*;

    #[test]
    fn paths_get_their_role() {
        let cases = [
            ("src/flask/testing.py", Code),
            ("core/src/main/java/org/x/test/LoadTest.java", Code),
            ("src/Contest.java", Code),
            ("lib/thing.zig", Code),
            ("src/history.py", Code),
            ("core/src/test/java/Helper.java", Test),
            ("pkg/parse_test.go", Test),
            ("web/app.spec.ts", Test),
            ("testing/logging/helpers.py", Test),
            ("docs/conf.py", Docs),
            ("LICENSE-MIT", Docs),
            ("CHANGES.RST", Docs),
            ("pom.xml", Config),
            ("requirements/dev.txt", Config),
            (".github/release.sh", Config),
            ("Cargo.lock", Ignored),
            ("web/package-lock.json", Ignored),
            ("pip/_vendor/six.py", Ignored),
            ("api/user_pb2.py", Ignored),
            ("tests/logo.PNG", Ignored),
        ];
        for (path, role) in cases {
            assert_eq!(role_of(path), role, "{path}");
        }
    }
}
