//! Matches the names that users type with the tests that ran.

use std::path::Path;

use crate::domain::{Error, TestId, TestResult};
use crate::languages::{self, test_is_named};
use crate::workspace::Workspace;

/// Turns names as a user typed them into ids. A path there starts at the current folder, while the
/// path in an id starts at the root of the repository.
pub fn test_names(workspace: &Workspace, typed_names: &[String]) -> Vec<TestId> {
    let root = workspace.repository.root();
    let to_id = |typed: &String| match with_path_from_root(typed, root) {
        Some(id) => id,
        None => TestId(typed.trim_end_matches("()").into()),
    };
    typed_names.iter().map(to_id).collect()
}

/// Gives `None` unless the name starts with the path of a suite that exists in the repository.
fn with_path_from_root(typed: &str, root: &Path) -> Option<TestId> {
    let (file, after_file) = typed.split_at(typed.find("::").unwrap_or(typed.len()));
    let language = languages::of_source_file(file)?;
    if !language.imports().suites_are_paths() {
        return None;
    }
    let absolute = Path::new(file).canonicalize().ok()?;
    let from_root = absolute.strip_prefix(root).ok()?;
    Some(TestId(format!("{}{after_file}", from_root.display())))
}

pub fn is_named_by_any(test: &TestId, names: &[TestId]) -> bool {
    names.iter().any(|name| is_named_by(test, name))
}

/// A suite that failed to load has one result under its own id, which answers for all its tests.
fn is_named_by(test: &TestId, name: &TestId) -> bool {
    test_is_named(test, &name.0) || name.suite() == test.0
}

/// The first of the names that fits none of the results.
pub fn first_unknown_name<'a>(names: &'a [TestId], results: &[TestResult]) -> Option<&'a TestId> {
    let is_known = |name: &TestId| results.iter().any(|result| is_named_by(&result.id, name));
    names.iter().find(|name| !is_known(name))
}

pub fn no_such_test(name: &TestId) -> Error {
    Error::input(format!("there is no test `{name}`"))
        .hint("name tests as `forewarn test` prints them")
}
