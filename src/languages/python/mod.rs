//! All that forewarn knows of Python.

mod classes;
mod config_keys;
mod coverage;
mod declarations;
mod environments;
mod failures;
mod files;
mod generation;
mod grammar;
mod imports;
mod interpreter;
mod layout;
mod own_modules;
mod runners;
mod statement_tokens;
mod style;
mod test_ids;

use std::ffi::OsString;
use std::path::Path;

use crate::config::LanguageKey;
use crate::language::classes::ClassModel;
use crate::language::coverage::CoverageRules;
use crate::language::declarations::DeclarationRules;
use crate::language::failures::FailureRules;
use crate::language::files::FileConventions;
use crate::language::generation::GenerationRules;
use crate::language::imports::ImportRules;
use crate::language::runner::{ProjectPlace, Runner};
use crate::language::style::StyleRules;
use crate::language::tools::Tool;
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

    fn files(&self) -> &'static dyn FileConventions {
        &files::PythonFiles
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&runners::Pytest, &runners::Unittest]
    }

    fn tools(&self, place: &ProjectPlace, is_committed: &dyn Fn(&Path) -> bool) -> Vec<Tool> {
        interpreter::tools(place, is_committed)
    }

    fn activating_variables(&self, place: &ProjectPlace) -> Vec<(&'static str, OsString)> {
        match interpreter::find(place) {
            Ok(interpreter) => environments::activating_variables(&interpreter),
            Err(_) => Vec::new(),
        }
    }

    fn config_keys(&self) -> &'static [LanguageKey] {
        config_keys::ALL
    }

    fn imports(&self) -> &'static dyn ImportRules {
        &imports::PythonImports
    }

    fn declarations(&self) -> &'static dyn DeclarationRules {
        &declarations::PythonDeclarations
    }

    fn coverage(&self) -> &'static dyn CoverageRules {
        &coverage::PythonCoverage
    }

    fn failures(&self) -> &'static dyn FailureRules {
        &failures::PythonFailures
    }

    fn style(&self) -> Option<&'static dyn StyleRules> {
        Some(&style::PythonStyle)
    }

    fn classes(&self) -> Option<&'static dyn ClassModel> {
        Some(&classes::PythonClasses)
    }

    fn generation(&self) -> Option<&'static dyn GenerationRules> {
        Some(&generation::PythonGeneration)
    }
}
