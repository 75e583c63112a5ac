//! The trait that each test runner implements.

use std::path::PathBuf;
use std::time::SystemTime;

use rustix::process::Signal;

use super::finished::FinishedRun;
use super::inputs::RunnerInputs;
use super::session::Session;
use super::setup::{PhaseReader, ProjectFiles, ProjectPlace, RunnerSetup};
use crate::domain::{Installation, Result, TestId};

/// A tool that runs a project's tests. Only [`Runner::run`] may run any of the project's code.
pub trait Runner: Sync {
    /// The word that selects it in `test.runner` and `--runner`.
    fn name(&self) -> &'static str;

    /// The name as it is written in a sentence.
    fn title(&self) -> &'static str;

    /// A line for `--help`, where the name does not say enough.
    fn description(&self) -> Option<&'static str> {
        None
    }

    /// Whether a file of this name marks its folder as a project for this runner.
    fn is_project_file(&self, _file_name: &str) -> bool {
        false
    }

    /// Whether the folder holds anything for this runner to run. A project file alone does not
    /// show that, since projects keep such files for their tooling too.
    fn has_work_in(&self, _files: ProjectFiles, _directory: &str) -> bool {
        false
    }

    /// Whether tests can run only under a project file. Where several runners claim one folder,
    /// one that needs its file is the likelier to be meant.
    fn needs_project_file(&self) -> bool {
        true
    }

    /// Whether this file is a test that the runner can run with no project file above it.
    fn is_standalone_test(&self, _files: ProjectFiles, _path: &str) -> bool {
        false
    }

    /// Whether the project is meant for this runner and not for another of its language, where
    /// both could run it.
    fn is_preferred(&self, _place: &ProjectPlace, _files: ProjectFiles, _directory: &str) -> bool {
        false
    }

    /// Whether a run in this folder takes care of the projects below it, as a build does of its
    /// modules. `inner` are the folders of those.
    fn runs_inner_projects(&self, _files: ProjectFiles, _directory: &str, _inner: &[&str]) -> bool {
        true
    }

    /// Finds the interpreter or the build tool to start.
    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf>;

    /// Runs the tests. A missing tool is an error. A broken build is not, since some of the tests
    /// may have run.
    fn run(&self, session: &Session) -> Result<FinishedRun>;

    /// The arguments with which a user has the plain tool run just these tests. `None` means that
    /// the tool cannot be told.
    fn selection_arguments(&self, _tests: &[&TestId]) -> Option<Vec<String>> {
        None
    }

    /// Whether it picks tests by [`super::RunOptions::keyword`] itself.
    fn understands_keywords(&self) -> bool {
        false
    }

    /// Whether it can open a debugger where a test fails.
    fn has_debugger(&self) -> bool {
        false
    }

    /// Whether these arguments of the user's make the tests talk to the terminal.
    fn arguments_need_terminal(&self, _arguments: &[String]) -> bool {
        false
    }

    /// The way to tell from its output what it is doing before any test runs.
    fn phase_reader(&self) -> Option<PhaseReader> {
        None
    }

    /// The signal on which the test process writes down its stack, to show where a test hangs.
    fn stack_dump_signal(&self) -> Option<Signal> {
        None
    }

    /// The folders that the user has configured to be searched for the project's code.
    fn configured_search_path(&self, _setup: &RunnerSetup) -> Option<Vec<String>> {
        None
    }

    /// What the runner reads before any test is watched. Without this, no test is ever left out.
    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        None
    }

    /// The interpreter and libraries that a run would use now, in the form in which an earlier run
    /// `recorded` them. This must be quick, and may run none of the project's code.
    fn current_installation(&self, _setup: &RunnerSetup, _recorded: &Installation) -> Installation {
        Installation::new()
    }

    /// When a library was last installed for the program. Older runs cannot stand in for new ones.
    fn last_installation(&self, _setup: &RunnerSetup) -> Option<SystemTime> {
        None
    }
}
