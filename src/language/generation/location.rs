//! Where the new tests of a target belong in its project.

use super::test_file::TestFile;
use crate::language::FileTree;

/// Where a target's new tests belong, and which tests it has already. Paths are from the
/// repository's root.
pub struct TestLocation {
    /// The folder of the part of the project whose tests these are.
    pub module: String,
    /// The folder of that module's tests, above the folders of any packages.
    pub root: String,
    /// The folder for this target's tests.
    pub folder: String,
    /// The test file that has most to do with the target, if any has to do with it.
    pub existing: Option<TestFile>,
    /// A file with no tests yet, which imports the test framework that the project uses.
    pub empty_file: TestFile,
}

/// The part of a project that shows how its tests are written.
pub struct TestSurroundings<'a> {
    pub files: &'a dyn FileTree,
    /// This is [`TestLocation::module`].
    pub module: &'a str,
    /// The module's test file that lies nearest to the target, whether or not it tests it.
    pub nearest_tests: Option<&'a TestFile>,
}

/// Joins two parts of a path in the repository, either of which may be empty.
pub fn join_path(folder: &str, rest: &str) -> String {
    format!("{folder}/{rest}").trim_matches('/').into()
}

/// The folder below `root` that mirrors a dotted package name.
pub fn package_folder(root: &str, package: &str) -> String {
    join_path(root, &package.replace('.', "/"))
}
