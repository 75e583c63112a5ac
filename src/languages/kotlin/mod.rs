//! All that forewarn knows of Kotlin. Its tests are built, run and measured as Java's are.

mod declarations;
mod files;
mod grammar;
mod imports;

use std::path::Path;

use bstr::ByteSlice;

use super::java::Java;
use crate::domain::Frame;
use crate::git::Sources;
use crate::language::coverage::CoverageRules;
use crate::language::declarations::DeclarationRules;
use crate::language::failures::FailureRules;
use crate::language::files::FileConventions;
use crate::language::imports::ImportRules;
use crate::language::runner::{ProjectPlace, Runner};
use crate::language::tools::Tool;
use crate::language::{Language, TestIds};
use crate::syntax::Grammar;

pub struct Kotlin;

impl Language for Kotlin {
    fn name(&self) -> &'static str {
        "Kotlin"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["kt"]
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &grammar::KotlinGrammar
    }

    fn file_unit_name<'a>(&self, path: &'a str) -> &'a str {
        self.declarations().module_name(path)
    }

    fn host(&self) -> Option<&'static dyn Language> {
        Some(&Java)
    }

    fn test_ids(&self) -> &'static dyn TestIds {
        Java.test_ids()
    }

    fn files(&self) -> &'static dyn FileConventions {
        &files::KotlinFiles
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[]
    }

    /// The build fetches the compiler itself.
    fn tools(&self, _place: &ProjectPlace, _is_committed: &dyn Fn(&Path) -> bool) -> Vec<Tool> {
        Vec::new()
    }

    fn build_error_markers(&self) -> &'static [&'static str] {
        &["e: file://"]
    }

    fn imports(&self) -> &'static dyn ImportRules {
        &imports::KotlinImports
    }

    fn declarations(&self) -> &'static dyn DeclarationRules {
        &declarations::KotlinDeclarations
    }

    fn coverage(&self) -> &'static dyn CoverageRules {
        &KotlinCoverage
    }

    fn failures(&self) -> &'static dyn FailureRules {
        Java.failures()
    }
}

struct KotlinCoverage;

impl CoverageRules for KotlinCoverage {
    /// The host reads all the frames of the JVM.
    fn frames_in_trace(&self, _trace: &str, _sources: &Sources) -> Vec<Frame> {
        Vec::new()
    }

    fn is_inlined(&self, declaration: &[u8]) -> bool {
        declaration.fields().any(|word| word == b"inline")
    }
}
