//! How a language spells the ids of its tests.

use crate::domain::TestId;

/// The rules of one language's test ids. Every id must have the form that [`TestId`] describes,
/// and a suite that lies in another is joined to it by `$`.
pub trait TestIds: Sync {
    /// Whether the id is spelled as this language spells its own.
    fn owns(&self, test: &TestId) -> bool;

    /// The id that stands for all the tests in a file.
    fn suite_of_file(&self, path: &str) -> TestId;

    /// Whether the test is one of those that the file defines, judged by their names alone.
    fn file_defines(&self, path: &str, test: &TestId) -> bool;

    /// The id without the folders or packages that lead to its suite.
    fn short_name<'a>(&self, test: &'a TestId) -> &'a str;

    /// A shorter spelling of the id that users may type, if the language has one.
    fn abbreviation<'a>(&self, _test: &'a TestId) -> Option<&'a str> {
        None
    }

    /// Whether the id stands for a whole suite that could not be loaded, and not for one test.
    fn is_loading_failure(&self, test: &TestId) -> bool {
        test.0 == test.suite()
    }
}
