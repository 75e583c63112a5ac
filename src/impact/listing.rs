//! Lists the tests that a tree has, from its source and from past runs.
//!
//! The source shows new tests and deleted ones. Past runs add what only the runner knows, such as
//! parameter sets and inherited tests.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Inventory;
use crate::domain::text::file_name;
use crate::domain::{Role, TestId};
use crate::language::Language;
use crate::languages::{self, role_of};
use crate::syntax::DefinedTest;

/// A test with no source in the tree is listed if one of this many latest runs had it.
const RECENT_RUNS: u32 = 50;

/// What past runs say of a test.
#[derive(Clone, Copy)]
pub struct RecordedTest<'a> {
    pub id: &'a TestId,
    /// Whether it was in the latest run of all the tests, or in a later run. If not, it is gone.
    pub is_current: bool,
    /// How many runs there have been since the last one that had it.
    pub runs_since_seen: u32,
    /// How many tests were on record before it.
    pub arrival: u32,
}

/// A test that the tree has.
pub struct ListedTest<'a> {
    pub id: TestId,
    /// The index of its file in the inventory.
    pub file: Option<usize>,
    /// An inherited test has no definition in its own file.
    pub definition: Option<&'a DefinedTest>,
    /// Whether it is a function in source that we can read, here or where it is inherited from.
    pub(super) has_source: bool,
    /// This keeps parameter sets in the order in which the runner first gave them.
    arrival: u32,
}

/// Lists the tests in the order in which they are written, with their parameter sets where those
/// are known.
pub fn list_tests<'a>(inventory: &'a Inventory, recorded: &[RecordedTest]) -> Vec<ListedTest<'a>> {
    let source = TestsInSource::find(inventory);
    let mut listed = Vec::new();
    let mut current_functions = FxHashSet::default();
    let mut former_tests = FxHashMap::default();
    for test in recorded {
        if test.is_current {
            current_functions.insert(test.id.without_parameters());
            listed.extend(source.locate(test));
        } else {
            former_tests.insert(test.id.0.as_str(), test);
        }
    }

    for (id, definition) in &source.definitions {
        if current_functions.contains(id.as_str()) || !source.is_run_by_default(definition) {
            continue;
        }
        let former = former_tests.get(id.as_str());
        listed.push(ListedTest {
            id: TestId(id.clone()),
            file: Some(definition.file),
            definition: Some(definition.test),
            has_source: true,
            arrival: former.map_or(0, |former| former.arrival),
        });
    }
    listed.par_sort_unstable_by(|first, second| first.sort_key().cmp(&second.sort_key()));
    listed
}

impl ListedTest<'_> {
    fn sort_key(&self) -> impl Ord {
        let line = self.definition.map(|definition| definition.line);
        (self.file, line, self.arrival, &self.id)
    }
}

/// A test as the source defines it.
struct Definition<'a> {
    file: usize,
    language: &'static dyn Language,
    test: &'a DefinedTest,
}

/// The suites and tests that the test files of an inventory define.
struct TestsInSource<'a> {
    inventory: &'a Inventory,
    files_by_suite: FxHashMap<String, usize>,
    /// These are keyed by the test's id without parameters.
    definitions: FxHashMap<String, Definition<'a>>,
    /// The name of every test function, without its class.
    function_names: FxHashSet<&'a str>,
    languages_with_tests: Vec<&'static dyn Language>,
}

impl<'a> TestsInSource<'a> {
    fn find(inventory: &'a Inventory) -> Self {
        let mut source = Self {
            inventory,
            files_by_suite: FxHashMap::default(),
            definitions: FxHashMap::default(),
            function_names: FxHashSet::default(),
            languages_with_tests: Vec::new(),
        };
        for (index, file) in inventory.files.iter().enumerate() {
            if role_of(&file.path) == Role::Test
                && let Some(language) = languages::of_source_file(&file.path)
            {
                source.add_file(index, language);
            }
        }
        source
    }

    fn add_file(&mut self, file: usize, language: &'static dyn Language) {
        let summarized = &self.inventory.files[file];
        let naming = language.imports().suite_naming(summarized);
        self.files_by_suite.insert(naming.suite, file);
        for test in &summarized.summary.tests {
            let id = format!("{}{}", naming.id_prefix, test.name);
            if !language.imports().suites_are_paths() {
                // A file may hold suites that are not named after it.
                let outermost_suite = id.split(['$', '#']).next().unwrap_or_default();
                self.files_by_suite.insert(outermost_suite.into(), file);
            }
            let definition = Definition {
                file,
                language,
                test,
            };
            self.definitions.insert(id, definition);
            self.function_names.insert(function_name(&test.name));
        }
        if !summarized.summary.tests.is_empty() && !self.languages_with_tests.contains(&language) {
            self.languages_with_tests.push(language);
        }
    }

    fn is_run_by_default(&self, definition: &Definition) -> bool {
        let name = file_name(&self.inventory.files[definition.file].path);
        definition.test.runs_itself && definition.language.imports().is_collected_by_default(name)
    }

    /// Finds a test of the record in the source, unless it seems to have been deleted.
    fn locate(&self, recorded: &RecordedTest) -> Option<ListedTest<'a>> {
        let id = recorded.id;
        let suite = id.suite();
        if id.0 == suite {
            // This is a suite that once failed to load, and no test.
            return None;
        }
        let function = id.without_parameters();
        let definition = self.definitions.get(function).map(|found| found.test);
        let outermost_suite = suite.split('$').next().unwrap_or(suite);
        let suite_file = self.files_by_suite.get(outermost_suite).copied();
        let exists = match suite_file {
            // A function of that name anywhere is enough. The test may be inherited, or lie in a
            // class that only the runner knows to hold tests.
            Some(_) => {
                definition.is_some() || self.function_names.contains(function_name(function))
            }
            None => self.may_exist_without_suite(recorded),
        };
        if !exists {
            return None;
        }
        Some(ListedTest {
            id: id.clone(),
            file: suite_file.or_else(|| self.inventory.index_of(suite)),
            definition,
            has_source: self.function_names.contains(function_name(function)),
            arrival: recorded.arrival,
        })
    }

    /// Judges a test whose suite is in no test file. If the source shows other tests of its kind,
    /// it was deleted. If not, its results may have been imported from a runner that is not read.
    fn may_exist_without_suite(&self, recorded: &RecordedTest) -> bool {
        let language = languages::of_test(recorded.id);
        if let Some(language) = language
            && language.imports().suites_are_paths()
        {
            let file_exists = self.inventory.index_of(recorded.id.suite()).is_some();
            return file_exists || !self.languages_with_tests.contains(&language);
        }
        // An id that names no source file could be that of any suite that is named otherwise.
        let mut languages_with_tests = self.languages_with_tests.iter();
        let has_tests_of_its_kind =
            languages_with_tests.any(|language| !language.imports().suites_are_paths());
        !has_tests_of_its_kind && recorded.runs_since_seen < RECENT_RUNS
    }
}

/// The last part of an id that has no parameters.
pub(super) fn function_name(id: &str) -> &str {
    id.rsplit([':', '#']).next().unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::impact::fixtures::inventory_of;

    /// Takes the ids on record, and the ids that should be listed.
    fn check(inventory: &Inventory, cases: &[(&[&str], &[&str])]) {
        for &(recorded_ids, expected) in cases {
            let ids: Vec<_> = recorded_ids.iter().map(|&id| TestId(id.into())).collect();
            let mut recorded = Vec::new();
            for (arrival, id) in (0..).zip(&ids) {
                recorded.push(RecordedTest {
                    id,
                    is_current: true,
                    runs_since_seen: 0,
                    arrival,
                });
            }
            let listed = list_tests(inventory, &recorded);
            let listed_ids: Vec<_> = listed.iter().map(|test| test.id.0.as_str()).collect();
            assert_eq!(listed_ids, expected, "with {recorded_ids:?} on record");
        }
    }

    #[test]
    fn past_runs_add_parameter_sets_but_no_deleted_tests() {
        let suite = indoc! {"
            def test_z(): pass
            def test_a(): pass
        "};
        let inventory = inventory_of(&[("test_x.py", suite), ("tests/helpers.py", suite)]);
        let as_written = ["test_x.py::test_z", "test_x.py::test_a"];
        let with_parameters = [
            "test_x.py::test_z[2]",
            "test_x.py::test_z[1]",
            "test_x.py::test_a",
        ];
        let with_imported = ["app.js::adds", "test_x.py::test_z", "test_x.py::test_a"];
        check(
            &inventory,
            &[
                (&[], &as_written),
                (&with_parameters, &with_parameters),
                (&["test_x.py::test_deleted"], &as_written),
                (&["test_deleted.py::test_a"], &as_written),
                (&["test_x.py"], &as_written),
                (&["app.js::adds"], &with_imported),
            ],
        );
    }

    #[test]
    fn inherited_and_integration_tests_are_listed_once_they_have_run() {
        let base = "package a; abstract class Base { @Test void shared() {} }";
        let integration = "package a; class CartIT { @Test void slow() {} }";
        let unit = "package a; class CartTest extends Base { @Test void own() {} }";
        let inventory = inventory_of(&[
            ("test/a/Base.java", base),
            ("test/a/CartIT.java", integration),
            ("test/a/CartTest.java", unit),
        ]);
        let own = "a.CartTest#own";
        check(
            &inventory,
            &[
                (&[], &[own]),
                (&["a.CartTest#shared"], &["a.CartTest#shared", own]),
                (&["a.CartIT#slow"], &["a.CartIT#slow", own]),
                (&["a.DeletedTest#own"], &[own]),
            ],
        );
    }
}
