//! Kotlin's files reach each other through packages, as Java's do.

use crate::language::Language;
use crate::language::imports::{FileImport, ImportRules, SuiteNaming, SummarizedFile};
use crate::languages::java::Java;

use super::grammar::units::CONSTRUCTOR;

pub struct KotlinImports;

impl ImportRules for KotlinImports {
    /// The host finds these, along with those that lead from one language to the other.
    fn imports_among(&self, _files: &[SummarizedFile]) -> Vec<FileImport> {
        Vec::new()
    }

    fn is_import_line(&self, line: &[u8]) -> bool {
        Java.imports().is_import_line(line)
    }

    fn runs_code_on_import(&self) -> bool {
        false
    }

    fn is_constructor(&self, simple_name: &str) -> bool {
        simple_name == CONSTRUCTOR
    }

    fn suites_are_paths(&self) -> bool {
        false
    }

    fn suite_naming(&self, file: &SummarizedFile) -> SuiteNaming {
        Java.imports().suite_naming(file)
    }

    fn is_collected_by_default(&self, file_name: &str) -> bool {
        Java.imports().is_collected_by_default(file_name)
    }

    fn stop_words(&self) -> &'static [&'static str] {
        &["kotlin", "kt"]
    }
}
