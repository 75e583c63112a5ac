//! The questions that generating tests puts to a language.

use std::time::Duration;

use super::failed_statement::FailedStatement;
use super::generator::GeneratorEntry;
use super::location::TestSurroundings;
use super::target::Target;
use super::test_file::{TestFile, TestSyntax};
use crate::domain::{Error, Failure, Result};
use crate::language::FileTree;
use crate::syntax::Unit;

/// How often a generated test must give the same result before it is believed.
#[derive(Clone, Copy)]
pub struct RequiredRuns {
    pub passes_on_parent: u32,
    pub failures_on_commit: u32,
}

/// What a language says about generated tests: what they aim at, where they belong, how they are
/// run, and what their failures mean.
pub trait GenerationRules: Sync {
    /// The generators that write tests in this language alone. The first is its default.
    fn generators(&self) -> &'static [GeneratorEntry];

    fn test_syntax(&self) -> &'static dyn TestSyntax;

    /// The dotted name by which a test imports the class or module in this file.
    fn importable_name(&self, path: &str, source: &[u8], files: &dyn FileTree) -> String;

    /// Whether tests should reach this method only through its callers. `source` is its file's.
    fn is_private(&self, method: &Unit, source: &[u8]) -> bool;

    /// Whether code calls a method of this simple name without spelling the name out.
    fn is_called_implicitly(&self, _name: &str) -> bool {
        false
    }

    /// The folder of the part of the project whose tests cover this file. `runner_directory` is
    /// where the test runner starts.
    fn module_of<'a>(
        &self,
        path: &'a str,
        runner_directory: &'a str,
        files: &dyn FileTree,
    ) -> &'a str;

    /// Whether the test file belongs to a module that [`Self::module_of`] gave.
    fn is_in_module(&self, test_path: &str, module: &str, files: &dyn FileTree) -> bool;

    /// The folder in which a module that has no tests yet should keep them.
    fn usual_test_root(&self) -> &'static str;

    /// The package that the target's tests declare. This is empty if they declare none.
    fn test_package<'a>(&self, _target: &'a Target) -> &'a str {
        ""
    }

    /// The text of a file that is ready for tests of the target, but has none. `file_stem` is the
    /// file's name without its extension.
    fn empty_test_source(
        &self,
        target: &Target,
        file_stem: &str,
        surroundings: &TestSurroundings,
    ) -> String;

    /// The name of the runner for generated tests. It is one of the language's own, since a
    /// configured command cannot choose tests. `usual` names the one that the project would use.
    fn choose_runner(&self, usual: Option<&str>, files: &dyn FileTree) -> Result<&'static str>;

    /// The time after which a generated test counts as hung, if the configured one is too long.
    fn test_timeout(&self) -> Option<Duration> {
        None
    }

    fn required_runs(&self) -> RequiredRuns;

    /// Takes out of the file what the compiler complained of in the runner's output, and says
    /// whether there was any such thing.
    fn remove_uncompilable(&self, _file: &mut TestFile, _output: &str) -> bool {
        false
    }

    /// Where a file did not load because one of several names on this line cannot be imported,
    /// takes out only that name. Says whether it did.
    fn remove_missing_import(&self, _file: &mut TestFile, _line: u32, _failure: &Failure) -> bool {
        false
    }

    /// The error for the user, if a file did not load because the project lacks a dependency.
    fn missing_dependency(&self, _failure: &Failure) -> Option<Error> {
        None
    }

    /// Whether a test of this file failed only because it uses an API that has since changed. In a
    /// compiled language such a test does not build, and so never gets as far as failing.
    fn is_api_change(&self, _file: &TestFile, _failure: &Failure) -> bool {
        false
    }

    /// Whether the failure is an error that nobody meant. `line` is the text of the line of
    /// production code at which it arose.
    fn is_crash(&self, failure: &Failure, line: &str) -> bool;

    /// Quotes what the statement expected. Gives `None` if it expected only to run to its end.
    fn quote_expectation(&self, statement: &FailedStatement) -> Option<String>;
}
