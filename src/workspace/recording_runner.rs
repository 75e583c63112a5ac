//! Runs tests, in place or in a scratch checkout, and records what they did.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};

use crate::coverage::Sources;
use crate::domain::{CommitId, Error, Job, ObjectId, Result, TestId, time};
use crate::git::Uncommitted;
use crate::runner::{DetectedRunner, Edits, FinishedRun, RunPlan, RunRequest, ScratchCheckout};
use crate::store::{Record, RunConditions, RunOrigin, digest};
use crate::workspace::Workspace;

/// The code that is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TestedCode {
    pub tree: ObjectId,
    /// For uncommitted work, the commit that it lies on.
    pub commit: Option<CommitId>,
    pub dirty: bool,
}

impl TestedCode {
    /// A commit, or else the working tree, whose snapshot is kept so that the run can be compared with later code.
    pub fn resolve(workspace: &Workspace, revision: Option<&str>) -> Result<Self> {
        let repository = &workspace.repository;
        if let Some(revision) = revision.or(repository.work_tree.is_none().then_some("HEAD")) {
            return Self::of_commit(workspace, repository.resolve(revision)?);
        }
        let tree = workspace
            .snapshot(Uncommitted::WorkTree, Some(&workspace.kept_objects()))?
            .tree;
        let committed = repository
            .head
            .map(|head| Self::of_commit(workspace, head))
            .transpose()?;
        Ok(Self {
            tree,
            commit: repository.head,
            dirty: committed.is_none_or(|head| head.tree != tree),
        })
    }

    /// Of a partial run, now.
    pub fn setting(self, origin: RunOrigin) -> RunConditions {
        let Self {
            tree,
            commit,
            dirty,
        } = self;
        RunConditions {
            origin,
            tree,
            commit,
            dirty,
            is_full_run: false,
            environment_hash: 0,
            arguments: Vec::new(),
            recorded_at: time::now(),
        }
    }

    pub fn of_commit(workspace: &Workspace, commit: CommitId) -> Result<Self> {
        Ok(Self {
            tree: workspace.repository.objects.open()?.tree_of(commit)?,
            commit: Some(commit),
            dirty: false,
        })
    }
}

#[derive(Clone)]
pub struct RunSpec {
    pub subject: TestedCode,
    pub origin: RunOrigin,
    /// In the user's checkout, which must hold the subject.
    pub in_place: bool,
    pub edits: Edits,
    pub only: Option<Vec<TestId>>,
    pub neighbours: Option<Vec<TestId>>,
    pub plan: RunPlan,
    /// Above zero for a repeat, which no other run can stand in for.
    pub attempt: u8,
    pub coverage: bool,
    pub deadline: Option<Instant>,
}

impl RunSpec {
    /// All the tests, with coverage, in a scratch checkout.
    pub fn on(subject: TestedCode, origin: RunOrigin) -> Self {
        Self {
            subject,
            origin,
            in_place: false,
            edits: Edits::new(),
            only: None,
            neighbours: None,
            plan: RunPlan::default(),
            attempt: 0,
            coverage: true,
            deadline: None,
        }
    }
}

pub struct RecordingRunner<'a> {
    runner: DetectedRunner,
    record: Record,
    /// How many times the runner was started.
    pub runs: usize,
    workspace: &'a Workspace,
    arguments: Vec<String>,
    scratch: Option<ScratchCheckout>,
}

impl<'a> RecordingRunner<'a> {
    /// The runner is the one that `subject` uses.
    pub fn open(
        workspace: &'a Workspace,
        subject: TestedCode,
        arguments: &[String],
    ) -> Result<Self> {
        let root = workspace.repository.root();
        let runner = DetectedRunner::detect(
            &workspace.config.test,
            &Sources::of(&workspace.objects(), subject.tree, root)?,
            root,
        )?;
        let record = Record::open(&workspace.state_dir)?;
        Ok(Self {
            runner,
            record,
            runs: 0,
            workspace,
            arguments: arguments.to_vec(),
            scratch: None,
        })
    }

    fn log(&self) -> PathBuf {
        self.workspace.state_dir.join("test.log")
    }

    pub fn run(&mut self, experiment: &RunSpec, job: &Job) -> Result<FinishedRun> {
        let RunSpec {
            subject:
                TestedCode {
                    tree,
                    commit,
                    dirty,
                },
            origin,
            in_place,
            coverage,
            deadline,
            ..
        } = *experiment;
        let (repository, objects, log) = (
            &self.workspace.repository,
            self.workspace.objects(),
            self.log(),
        );
        let recipe = self.recipe(experiment);
        if self.runs == 0 || (!in_place && self.scratch.is_none()) {
            self.runner
                .configured_commands(!in_place)
                .iter()
                .for_each(|command| job.announce(&format!("running `{command}`")));
        }
        let root = match (in_place, &mut self.scratch) {
            (true, _) => repository.require_work_tree()?,
            (false, scratch) => {
                job.report("preparing a scratch checkout", 0, 0);
                let ready = scratch.take().map_or_else(
                    || ScratchCheckout::new(repository, &objects, &self.workspace.config.test),
                    Ok,
                )?;
                let scratch = scratch.insert(ready);
                scratch.switch(tree, commit, &experiment.edits)?;
                scratch.root()
            }
        };
        let request = RunRequest {
            root,
            sources: &Sources::edited(&objects, tree, root, &experiment.edits)?,
            arguments: &self.arguments,
            only: experiment.only.as_deref(),
            neighbours: experiment.neighbours.as_deref(),
            plan: &experiment.plan,
            coverage,
            ignores_bytecode: !in_place || repository.ignores("__pycache__/a.pyc")?,
            deadline,
            log: &log,
        };
        self.runs += 1;
        let finished = self.runner.run(&request, job)?;
        if !finished.observations.results.is_empty() {
            let complete = finished.broken.is_none() && !finished.cut_short;
            let whole = complete
                && experiment.only.is_none()
                && experiment.edits.is_empty()
                && !experiment.plan.selects();
            // What was cut short must not be recalled as the answer.
            let (recipe, arguments) = (
                if complete && !experiment.plan.selects() {
                    recipe
                } else {
                    0
                },
                self.arguments.clone(),
            );
            let setting = RunConditions {
                origin,
                tree,
                commit,
                dirty,
                is_full_run: whole,
                environment_hash: recipe,
                arguments,
                recorded_at: time::now(),
            };
            self.record.add_run(&setting, &finished.observations, &[])?;
            prune(self.workspace, &self.record)?;
        }
        Ok(finished)
    }

    /// As [`Self::run`], unless the record has the answer: from this very experiment, or from a run of all the tests.
    pub fn recall_or_run(&mut self, experiment: &RunSpec, job: &Job) -> Result<FinishedRun> {
        let whole =
            (experiment.edits.is_empty() && experiment.attempt == 0).then(|| self.whole_recipe());
        let recipes = [Some(self.recipe(experiment)), whole];
        let known = self.record.runs()?.into_iter().find(|run| {
            run.conditions.tree == experiment.subject.tree
                && recipes.contains(&Some(run.conditions.environment_hash))
                && (run.has_footprints || !experiment.coverage)
        });
        match known {
            Some(run) => Ok(FinishedRun {
                observations: self.record.observations(run.id)?,
                ..FinishedRun::default()
            }),
            None => self.run(experiment, job),
        }
    }

    /// The trees on which all the tests ran as they would now.
    pub fn recorded_trees(&self) -> Result<BTreeSet<ObjectId>> {
        let recipe = self.whole_recipe();
        Ok(self
            .record
            .runs()?
            .iter()
            .filter(|run| run.conditions.environment_hash == recipe)
            .map(|run| run.conditions.tree)
            .collect())
    }

    pub fn pointing_to_log(&self, error: Error) -> Error {
        error.hint(format!(
            "the runner's output is in {}",
            self.log().display()
        ))
    }

    fn whole_recipe(&self) -> u64 {
        self.runner.recipe(&self.arguments)
    }

    fn recipe(&self, experiment: &RunSpec) -> u64 {
        let RunSpec {
            edits,
            only,
            neighbours,
            attempt,
            ..
        } = experiment;
        if edits.is_empty() && only.is_none() {
            self.whole_recipe()
        } else {
            digest(&(self.whole_recipe(), edits, only, neighbours, attempt))
        }
    }
}

/// Drops old coverage, and the snapshots that only it needed.
pub fn prune(workspace: &Workspace, record: &Record) -> Result<()> {
    record.prune_coverage(workspace.config.test.keep_coverage.get())?;
    let runs = record.runs()?;
    let dirty = runs.iter().filter(|run| run.conditions.dirty).enumerate();
    let needed = dirty.filter(|(age, run)| *age == 0 || run.has_coverage || run.has_footprints);
    let oldest = needed
        .map(|(_, run)| run.conditions.recorded_at)
        .min()
        .unwrap_or_else(time::now);
    // Git touches every object of a snapshot as it is taken, which is less than a day before its run is recorded.
    let limit = UNIX_EPOCH + Duration::from_secs((oldest - time::DAY).max(0).cast_unsigned());
    for entry in walkdir::WalkDir::new(workspace.kept_objects())
        .into_iter()
        .flatten()
    {
        if entry
            .metadata()
            .is_ok_and(|file| file.is_file() && file.modified().is_ok_and(|time| time < limit))
        {
            let _another_process_was_first = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}
