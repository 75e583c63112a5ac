//! Runs the tests of all the projects in a repository, as if one runner ran them.

use std::collections::BTreeMap;
use std::path::Path;

use super::environment_hash::environment_hash;
use super::merged_runs::{installation_of, merge_runs, qualified};
use super::project_layout::is_under;
use super::runner_detection::{choose_projects, set_up};
use super::surroundings::runner_settings;
use crate::config;
use crate::domain::{Installation, Job, Result, TestId};
use crate::git::Sources;
use crate::language::runner::{DetectedRunner, FinishedRun, RunRequest, Runner};
use crate::languages;
use crate::store::digest;

/// One or more projects, those nearest the root first.
pub struct ProjectRunners(Vec<ProjectRunner>);

struct ProjectRunner {
    directory: String,
    runner: &'static dyn Runner,
    /// A tool that is missing for one project must not keep the others from running.
    detected: Result<DetectedRunner>,
}

impl ProjectRunners {
    /// `checkout` is the root of the user's own checkout.
    pub fn detect(settings: &config::Test, sources: &Sources, checkout: &Path) -> Result<Self> {
        let mut projects = Vec::new();
        for project in choose_projects(settings, sources)? {
            projects.push(ProjectRunner {
                directory: project.directory.into(),
                runner: project.runner,
                detected: set_up(project, settings, sources, checkout),
            });
        }
        if projects.iter().all(|project| project.detected.is_err()) {
            projects[0].detected.clone()?;
        }
        Ok(Self(projects))
    }

    /// The runners that can start.
    pub fn ready(&self) -> impl Iterator<Item = &DetectedRunner> {
        self.0.iter().flat_map(|project| &project.detected)
    }

    fn single(&self) -> Option<&DetectedRunner> {
        match &self.0[..] {
            [project] => project.detected.as_ref().ok(),
            _ => None,
        }
    }

    /// See [`DetectedRunner::run`].
    pub fn run(&self, request: &RunRequest, job: &Job) -> Result<FinishedRun> {
        if let Some(runner) = self.single() {
            return self.0[0].run_single(runner, request, job);
        }
        let mut wanted = Vec::new();
        for project in &self.0 {
            let only = project.own_part(request.only, request.sources);
            if only.as_ref().is_none_or(|tests| !tests.is_empty()) {
                wanted.push((project, only));
            }
        }
        // Arguments are written for one tool, and another would refuse them.
        let mut notes = Vec::new();
        if let Some(first) = wanted.first().map(|(project, _)| project.runner)
            && !request.arguments.is_empty()
        {
            wanted.retain(|(project, _)| {
                let is_same_tool = project.runner.name() == first.name();
                if !is_same_tool {
                    let title = first.title();
                    let label = project.label();
                    notes.push(format!(
                        "{label} did not run: the arguments are for {title}"
                    ));
                }
                is_same_tool
            });
        }
        // The project of the test that is likeliest to fail goes first.
        if let Some(likeliest) = request.plan.order.first() {
            wanted.sort_by_key(|(project, _)| !project.has(likeliest, request.sources));
        }

        let mut runs = Vec::new();
        let mut is_stopped = false;
        for (project, only) in wanted {
            if !is_stopped {
                let finished = project.run_among_others(only.as_deref(), request, job)?;
                is_stopped = request.plan.options.stops_at_first_failure && !finished.is_green();
                runs.push((project.label(), finished));
            }
        }
        let mut finished = merge_runs(runs);
        finished.cut_short |= is_stopped;
        finished.notes.extend(notes);
        Ok(finished)
    }

    /// See [`DetectedRunner::configured_commands`].
    pub fn configured_commands(&self, in_scratch_checkout: bool) -> Vec<String> {
        let mut commands: Vec<_> = self
            .ready()
            .flat_map(|runner| runner.configured_commands(in_scratch_checkout))
            .collect();
        commands.dedup();
        commands
    }

    /// See [`environment_hash`].
    pub fn environment_hash(&self, arguments: &[String]) -> u64 {
        let hash_of = |runner| environment_hash(runner, arguments);
        match self.single() {
            Some(runner) => hash_of(runner),
            None => digest(&self.ready().map(hash_of).collect::<Vec<_>>()),
        }
    }

    /// See [`runner_settings`].
    pub fn settings(&self, arguments: &[String]) -> BTreeMap<String, u64> {
        let mut settings = BTreeMap::new();
        for runner in self.ready() {
            for (name, value) in runner_settings(runner, arguments) {
                settings
                    .entry(name)
                    .and_modify(|earlier| *earlier = digest(&(*earlier, value)))
                    .or_insert(value);
            }
        }
        settings
    }

    /// See [`Runner::current_installation`]. A project that `recorded` lacks did not run then.
    pub fn current_installation(&self, recorded: &Installation) -> Installation {
        if let Some(DetectedRunner { runner, setup }) = self.single() {
            return runner.current_installation(setup, recorded);
        }
        let mut installation = Installation::new();
        for project in &self.0 {
            let own = installation_of(&project.label(), recorded);
            if let Ok(DetectedRunner { runner, setup }) = &project.detected
                && !own.is_empty()
            {
                let current = runner.current_installation(setup, &own);
                installation.extend(qualified(&project.label(), current));
            }
        }
        installation
    }
}

impl ProjectRunner {
    fn label(&self) -> String {
        let title = self.runner.title();
        match self.directory.as_str() {
            "" => format!("{title} at the root"),
            directory => format!("{title} in {directory}"),
        }
    }

    fn names_suites_by_path(&self) -> bool {
        let language = languages::of_runner(self.runner);
        language.is_some_and(|language| language.imports().suites_are_paths())
    }

    /// Whether the test, suite or folder lies in this project.
    fn has(&self, test: &TestId, sources: &Sources) -> bool {
        if self.names_suites_by_path() {
            let is_path = test.is_folder() || sources.has(test.suite());
            return is_path && is_under(test.suite(), &self.directory);
        }
        languages::of_test(test) == languages::of_runner(self.runner)
            && sources
                .paths()
                .any(|path| is_under(path, &self.directory) && languages::file_defines(path, test))
    }

    /// Whether one of the chosen folders holds this whole project.
    fn is_chosen_whole(&self, only: &[TestId]) -> bool {
        only.iter()
            .any(|chosen| chosen.is_folder() && is_under(&self.directory, &chosen.0))
    }

    /// Narrows a choice of tests to this project. `None` stands for all tests.
    fn own_part(&self, only: Option<&[TestId]>, sources: &Sources) -> Option<Vec<TestId>> {
        let only = only?;
        if self.is_chosen_whole(only) {
            return None;
        }
        let own = only.iter().filter(|test| self.has(test, sources));
        Some(own.cloned().collect())
    }

    fn run_single(
        &self,
        runner: &DetectedRunner,
        request: &RunRequest,
        job: &Job,
    ) -> Result<FinishedRun> {
        let mut only = request.only.map(<[TestId]>::to_vec);
        if request.only.is_some_and(|only| self.is_chosen_whole(only)) {
            only = None;
        }
        if let Some(only) = &mut only {
            only.retain(|test| !test.is_folder() || self.names_suites_by_path());
        }
        let only = only.as_deref();
        runner.run(&RunRequest { only, ..*request }, job)
    }

    /// What would end a lone project's run in an error only makes this one's part broken.
    fn run_among_others(
        &self,
        only: Option<&[TestId]>,
        request: &RunRequest,
        job: &Job,
    ) -> Result<FinishedRun> {
        let neighbours = self.own_part(request.neighbours, request.sources);
        let request = RunRequest {
            only,
            neighbours: neighbours.as_deref(),
            ..*request
        };
        let detected = self.detected.clone();
        let outcome = detected.and_then(|runner| runner.run(&request, job));
        job.check_cancelled()?;
        Ok(outcome.unwrap_or_else(|error| FinishedRun {
            broken: Some(error),
            ..FinishedRun::default()
        }))
    }
}
