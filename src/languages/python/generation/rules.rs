//! Python's answers to the questions of test generation.

use std::time::Duration;

use super::test_syntax::PythonTestSyntax;
use super::{amplify, failures, module_name, pynguin};
use crate::domain::{Error, Failure, Result};
use crate::language::FileTree;
use crate::language::generation::{
    FailedStatement, GenerationRules, GeneratorEntry, RequiredRuns, Target, TestFile,
    TestSurroundings, TestSyntax,
};
use crate::language::runner::Runner;
use crate::languages::python::runners::Pytest;
use crate::syntax::Unit;

const TEST_TIMEOUT: Duration = Duration::from_secs(20);

pub struct PythonGeneration;

impl GenerationRules for PythonGeneration {
    fn generators(&self) -> &'static [GeneratorEntry] {
        &[amplify::ENTRY, pynguin::ENTRY]
    }

    fn test_syntax(&self) -> &'static dyn TestSyntax {
        &PythonTestSyntax
    }

    fn importable_name(&self, path: &str, _source: &[u8], files: &dyn FileTree) -> String {
        module_name::of_path(path, files)
    }

    fn is_private(&self, method: &Unit, _source: &[u8]) -> bool {
        let name = method.simple_name();
        name.starts_with('_') && !self.is_called_implicitly(name)
    }

    /// These are the special methods, such as `__init__` and `__eq__`.
    fn is_called_implicitly(&self, name: &str) -> bool {
        name.ends_with("__")
    }

    fn module_of<'a>(
        &self,
        _path: &'a str,
        runner_directory: &'a str,
        _files: &dyn FileTree,
    ) -> &'a str {
        runner_directory
    }

    fn is_in_module(&self, test_path: &str, module: &str, _files: &dyn FileTree) -> bool {
        test_path.starts_with(module)
    }

    fn usual_test_root(&self) -> &'static str {
        "tests"
    }

    fn empty_test_source(
        &self,
        target: &Target,
        _file_stem: &str,
        _surroundings: &TestSurroundings,
    ) -> String {
        format!("import pytest\n\nfrom {} import *\n", target.name)
    }

    fn choose_runner(&self, _usual: Option<&str>, _files: &dyn FileTree) -> Result<&'static str> {
        Ok(Pytest.name())
    }

    fn test_timeout(&self) -> Option<Duration> {
        Some(TEST_TIMEOUT)
    }

    /// TestGen-LLM asks for five passes.
    fn required_runs(&self) -> RequiredRuns {
        RequiredRuns {
            passes_on_parent: 5,
            failures_on_commit: 3,
        }
    }

    fn remove_missing_import(&self, file: &mut TestFile, line: u32, failure: &Failure) -> bool {
        failures::remove_missing_import(file, line, failure)
    }

    fn missing_dependency(&self, failure: &Failure) -> Option<Error> {
        failures::missing_dependency(failure)
    }

    fn is_api_change(&self, file: &TestFile, failure: &Failure) -> bool {
        failures::is_api_change(file, failure)
    }

    fn is_crash(&self, failure: &Failure, line: &str) -> bool {
        failures::is_crash(failure, line)
    }

    fn quote_expectation(&self, statement: &FailedStatement) -> Option<String> {
        failures::quote_expectation(statement)
    }
}
