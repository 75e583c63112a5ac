//! The scratch checkout in which tests are generated and run.
//!
//! One checkout holds the parent and the commit in turn, so that no test sees their paths differ.
//! The runs in it are not recorded, since the tests are not the project's.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::change_range::ChangeRange;
use super::open::Workspace;
use super::project_layout::{Project, is_under};
use super::runner_detection::{REPORT_READERS, choose_projects, detect_runner, set_up};
use super::scratch_checkout::{Edits, ScratchCheckout};
use crate::domain::{Error, Job, Result};
use crate::generate::{TestedVersion, VersionRunner};
use crate::git::Sources;
use crate::language::generation::{GenerationRules, TestFile};
use crate::language::runner::{DetectedRunner, FinishedRun, RunPlan, RunRequest, Session};
use crate::languages;

/// The file in the state folder that keeps the output of the latest generator or run.
const LOG_FILE: &str = "generate.log";

/// A scratch checkout for generating the tests of one commit.
pub struct GenerationCheckout<'a> {
    workspace: &'a Workspace,
    /// The range from the commit's parent to the commit.
    range: &'a ChangeRange,
    runner_arguments: &'a [String],
    /// No command runs past this.
    pub deadline: Instant,
    /// These are laid over the parent whenever it is checked out.
    pub parent_edits: Edits,
    scratch: ScratchCheckout,
    log: PathBuf,
}

/// Runs the generated tests of one language in a [`GenerationCheckout`].
pub struct CheckoutRunner<'a, 'checkout> {
    pub checkout: &'a mut GenerationCheckout<'checkout>,
    pub rules: &'a dyn GenerationRules,
    pub job: &'a Job,
}

impl<'a> GenerationCheckout<'a> {
    pub fn new(
        workspace: &'a Workspace,
        range: &'a ChangeRange,
        runner_arguments: &'a [String],
        deadline: Instant,
    ) -> Result<Self> {
        let settings = &workspace.config.test;
        Ok(Self {
            workspace,
            range,
            runner_arguments,
            deadline,
            parent_edits: Edits::new(),
            scratch: ScratchCheckout::new(&workspace.repository, &range.objects, settings)?,
            log: workspace.state_dir.join(LOG_FILE),
        })
    }

    /// The language's own runner, as the parent is set up for it.
    pub fn runner(&self, rules: &dyn GenerationRules) -> Result<DetectedRunner> {
        self.runner_with_timeout(rules, self.workspace.config.test.timeout)
    }

    /// Checks out a version, runs the configured set-up command, and then does the work there.
    pub fn on_version<T>(
        &mut self,
        version: TestedVersion,
        rules: &dyn GenerationRules,
        job: &Job,
        work: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        let runner = self.runner(rules)?;
        self.with_checked_out(version, Edits::new(), |request| {
            let session = Session::new(&runner.setup, &request, job)?;
            if let Some(failure) = session.run_setup_command()? {
                return Err(failure);
            }
            work(&session)
        })
    }

    fn runner_with_timeout(
        &self,
        rules: &dyn GenerationRules,
        timeout: Duration,
    ) -> Result<DetectedRunner> {
        let root = self.workspace.repository.root();
        let parent = Sources::of(&self.range.objects, self.range.old_tree, root)?;
        let mut settings = self.workspace.config.test.clone();
        let usual = detect_runner(&settings, &parent, root)
            .ok()
            .map(|usual| usual.setup.name);
        let chosen = rules.choose_runner(usual, &parent)?;
        if usual.is_some_and(|usual| usual != chosen) {
            // These settings were meant for the other runner.
            settings.arguments.clear();
            settings.directory = None;
        }
        settings.runner = Some(chosen.into());
        settings.timeout = timeout;
        let projects = choose_projects(&settings, &parent)?;
        set_up(self.changed_project(&projects)?, &settings, &parent, root)
    }

    /// The project that has most of the changed files.
    fn changed_project<'p>(&self, projects: &[Project<'p>]) -> Result<Project<'p>> {
        if let [only] = projects {
            return Ok(*only);
        }
        let objects = self.range.objects.open()?;
        let changes = objects.changes_without_renames(self.range.old_tree, self.range.new_tree)?;
        let changes_in = |project: &&Project| {
            let paths = changes.iter().map(|change| change.path());
            paths
                .filter(|path| is_under(path, project.directory))
                .count()
        };
        Ok(*projects
            .iter()
            .max_by_key(changes_in)
            .unwrap_or(&projects[0]))
    }

    /// Checks out a version with the edits laid over it, and hands the work a request to run there.
    fn with_checked_out<T>(
        &mut self,
        version: TestedVersion,
        mut edits: Edits,
        work: impl FnOnce(RunRequest) -> Result<T>,
    ) -> Result<T> {
        let (tree, head) = match version {
            TestedVersion::Parent => (self.range.old_tree, self.range.base),
            TestedVersion::Commit => (self.range.new_tree, self.range.tip),
        };
        if version == TestedVersion::Parent {
            edits = self.parent_edits.clone().into_iter().chain(edits).collect();
        }
        self.scratch.switch(tree, head, &edits)?;
        let root = self.scratch.root();
        work(RunRequest {
            root,
            sources: &Sources::with_edits(&self.range.objects, tree, root, &edits)?,
            arguments: self.runner_arguments,
            only: None,
            neighbours: None,
            plan: &RunPlan::default(),
            measures_coverage: false,
            roles: languages::roles(),
            readers: REPORT_READERS,
            may_cache_bytecode: true,
            deadline: Some(self.deadline),
            log: &self.log,
        })
    }
}

impl VersionRunner for CheckoutRunner<'_, '_> {
    fn run(
        &mut self,
        version: TestedVersion,
        file: &TestFile,
        with_coverage: bool,
    ) -> Result<FinishedRun> {
        self.run_all(version, std::slice::from_ref(file), with_coverage)
    }

    fn read_on_commit(&self, path: &str) -> Option<Vec<u8>> {
        let range = self.checkout.range;
        let root = self.checkout.workspace.repository.root();
        Sources::of(&range.objects, range.new_tree, root)
            .ok()?
            .read(path)
    }
}

impl CheckoutRunner<'_, '_> {
    /// Runs the tests of these files and no others. Running out of time is an error, since it says
    /// nothing of the tests.
    pub fn run_all(
        &mut self,
        version: TestedVersion,
        files: &[TestFile],
        with_coverage: bool,
    ) -> Result<FinishedRun> {
        let mut timeout = self.checkout.workspace.config.test.timeout;
        if let Some(language_limit) = self.rules.test_timeout() {
            timeout = timeout.min(language_limit);
        }
        let runner = self.checkout.runner_with_timeout(self.rules, timeout)?;
        let mut edits = Edits::new();
        for file in files {
            edits.insert(file.path.clone(), Some(file.source.clone().into_bytes()));
        }
        let only: Vec<_> = files.iter().map(TestFile::suite_id).collect();
        let job = self.job.prefixed(match version {
            TestedVersion::Parent => "on the parent, ".into(),
            TestedVersion::Commit => "on the commit, ".into(),
        });
        let finished = self.checkout.with_checked_out(version, edits, |request| {
            let request = RunRequest {
                only: Some(&only),
                measures_coverage: with_coverage,
                ..request
            };
            runner.run(&request, &job)
        })?;
        if finished.cut_short && Instant::now() >= self.checkout.deadline {
            return Err(Error::environment("the budget ran out"));
        }
        Ok(finished)
    }
}
