//! Runs a project's tests with its own runner, and watches what each test does. Stores nothing.

mod command;
mod detect;
mod events;
mod java;
mod plan;
mod python;
mod reports;
mod scratch;
mod session;
mod tally;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use detect::{Tool, jdk_tool};
pub use plan::{RunPlan, ShardAssignment};
pub use scratch::{Edits, ScratchCheckout};
pub use session::Session;

use crate::config::{self, RunnerKind};
use crate::coverage::Sources;
use crate::domain::{Error, Job, Observations, Outcome, Result, TestId};

#[derive(Debug, Clone)]
pub struct DetectedRunner {
    pub kind: RunnerKind,
    /// Where it starts, from the root; empty for the root.
    pub directory: String,
    /// The interpreter, or the build tool.
    pub program: PathBuf,
    settings: config::Test,
    /// The user's checkout.
    origin: PathBuf,
}

pub struct RunRequest<'a> {
    /// The user's checkout, or a scratch one.
    pub root: &'a Path,
    pub sources: &'a Sources,
    pub arguments: &'a [String],
    /// Tests, or whole suites. A runner that cannot choose runs more.
    pub only: Option<&'a [TestId]>,
    /// With this, tests near those asked for run after them: from their own suites, and then from these.
    pub neighbours: Option<&'a [TestId]>,
    pub plan: &'a RunPlan,
    pub coverage: bool,
    /// Python's bytecode would show in `git status` otherwise.
    pub ignores_bytecode: bool,
    pub deadline: Option<Instant>,
    /// Where the runner's output is kept.
    pub log: &'a Path,
}

#[derive(Default)]
pub struct FinishedRun {
    pub observations: Observations,
    /// Why some or all of the tests could not be built.
    pub broken: Option<Error>,
    /// A crash, a hang or the deadline ended the run early.
    pub cut_short: bool,
    /// What the runner set out to run, where it says so.
    pub planned: Vec<TestId>,
    pub notes: Vec<String>,
    /// What the runner printed, if the build is broken.
    pub output: String,
}

impl FinishedRun {
    /// Of a test; or of a Python file, whether it loads. `None` if it did not run.
    pub fn outcome_of(&self, test: &TestId) -> Option<Outcome> {
        let results = || self.observations.results.iter();
        // Overloads share an id, and one failure is enough.
        let own = results()
            .filter(|result| result.id == *test)
            .max_by_key(|result| result.is_failure())
            .map(|result| result.outcome);
        let is_suite = test.0 == test.suite() || test.0.ends_with("#initializationError");
        own.or(
            (is_suite && results().any(|result| result.id.suite() == test.suite()))
                .then_some(Outcome::Pass),
        )
    }

    /// An error if the build is so broken that there is no result at all.
    pub fn or_broken(self) -> Result<Self> {
        self.broken
            .clone()
            .filter(|_| self.observations.results.is_empty())
            .map_or(Ok(self), Err)
    }
}

impl DetectedRunner {
    /// A missing tool is an error. A broken build is not, since some of the tests may have run.
    pub fn run(&self, request: &RunRequest, job: &Job) -> Result<FinishedRun> {
        let session = Session::new(self, request, job)?;
        if let Some(broken) = session.set_up()? {
            return Ok(FinishedRun {
                broken: Some(broken),
                cut_short: true,
                ..FinishedRun::default()
            });
        }
        let finished = match self.kind {
            RunnerKind::Pytest => python::run(&session),
            RunnerKind::Maven | RunnerKind::Gradle => java::run(&session),
            RunnerKind::Command => command::run(&session),
        }?;
        Ok(FinishedRun {
            output: finished
                .broken
                .as_ref()
                .map(|_| session.output())
                .unwrap_or_default(),
            ..finished
        })
    }

    /// The shell commands that a run would take from the settings, which may be a stranger's.
    pub fn configured_commands(&self, in_scratch: bool) -> Vec<String> {
        let setup = self.settings.setup.iter().filter(|_| in_scratch).cloned();
        let command = self
            .settings
            .command
            .iter()
            .filter(|_| self.kind == RunnerKind::Command)
            .cloned();
        let arguments = Some(&self.settings.arguments).filter(|arguments| !arguments.is_empty());
        setup
            .chain(command)
            .chain(
                arguments
                    .map(|arguments| format!("{} {}", self.kind.into_str(), arguments.join(" "))),
            )
            .collect()
    }
}
