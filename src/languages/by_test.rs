//! Answers questions about a test by asking the languages.

use super::list::ALL;
use crate::domain::{Observations, Outcome, TestId};
use crate::language::Language;

/// The language of a test. An imported test may be of none that forewarn understands.
pub fn of_test(test: &TestId) -> Option<&'static dyn Language> {
    ALL.iter()
        .copied()
        .find(|language| language.test_ids().owns(test))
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

/// Whether a runner marks this line of a failure's trace as the one that says what went wrong.
pub fn is_cause_in_trace(line: &str) -> bool {
    ALL.iter()
        .any(|language| language.failures().is_cause_in_trace(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_belongs_to_the_language_that_spells_it_so() {
        let cases = [
            ("tests/test_cart.py::test_total[a#b]", Some("Python")),
            ("test_cart.py", Some("Python")),
            ("shop.CartTest$Empty#total[a/b]", Some("Java")),
            ("web/cart.test.js#adds up", None),
            ("cart::tests::adds_up", None),
        ];
        for (id, expected) in cases {
            let language = of_test(&TestId(id.into())).map(|language| language.name());
            assert_eq!(language, expected, "{id}");
        }
    }

    #[test]
    fn a_test_answers_to_its_function_class_and_file() {
        let cases = [
            (
                "tests/test_cart.py::TestCart::test_total[1]",
                "tests/test_cart.py",
                true,
            ),
            (
                "tests/test_cart.py::test_total[1]",
                "tests/test_cart.py::test_total",
                true,
            ),
            (
                "tests/test_cart.py::test_totals",
                "tests/test_cart.py::test_total",
                false,
            ),
            ("tests/test_cart.py::test_total", "py", false),
            ("shop.CartTest$Empty#total", "CartTest", true),
            ("shop.CartTest#total", "shop.Cart", false),
        ];
        for (id, name, expected) in cases {
            assert_eq!(
                test_is_named(&TestId(id.into()), name),
                expected,
                "{name} for {id}"
            );
        }
    }
}
