//! A runner that has been chosen for a repository, and is ready to run.

use std::borrow::Cow;

use super::command::CommandRunner;
use super::finished::FinishedRun;
use super::interface::Runner;
use super::request::RunRequest;
use super::session::Session;
use super::setup::RunnerSetup;
use crate::domain::{Error, Job, Result};

/// The runner that a repository uses, with where and how it starts.
#[derive(Clone)]
pub struct DetectedRunner {
    pub runner: &'static dyn Runner,
    pub setup: RunnerSetup,
}

impl DetectedRunner {
    /// Runs the set-up command if one is due, and then the tests. A missing tool is an error. A
    /// broken build is not, since some of the tests may have run.
    pub fn run(&self, request: &RunRequest, job: &Job) -> Result<FinishedRun> {
        if request.plan.options.debugs_failures && !self.runner.has_debugger() {
            let title = self.runner.title();
            return Err(Error::input(format!("--pdb does not work with {title}")));
        }
        let mut plan = Cow::Borrowed(request.plan);
        if plan.options.keyword.is_some() && !self.runner.understands_keywords() {
            plan.to_mut().apply_keyword()?;
        }
        let request = &RunRequest {
            plan: &plan,
            ..*request
        };
        let session = Session::new(&self.setup, request, job)?;
        if let Some(failure) = session.run_setup_command()? {
            return Ok(FinishedRun {
                broken: Some(failure),
                cut_short: true,
                ..FinishedRun::default()
            });
        }
        let mut finished = self.runner.run(&session)?;
        if finished.broken.is_some() {
            finished.output = session.output();
        }
        Ok(finished)
    }

    /// The commands that a run would take from the settings. They are shown before they run,
    /// since the settings may be a stranger's.
    pub fn configured_commands(&self, in_scratch_checkout: bool) -> Vec<String> {
        let settings = &self.setup.settings;
        let mut commands = Vec::new();
        if in_scratch_checkout && let Some(setup) = &settings.setup {
            commands.push(setup.clone());
        }
        if self.setup.name == CommandRunner.name()
            && let Some(command) = &settings.command
        {
            commands.push(command.clone());
        }
        if !settings.arguments.is_empty() {
            commands.push(format!(
                "{} {}",
                self.setup.name,
                settings.arguments.join(" ")
            ));
        }
        commands
    }
}
