//! Runs tests, in place or in a scratch checkout, and records what they did.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use super::open::Workspace;
use super::project_runners::ProjectRunners;
use super::pruning::prune;
use super::run_watch::{Disturbance, RunWatch, WatchedRun};
use super::runner_detection::REPORT_READERS;
use super::scratch_checkout::{Edits, ScratchCheckout};
use super::surroundings::measure_surroundings;
use super::tested_code::TestedCode;
use crate::domain::{Error, Job, ObjectId, Result, RunUsage, TestId};
use crate::git::Sources;
use crate::language::runner::{FinishedRun, RunPlan, RunRequest};
use crate::languages;
use crate::store::{Record, RunConditions, RunOrigin, digest};

/// The environment hash of a stored run that must not stand in for a new one.
const NEVER_RECALLED: u64 = 0;

/// Says which tests to run, on what code, and how.
#[derive(Clone)]
pub struct RunSpec {
    pub code: TestedCode,
    /// What the run is for, which the record keeps.
    pub origin: RunOrigin,
    /// Runs in the user's own checkout, which must hold the tested code.
    pub in_place: bool,
    /// Files to lay over the tested code.
    pub edits: Edits,
    /// See [`RunRequest::only`].
    pub only: Option<Vec<TestId>>,
    /// See [`RunRequest::neighbours`].
    pub neighbours: Option<Vec<TestId>>,
    pub plan: RunPlan,
    /// This is above zero for a repeat, which no other run can stand in for.
    pub attempt: u8,
    pub measures_coverage: bool,
    pub deadline: Option<Instant>,
}

impl RunSpec {
    /// Asks for all the tests, with coverage, in a scratch checkout.
    pub fn on(code: TestedCode, origin: RunOrigin) -> Self {
        Self {
            code,
            origin,
            in_place: false,
            edits: Edits::new(),
            only: None,
            neighbours: None,
            plan: RunPlan::default(),
            attempt: 0,
            measures_coverage: true,
            deadline: None,
        }
    }

    fn is_whole_suite_unedited(&self) -> bool {
        self.only.is_none() && self.edits.is_empty()
    }
}

/// The repository's runner together with its record. One scratch checkout serves all its runs.
pub struct RecordingRunner<'a> {
    /// How many times the runner has been started.
    pub run_count: usize,
    workspace: &'a Workspace,
    runner: ProjectRunners,
    record: Record,
    /// The user's arguments for the runner.
    arguments: Vec<String>,
    scratch: Option<ScratchCheckout>,
}

impl<'a> RecordingRunner<'a> {
    /// Uses the runner that `code` calls for, also when other trees are tested later.
    pub fn open(workspace: &'a Workspace, code: TestedCode, arguments: &[String]) -> Result<Self> {
        let root = workspace.repository.root();
        let sources = Sources::of(&workspace.objects(), code.tree, root)?;
        Ok(Self {
            run_count: 0,
            workspace,
            runner: ProjectRunners::detect(&workspace.config.test, &sources, root)?,
            record: Record::open(&workspace.state_dir)?,
            arguments: arguments.to_vec(),
            scratch: None,
        })
    }

    /// Runs the tests, and stores their results if there are any and the files held still.
    pub fn run(&mut self, spec: &RunSpec, job: &Job) -> Result<FinishedRun> {
        // The tests could install a library, so the environment is judged before they run.
        let hash = self.hash_of(spec);
        self.announce_configured_commands(spec, job);
        let root = if spec.in_place {
            self.workspace.repository.require_work_tree()?.to_owned()
        } else {
            self.prepare_scratch_checkout(spec, job)?
        };
        let objects = self.workspace.objects();
        let request = RunRequest {
            root: &root,
            sources: &Sources::with_edits(&objects, spec.code.tree, &root, &spec.edits)?,
            roles: languages::roles(),
            arguments: &self.arguments,
            only: spec.only.as_deref(),
            neighbours: spec.neighbours.as_deref(),
            plan: &spec.plan,
            measures_coverage: spec.measures_coverage,
            may_cache_bytecode: !spec.in_place || self.git_ignores_bytecode()?,
            deadline: spec.deadline,
            log: &self.log_path(),
            readers: REPORT_READERS,
        };
        self.run_count += 1;
        let watch = if spec.in_place {
            Some(RunWatch::start(self.workspace)?)
        } else {
            None
        };
        let mut finished = self.runner.run(&request, job)?;
        if finished.observations.results.is_empty() {
            return Ok(finished);
        }
        let watched = match watch {
            Some(watch) => watch.finish(spec.code.tree),
            None => WatchedRun::UNDISTURBED,
        };
        finished.notes.extend(watched.warning);
        let stored = match watched.disturbance {
            Disturbance::None => self.store(spec, hash, &finished),
            Disturbance::Repeated => {
                // A test may have read another version of a file than the tree holds.
                finished.usage = RunUsage::default();
                self.store(spec, NEVER_RECALLED, &finished)
            }
            Disturbance::Edited => return Ok(finished),
        };
        // The user has waited for these results, and a full disk does not make them less true.
        match stored {
            Ok(run) => finished.stored_as = Some(run),
            Err(error) => {
                let note = format!("the results were not stored: {}", error.one_line());
                finished.notes.push(note);
            }
        }
        Ok(finished)
    }

    /// Runs the tests unless the record has the answer, from an equal run or from a run of all
    /// the tests.
    pub fn recall_or_run(&mut self, spec: &RunSpec, job: &Job) -> Result<FinishedRun> {
        let mut usable_hashes = vec![self.hash_of(spec)];
        if spec.edits.is_empty() && spec.attempt == 0 {
            usable_hashes.push(self.hash_of_full_run());
        }
        let stored = self.record.runs()?.into_iter().find(|run| {
            run.conditions.tree == spec.code.tree
                && usable_hashes.contains(&run.conditions.environment_hash)
                && (run.has_footprints || !spec.measures_coverage)
        });
        match stored {
            Some(run) => Ok(FinishedRun {
                observations: self.record.observations(run.id)?,
                ..FinishedRun::default()
            }),
            None => self.run(spec, job),
        }
    }

    /// The trees on which all the tests have run as they would now.
    pub fn recorded_trees(&self) -> Result<BTreeSet<ObjectId>> {
        let hash = self.hash_of_full_run();
        let runs = self.record.runs()?;
        let full_runs = runs
            .iter()
            .filter(|run| run.conditions.environment_hash == hash);
        Ok(full_runs.map(|run| run.conditions.tree).collect())
    }

    /// Whether the user's arguments make the tests talk to the terminal.
    pub fn arguments_need_terminal(&self) -> bool {
        let mut runners = self.runner.ready();
        runners.any(|detected| detected.runner.arguments_need_terminal(&self.arguments))
    }

    pub fn pointing_to_log(&self, error: Error) -> Error {
        error.hint(format!(
            "the runner's output is in {}",
            self.log_path().display()
        ))
    }

    fn log_path(&self) -> PathBuf {
        self.workspace.state_dir.join("test.log")
    }

    /// They are shown before the first run, and again when the set-up command first comes into it.
    fn announce_configured_commands(&self, spec: &RunSpec, job: &Job) {
        let is_first_in_scratch = !spec.in_place && self.scratch.is_none();
        if self.run_count == 0 || is_first_in_scratch {
            for command in self.runner.configured_commands(!spec.in_place) {
                job.announce(&format!("running `{command}`"));
            }
        }
    }

    /// Gives the root of the checkout.
    fn prepare_scratch_checkout(&mut self, spec: &RunSpec, job: &Job) -> Result<PathBuf> {
        job.report("preparing a scratch checkout", 0, 0);
        let workspace = self.workspace;
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(ScratchCheckout::new(
                &workspace.repository,
                &workspace.objects(),
                &workspace.config.test,
            )?),
        };
        for warning in scratch.switch(spec.code.tree, spec.code.commit, &spec.edits)? {
            job.announce(&warning);
        }
        Ok(scratch.root().to_owned())
    }

    fn git_ignores_bytecode(&self) -> Result<bool> {
        for language in languages::ALL {
            if let Some(example) = language.files().bytecode_example()
                && !self.workspace.repository.ignores(example)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn store(&mut self, spec: &RunSpec, hash: u64, finished: &FinishedRun) -> Result<i64> {
        let ran_all_that_was_asked = finished.is_complete() && !spec.plan.selects();
        let conditions = RunConditions {
            is_full_run: ran_all_that_was_asked && spec.is_whole_suite_unedited(),
            // A run that left tests out must not be recalled as the answer, so it gets no hash.
            environment_hash: if ran_all_that_was_asked {
                hash
            } else {
                NEVER_RECALLED
            },
            arguments: self.arguments.clone(),
            ..spec.code.partial_run_conditions(spec.origin)
        };
        let run = self
            .record
            .add_run(&conditions, &finished.observations, &[])?;
        self.store_usage(run, spec, &finished.usage)?;
        prune(self.workspace, &self.record)?;
        Ok(run)
    }

    /// Adds the present state of whatever the tests used outside the tree.
    fn store_usage(&self, run: i64, spec: &RunSpec, usage: &RunUsage) -> Result<()> {
        if usage.tests.is_empty() || spec.origin == RunOrigin::Probe || !spec.edits.is_empty() {
            return Ok(());
        }
        let root = match &self.scratch {
            Some(scratch) if !spec.in_place => scratch.root(),
            _ => self.workspace.repository.root(),
        };
        let sources = Sources::of(&self.workspace.objects(), spec.code.tree, root)?;
        let mut usage = usage.clone();
        usage.surroundings = measure_surroundings(&usage, &sources, root);
        usage.surroundings.settings = self.runner.settings(&self.arguments);
        self.record.add_usage(run, &usage)
    }

    fn hash_of_full_run(&self) -> u64 {
        self.runner.environment_hash(&self.arguments)
    }

    /// The hash that two runs of one tree share if one can stand in for the other.
    fn hash_of(&self, spec: &RunSpec) -> u64 {
        let environment = self.hash_of_full_run();
        if spec.is_whole_suite_unedited() {
            return environment;
        }
        digest(&(
            environment,
            &spec.edits,
            &spec.only,
            &spec.neighbours,
            spec.attempt,
        ))
    }
}
