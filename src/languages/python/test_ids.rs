//! A Python test's id is pytest's node id, with the path taken from the repository's root:
//! `tests/test_cart.py::TestCart::test_total[empty]`.

use crate::domain::TestId;
use crate::language::TestIds;

pub struct PythonTestIds;

impl TestIds for PythonTestIds {
    fn owns(&self, test: &TestId) -> bool {
        test.suite().ends_with(".py")
    }

    fn suite_of_file(&self, path: &str) -> TestId {
        TestId(path.into())
    }

    fn file_defines(&self, path: &str, test: &TestId) -> bool {
        path == test.suite()
    }

    fn short_name<'a>(&self, test: &'a TestId) -> &'a str {
        let module = test.suite().trim_end_matches(".py");
        match module.rfind(['/', '.']) {
            Some(separator) => &test.0[separator + 1..],
            None => &test.0,
        }
    }
}
