//! What one run of tests is asked to do.

use std::path::Path;
use std::time::Instant;

use super::plan::RunPlan;
use crate::domain::{Frame, Job, Observations, Result, TestId};
use crate::git::Sources;
use crate::language::roles::RoleTable;

/// One run's checkout, choice of tests and limits.
pub struct RunRequest<'a> {
    /// The checkout to run in: the user's own, or a scratch one.
    pub root: &'a Path,
    /// The files that the checkout holds.
    pub sources: &'a Sources,
    /// Judges what each of those files is for.
    pub roles: &'a RoleTable,
    /// The user's arguments for the runner, which follow the configured ones.
    pub arguments: &'a [String],
    /// Runs only these tests or whole suites. A runner that cannot choose runs more.
    pub only: Option<&'a [TestId]>,
    /// If this is present, tests near those in `only` run after them: first the others of their
    /// own suites, and then these suites.
    pub neighbours: Option<&'a [TestId]>,
    pub plan: &'a RunPlan,
    /// Whether to measure what each test runs.
    pub measures_coverage: bool,
    /// Whether an interpreter may leave its compiled files beside the source. It may not where
    /// they would show in the user's `git status`.
    pub may_cache_bytecode: bool,
    pub deadline: Option<Instant>,
    /// The file in which the runner's output is kept.
    pub log: &'a Path,
    pub readers: ReportReaders,
}

/// Readers of what a run leaves behind. They consult every language, so the caller supplies them.
#[derive(Clone, Copy)]
pub struct ReportReaders {
    /// Reads a report file of any known format, and gives it the repository's paths.
    pub read_report: fn(&Path, &Sources, &Job) -> Result<Observations>,
    /// Finds the repository's own frames in a stack trace, innermost first.
    pub find_frames: fn(&str, &Sources) -> Vec<Frame>,
    /// Says whether the lines of a class that was compiled from this file can be made sense of.
    pub is_compiled_source: fn(&str) -> bool,
}
