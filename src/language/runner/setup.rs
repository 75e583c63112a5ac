//! Where a runner starts in a repository, and with what.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustix::process::Signal;

use crate::config;
use crate::git::Sources;
use crate::language::roles::RoleTable;

/// The files of the tree for which a runner is sought, and the means to judge what each is for.
#[derive(Clone, Copy)]
pub struct ProjectFiles<'a> {
    pub sources: &'a Sources,
    pub roles: &'a RoleTable,
}

/// A project in the user's checkout, for which a program is looked up.
pub struct ProjectPlace<'a> {
    pub settings: &'a config::Test,
    /// The root of the user's checkout.
    pub checkout: &'a Path,
    /// The folder in which the runner starts.
    pub directory: &'a Path,
}

/// Gives the phase that a line of a build's output announces, if it announces one.
pub type PhaseReader = fn(&str) -> Option<String>;

/// What stays the same for all runs of one runner in one repository.
#[derive(Debug, Clone)]
pub struct RunnerSetup {
    /// The runner's name, as in `--runner`.
    pub name: &'static str,
    /// Where it starts, from the repository's root. This is empty for the root itself.
    pub directory: String,
    /// The interpreter, or the build tool.
    pub program: PathBuf,
    pub settings: config::Test,
    /// The root of the user's own checkout, even while tests run in a scratch one.
    pub user_checkout: PathBuf,
    /// Texts that mark the line of output where a build's complaint starts, the surest first.
    pub error_markers: Vec<&'static str>,
    /// The signal on which a hung test process writes down its stack.
    pub stack_dump_signal: Option<Signal>,
    pub read_phase: Option<PhaseReader>,
    /// The variables that activate the project's environment, which every command gets.
    pub variables: Vec<(&'static str, OsString)>,
}
