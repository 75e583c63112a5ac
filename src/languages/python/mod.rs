//! All that forewarn knows of Python.

mod classes;
mod coverage;
mod failures;
mod generation;
mod grammar;
mod imports;
mod test_ids;

use crate::language::classes::ClassModel;
use crate::language::coverage::CoverageRules;
use crate::language::failures::FailureRules;
use crate::language::generation::GenerationRules;
use crate::language::imports::ImportRules;
use crate::language::{Language, TestIds};
use crate::syntax::Grammar;

pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py", "pyi", "pyw"]
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &grammar::PythonGrammar
    }

    fn test_ids(&self) -> &'static dyn TestIds {
        &test_ids::PythonTestIds
    }

    fn imports(&self) -> &'static dyn ImportRules {
        &imports::PythonImports
    }

    fn coverage(&self) -> &'static dyn CoverageRules {
        &coverage::PythonCoverage
    }

    fn failures(&self) -> &'static dyn FailureRules {
        &failures::PythonFailures
    }

    fn classes(&self) -> Option<&'static dyn ClassModel> {
        Some(&classes::PythonClasses)
    }

    fn generation(&self) -> Option<&'static dyn GenerationRules> {
        Some(&generation::PythonGeneration)
    }
}
