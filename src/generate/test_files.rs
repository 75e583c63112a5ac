//! Reads the tests that are on record as test files again.

use crate::domain::{GeneratedFile, TestId};
use crate::language::generation::TestFile;
use crate::languages;

/// Gives `None` if the file is of a language for which no tests can be generated.
pub fn as_test_file(file: &GeneratedFile) -> Option<TestFile> {
    let rules = languages::of_path(&file.path)?.generation()?;
    Some(TestFile::new(rules.test_syntax(), &file.path, &file.source))
}

/// The file as it should be added to the project. If the change of behaviour was intended, the
/// tests that expect the old behaviour expect the new one instead, or else are left out.
pub fn tests_worth_saving(file: &GeneratedFile, change_is_intended: bool) -> Option<TestFile> {
    let fails_on_commit = |id: &TestId| {
        file.tests
            .iter()
            .any(|test| test.id == *id && test.difference.is_some())
    };
    let mut test_file = as_test_file(file)?;
    if change_is_intended && let Some(source) = &file.source_expecting_new {
        test_file.source.clone_from(source);
        return Some(test_file);
    }
    test_file.retain_tests(|id| !(change_is_intended && fails_on_commit(id)));
    Some(test_file)
}
