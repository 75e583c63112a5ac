//! All that forewarn knows of Java.

mod build;
mod classes;
mod config_keys;
mod coverage;
mod declarations;
mod failures;
mod files;
mod generation;
mod grammar;
mod imports;
mod jdk;
mod style;
mod test_ids;

pub(super) use grammar::nodes::TEST_ANNOTATIONS;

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

    fn file_unit_name<'a>(&self, path: &'a str) -> &'a str {
        self.declarations().module_name(path)
    }

    fn test_ids(&self) -> &'static dyn TestIds {
        &test_ids::JavaTestIds
    }

    fn files(&self) -> &'static dyn FileConventions {
        &files::JavaFiles
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&build::Maven, &build::Gradle]
    }

    fn tools(&self, place: &ProjectPlace, _is_committed: &dyn Fn(&Path) -> bool) -> Vec<Tool> {
        let mut tools = vec![Tool::at("javac", jdk::jdk_tool("javac"))];
        tools.push(Tool {
            benefit: "generate tests",
            ..Tool::at("amplify", generation::amplify::readiness())
        });
        for runner in self.runners() {
            tools.push(Tool {
                runner: Some(runner.name()),
                ..Tool::at(runner.name(), runner.find_program(place))
            });
        }
        tools
    }

    fn config_keys(&self) -> &'static [LanguageKey] {
        config_keys::ALL
    }

    fn build_error_markers(&self) -> &'static [&'static str] {
        &[
            "[ERROR] COMPILATION ERROR",
            ": error: ",
            "[ERROR] Failed to execute",
            "FAILURE: ",
            "[ERROR] ",
        ]
    }

    fn option_variables(&self) -> &'static [&'static str] {
        &["_JAVA_OPTIONS"]
    }

    fn imports(&self) -> &'static dyn ImportRules {
        &imports::JavaImports
    }

    fn declarations(&self) -> &'static dyn DeclarationRules {
        &declarations::JavaDeclarations
    }

    fn coverage(&self) -> &'static dyn CoverageRules {
        &coverage::JavaCoverage
    }

    fn failures(&self) -> &'static dyn FailureRules {
        &failures::JavaFailures
    }

    fn style(&self) -> Option<&'static dyn StyleRules> {
        Some(&style::JavaStyle)
    }

    fn classes(&self) -> Option<&'static dyn ClassModel> {
        Some(&classes::JavaClasses)
    }

    fn generation(&self) -> Option<&'static dyn GenerationRules> {
        Some(&generation::JavaGeneration)
    }
}
