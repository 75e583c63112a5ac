//! What a language says about how its files reach each other, and which of them hold tests.
//!
//! The answers come from source alone, since looking at a repository must run none of its code.

use crate::syntax::SourceSummary;

/// A source file, with what it imports and defines.
#[derive(Debug, Clone)]
pub struct SummarizedFile {
    pub path: String,
    pub summary: SourceSummary,
}

/// Says that one file needs another. Both are indices into a list of files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileImport {
    pub importer: usize,
    pub imported: usize,
}

/// How the ids of the tests in one file are put together.
pub struct SuiteNaming {
    /// The suite that the file defines.
    pub suite: String,
    /// What goes before the name of a test in the file's summary to make its id.
    pub id_prefix: String,
}

/// The rules by which the files of a language load each other and are searched for tests.
pub trait ImportRules: Sync {
    /// Finds the imports between the files of this language and of those that it hosts.
    /// The same import may be listed more than once.
    fn imports_among(&self, files: &[SummarizedFile]) -> Vec<FileImport>;

    /// Whether the line of source starts an import.
    fn is_import_line(&self, line: &[u8]) -> bool;

    /// Whether the lines outside a file's classes and functions are code that runs when the file
    /// is imported. If not, they only declare things, such as the file's package and imports.
    fn runs_code_on_import(&self) -> bool;

    /// Whether a method of this name is one that callers reach by the name of its class.
    fn is_constructor(&self, _simple_name: &str) -> bool {
        false
    }

    /// Whether a suite is named by the path of its file.
    fn suites_are_paths(&self) -> bool;

    /// How the tests that the file defines are named.
    fn suite_naming(&self, file: &SummarizedFile) -> SuiteNaming;

    /// Whether the usual test runner looks for tests in a file of this name without being told to.
    fn is_collected_by_default(&self, file_name: &str) -> bool;

    /// Words that occur in so many of the language's paths and ids that they say nothing of a
    /// test or a change. They are in lower case.
    fn stop_words(&self) -> &'static [&'static str];
}
