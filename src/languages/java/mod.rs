//! All that forewarn knows of Java.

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

pub struct Java;

impl Language for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &grammar::JavaGrammar
    }

    fn test_ids(&self) -> &'static dyn TestIds {
        &test_ids::JavaTestIds
    }

    fn imports(&self) -> &'static dyn ImportRules {
        &imports::JavaImports
    }

    fn coverage(&self) -> &'static dyn CoverageRules {
        &coverage::JavaCoverage
    }

    fn failures(&self) -> &'static dyn FailureRules {
        &failures::JavaFailures
    }

    fn classes(&self) -> Option<&'static dyn ClassModel> {
        Some(&classes::JavaClasses)
    }

    fn generation(&self) -> Option<&'static dyn GenerationRules> {
        Some(&generation::JavaGeneration)
    }
}
