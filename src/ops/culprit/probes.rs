//! Runs chosen tests on chosen commits, and says whether they fail there.

use std::collections::BTreeSet;

use crate::domain::text::pluralize;
use crate::domain::{CommitId, Job, ObjectId, Observations, Outcome, Result, TestId};
use crate::language::runner::FinishedRun;
use crate::languages::outcome_of;
use crate::ops::triage::{first_unknown_name, is_named_by_any, no_such_test};
use crate::store::RunOrigin;
use crate::triage::search::ProbeOutcome;
use crate::workspace::overlay::run_with_tests_of;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{TestedCode, Workspace};

/// Where the code of the tests comes from, while the code under test varies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestSource {
    /// The tests of this tree are laid over every commit.
    Tree(ObjectId),
    /// Each commit runs its own tests. One that it lacks has not failed yet.
    EachCommit,
}

impl TestSource {
    /// The tree whose tests are run on a commit with this tree.
    pub fn tree_for(self, commit_tree: ObjectId) -> ObjectId {
        match self {
            Self::Tree(tree) => tree,
            Self::EachCommit => commit_tree,
        }
    }
}

/// What the tests do at the bad end of the range.
pub struct BadEnd {
    /// The tests that fail there twice.
    pub failing: Vec<TestId>,
    /// The tree that has those tests. It is the working tree if they are not committed.
    pub test_tree: ObjectId,
    /// The results and coverage of the first run.
    pub observations: Observations,
    pub notes: Vec<String>,
}

/// Runs tests on commits, in a scratch checkout.
pub struct Prober<'a> {
    pub runner: RecordingRunner<'a>,
    workspace: &'a Workspace,
    job: &'a Job,
}

impl<'a> Prober<'a> {
    /// All commits are tested with the runner that `bad_code` calls for.
    pub fn open(
        workspace: &'a Workspace,
        bad_code: TestedCode,
        runner_arguments: &[String],
        job: &'a Job,
    ) -> Result<Self> {
        Ok(Self {
            runner: RecordingRunner::open(workspace, bad_code, runner_arguments)?,
            workspace,
            job,
        })
    }

    /// Finds which of the named tests fail reliably at the bad end. With no names, all are run.
    pub fn examine_bad_end(&mut self, bad_code: TestedCode, names: &[TestId]) -> Result<BadEnd> {
        let mut spec = RunSpec::on(bad_code, RunOrigin::Probe);
        if !names.is_empty() {
            spec.only = Some(names.to_vec());
        }
        let mut test_tree = bad_code.tree;
        let mut finished = self.runner.recall_or_run(&spec, self.job)?.or_broken()?;
        if first_unknown_name(names, &finished.observations.results).is_some() {
            test_tree = TestedCode::resolve(self.workspace, None)?.tree;
            finished = self.run(test_tree, &spec, self.job)?.or_broken()?;
        }
        if let Some(name) = first_unknown_name(names, &finished.observations.results) {
            return Err(no_such_test(name));
        }

        let mut bad_end = BadEnd {
            failing: named_failures(&finished.observations, names),
            test_tree,
            observations: finished.observations,
            notes: Vec::new(),
        };
        if bad_end.failing.is_empty() {
            let note = "no test fails at the end of the range";
            bad_end.notes.push(note.into());
        } else {
            self.drop_flaky_tests(bad_code, &mut bad_end)?;
        }
        Ok(bad_end)
    }

    fn drop_flaky_tests(&mut self, bad_code: TestedCode, bad_end: &mut BadEnd) -> Result<()> {
        let spec = RunSpec {
            only: Some(bad_end.failing.clone()),
            measures_coverage: false,
            attempt: 1,
            ..RunSpec::on(bad_code, RunOrigin::Probe)
        };
        let rerun = self.run(bad_end.test_tree, &spec, self.job)?.observations;
        let passed = |test: &mut TestId| outcome_of(&rerun, test) == Some(Outcome::Pass);
        for test in bad_end.failing.extract_if(.., passed) {
            let note = format!("{test} is flaky: it passed when run again");
            bad_end.notes.push(note);
        }
        Ok(())
    }

    /// The outcome of each of the tests at the commit.
    pub fn probe(
        &mut self,
        commit: CommitId,
        tests: &[TestId],
        source: TestSource,
    ) -> Result<Vec<ProbeOutcome>> {
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        let code = TestedCode::of_commit(self.workspace, commit)?;
        let spec = RunSpec {
            only: Some(tests.to_vec()),
            measures_coverage: false,
            ..RunSpec::on(code, RunOrigin::Probe)
        };
        let runs = pluralize(self.runner.run_count + 1, "run");
        let job = self.job.prefixed(format!("{runs} on {}: ", commit.short()));
        let finished = self.run(source.tree_for(code.tree), &spec, &job)?;
        let judge = |test| probe_outcome(&finished, test, source);
        Ok(tests.iter().map(judge).collect())
    }

    fn run(&mut self, test_tree: ObjectId, spec: &RunSpec, job: &Job) -> Result<FinishedRun> {
        run_with_tests_of(&mut self.runner, self.workspace, test_tree, spec, job)
    }
}

/// The ids of the named tests that failed, sorted and each once. With no names, all count.
fn named_failures(observations: &Observations, names: &[TestId]) -> Vec<TestId> {
    let mut ids = BTreeSet::new();
    for result in &observations.results {
        if result.is_failure() && (names.is_empty() || is_named_by_any(&result.id, names)) {
            ids.insert(result.id.clone());
        }
    }
    ids.into_iter().collect()
}

fn probe_outcome(finished: &FinishedRun, test: &TestId, source: TestSource) -> ProbeOutcome {
    let runs_own_tests = source == TestSource::EachCommit;
    match outcome_of(&finished.observations, test) {
        Some(Outcome::Fail) => ProbeOutcome::Fails,
        Some(Outcome::Pass) => ProbeOutcome::Passes,
        Some(Outcome::Skip) if runs_own_tests => ProbeOutcome::Passes,
        Some(Outcome::Skip) => ProbeOutcome::Unknown,
        None if finished.broken.is_some() || finished.cut_short => ProbeOutcome::Unknown,
        // The commit lacks the test, or the id stands for a suite that did not fail to load.
        None if runs_own_tests || test.0 == test.suite() => ProbeOutcome::Passes,
        None => ProbeOutcome::Unknown,
    }
}
