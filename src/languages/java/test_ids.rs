//! A Java test's id is its class's binary name and its method: `shop.CartTest$Empty#total[1]`.

use std::sync::LazyLock;

use regex::Regex;

use crate::domain::TestId;
use crate::domain::text::file_name;
use crate::language::TestIds;

/// Matches the folders above a file's package, which are named for its language.
static SOURCE_ROOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^.*/java/|^(.*/)?src/\w+/\w+/").expect("the pattern is valid"));

pub struct JavaTestIds;

impl TestIds for JavaTestIds {
    /// Every language of the JVM spells its ids like this, so their tests all count as Java's.
    fn owns(&self, test: &TestId) -> bool {
        let suite = test.suite();
        let after_suite = &test.0[suite.len()..];
        !suite.contains('/') && !after_suite.starts_with("::")
    }

    fn suite_of_file(&self, path: &str) -> TestId {
        let below_source_root = match SOURCE_ROOT.find(path) {
            Some(root) => &path[root.end()..],
            None => file_name(path),
        };
        let class_path = below_source_root.split('.').next().unwrap_or_default();
        TestId(class_path.replace('/', "."))
    }

    fn file_defines(&self, path: &str, test: &TestId) -> bool {
        let class = test.suite().rsplit('.').next().unwrap_or_default();
        let outermost_class = class.split('$').next();
        file_name(path).split('.').next() == outermost_class
    }

    fn short_name<'a>(&self, test: &'a TestId) -> &'a str {
        self.abbreviation(test).unwrap_or(&test.0)
    }

    /// The package may be left out.
    fn abbreviation<'a>(&self, test: &'a TestId) -> Option<&'a str> {
        let end_of_package = test.suite().rfind('.')?;
        Some(&test.0[end_of_package + 1..])
    }

    /// JUnit reports a class that it cannot set up as a test of this made-up name.
    fn is_loading_failure(&self, test: &TestId) -> bool {
        test.0 == test.suite() || test.0.ends_with("#initializationError")
    }
}
