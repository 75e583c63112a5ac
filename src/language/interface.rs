//! The trait that each language implements. Each of its parts has a file beside this one.

use std::ffi::OsString;
use std::path::Path;

use super::classes::ClassModel;
use super::coverage::CoverageRules;
use super::declarations::DeclarationRules;
use super::failures::FailureRules;
use super::files::FileConventions;
use super::generation::GenerationRules;
use super::imports::ImportRules;
use super::runner::{ProjectPlace, Runner};
use super::style::StyleRules;
use super::test_ids::TestIds;
use super::tools::Tool;
use crate::config::LanguageKey;
use crate::syntax::{FILE_UNIT_NAME, Grammar, Outline, Parsed};

/// Everything that forewarn knows of one programming language.
pub trait Language: Sync {
    /// The name that users know it by, as it is written in a sentence.
    fn name(&self) -> &'static str;

    /// The extensions of its files, in lower case. That of ordinary source files comes first.
    fn extensions(&self) -> &'static [&'static str];

    /// How to find methods, statements, imports and highlights in its source.
    fn grammar(&self) -> &'static dyn Grammar;

    /// What the code of a file is called that lies in no class or function.
    fn file_unit_name<'a>(&self, _path: &'a str) -> &'a str {
        FILE_UNIT_NAME
    }

    /// The language with whose runners its tests run, if it has none of its own. That language
    /// also owns the ids of those tests, and resolves this one's imports and stack frames.
    fn host(&self) -> Option<&'static dyn Language> {
        None
    }

    /// How the ids of its tests are spelled.
    fn test_ids(&self) -> &'static dyn TestIds;

    /// What each file of a project is for, and what its tools leave behind.
    fn files(&self) -> &'static dyn FileConventions;

    /// The tools that run its tests. Where two claim one folder, the earlier does.
    fn runners(&self) -> &'static [&'static dyn Runner];

    /// The programs and libraries that `doctor` reports on. One that lies in a folder which
    /// `is_committed` came from a stranger, and must not be run.
    fn tools(&self, place: &ProjectPlace, is_committed: &dyn Fn(&Path) -> bool) -> Vec<Tool>;

    /// The variables with which commands find the programs of the project's own environment.
    fn activating_variables(&self, _place: &ProjectPlace) -> Vec<(&'static str, OsString)> {
        Vec::new()
    }

    /// The keys that it adds to the config.
    fn config_keys(&self) -> &'static [LanguageKey] {
        &[]
    }

    /// Texts that mark the line of output where a build's complaint starts, the surest first.
    fn build_error_markers(&self) -> &'static [&'static str] {
        &[]
    }

    /// Environment variables that change how its tests run, though they are named like those that
    /// a shell sets for itself.
    fn option_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// How its files reach each other, and which of them hold tests.
    fn imports(&self) -> &'static dyn ImportRules;

    /// What its files declare and mention, which decides the tests that a change can affect.
    fn declarations(&self) -> &'static dyn DeclarationRules;

    /// How to read the coverage that its tools report.
    fn coverage(&self) -> &'static dyn CoverageRules;

    /// How to read the evidence that a failing test leaves.
    fn failures(&self) -> &'static dyn FailureRules;

    /// Which edits are a matter of style, beyond those to comments and spacing.
    fn style(&self) -> Option<&'static dyn StyleRules> {
        None
    }

    /// How its classes depend on each other. Without this, `order classes` passes it over.
    fn classes(&self) -> Option<&'static dyn ClassModel> {
        None
    }

    /// How to write tests in it. Without this, `generate` passes it over.
    fn generation(&self) -> Option<&'static dyn GenerationRules> {
        None
    }
}

impl dyn Language {
    pub fn parse<'a>(&self, source: &'a [u8]) -> Parsed<'a> {
        Parsed::new(self.grammar(), source)
    }

    /// Passes over what the grammar cannot read. Gives `None` if the file's structure is unclear.
    pub fn outline(&self, path: &str, source: &[u8]) -> Option<Outline> {
        Outline::of(&self.parse(source).recovered(), self.file_unit_name(path))
    }

    /// The language whose runners run this one's tests, which is usually itself.
    pub fn host_or_self(&'static self) -> &'static dyn Language {
        self.host().unwrap_or(self)
    }

    /// Whether the file has the extension of ordinary source, which a file of type stubs lacks.
    pub fn is_source_file(&self, path: &str) -> bool {
        path.rsplit_once('.')
            .is_some_and(|(_, extension)| extension == self.extensions()[0])
    }
}

impl PartialEq for dyn Language {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for dyn Language {}

impl std::fmt::Debug for dyn Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
