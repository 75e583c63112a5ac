//! How a language's tools name files, tests and lines in the reports that they write.

use super::runner::ProjectFiles;
use crate::domain::{Frame, Observations, TestId};
use crate::git::Sources;
use crate::reports::{CaseName, Jump, ReportKind};

/// What a language knows about reading test and coverage reports against the files of a tree.
pub trait CoverageRules: Sync {
    /// What comes before a case's name in its id, if the class of this case in a JUnit XML report is
    /// one of this language's and its ids are not the usual `class#name`. `file` may be empty.
    fn start_of_ids(&self, _class: &str, _file: &str, _sources: &Sources) -> Option<String> {
        None
    }

    /// The id of a case that stands for a whole file of this language, which could not be loaded.
    fn unloaded_file(&self, _case: &CaseName, _sources: &Sources) -> Option<TestId> {
        None
    }

    /// The frames of a stack trace that lie in the repository, innermost first. A trace of another
    /// language has none.
    fn frames_in_trace(&self, trace: &str, sources: &Sources) -> Vec<Frame>;

    /// Whether the function that this line declares is copied into its callers, so that its own
    /// lines never count as run.
    fn is_inlined(&self, _declaration: &[u8]) -> bool {
        false
    }

    /// The files that a name in a coverage report may mean, if reports of this kind name files in
    /// a way of this language's own and not by their paths.
    fn files_named_in_report<'a>(
        &self,
        _kind: ReportKind,
        _name: &str,
        _sources: &'a Sources,
    ) -> Option<Vec<&'a str>> {
        None
    }

    /// Whether the path lies where this language's build tools keep production code. Such a file
    /// is preferred when a reported path fits several.
    fn is_in_production_folder(&self, _path: &str) -> bool {
        false
    }

    /// Whether a source file of this name can hold code that runs.
    fn can_hold_code(&self, _path: &str) -> bool {
        true
    }

    /// Whether a source file is production code, though its path reads like that of a test, of
    /// documentation or of a copied library.
    fn is_misnamed_production_code(&self, _path: &str, _files: ProjectFiles) -> bool {
        false
    }

    /// A reader of traced jumps, if reports of this kind hold those of this language.
    fn trace_reader<'a>(
        &self,
        _kind: ReportKind,
        _sources: &'a Sources,
    ) -> Option<Box<dyn TraceReader + 'a>> {
        None
    }
}

/// Turns the jumps that a tool traced into coverage. Only the source says which lines could run.
pub trait TraceReader {
    /// Takes the jumps made in one of the repository's files during one context. A context is the
    /// tool's name for what was running, which is usually a test.
    fn add(&mut self, path: &str, context: String, jumps: &[Jump]);

    /// The coverage in total and test by test.
    fn finish(self: Box<Self>) -> Observations;
}
