//! Gathers the evidence of failing tests by running them here and on a good commit.

use std::time::{Duration, Instant};

use super::confirm::ConfirmRequest;
use super::good_commit::find_good_commit;
use super::investigation::Investigation;
use super::recorded_failures::{RecordedFailures, latest_failures, observations_of_tree};
use super::test_names::{first_unknown_name, is_named_by_any, no_such_test};
use super::trials::trial_spec;
use crate::domain::{Job, Observations, Outcome, Result, TestId, TestResult};
use crate::git::Sources;
use crate::language::runner::FinishedRun;
use crate::languages::test_is_named;
use crate::store::{Record, RunConditions, RunOrigin};
use crate::triage::{ENOUGH_NEIGHBOURS, Technique, neighbouring_suites};
use crate::workspace::overlay::{run_with_tests_of, without_other_suites};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{TestedCode, Workspace};

/// Each rerun halves the chance that a test which fails half the time goes unnoticed.
const MAX_RERUNS: u8 = 4;

/// No rerun but the first starts after this long.
const RERUN_TIME: Duration = Duration::from_millis(700);

/// The search for a good commit goes at most this many commits back. Each try goes twice as far.
const FARTHEST_BACK: usize = 8;

/// Says which failures to investigate, and how.
#[derive(Clone, Default)]
pub struct TriageRequest {
    /// The names of tests, classes or files. With none, the latest failures are taken.
    pub tests: Vec<TestId>,
    /// The revision to compare with, in place of the one that would be found.
    pub good_revision: Option<String>,
    pub technique: Technique,
    /// With `None`, the runner gets the arguments of the run that failed.
    pub runner_arguments: Option<Vec<String>>,
    /// The code on which the tests fail, in place of the working tree.
    pub failing_code: Option<TestedCode>,
    /// With this, the ranking is followed by a search for the cause.
    pub confirmation: Option<ConfirmRequest>,
}

/// Runs the failing tests with coverage, reruns them to find the flaky ones, and then runs them on
/// the good commit. Gives the runner too, for further runs in its scratch checkout.
pub fn gather_evidence<'a>(
    workspace: &'a Workspace,
    request: &TriageRequest,
    job: &'a Job,
) -> Result<(Investigation, RecordingRunner<'a>)> {
    let failing_code = match request.failing_code {
        Some(code) => code,
        None => TestedCode::resolve(workspace, None)?,
    };
    let named_good_code = match &request.good_revision {
        Some(revision) => Some(TestedCode::resolve(workspace, Some(revision))?),
        None => None,
    };
    let record = Record::open(&workspace.state_dir)?;
    let latest = latest_failures(&record)?;
    let arguments = runner_arguments(request, latest.as_ref());
    let root = workspace.repository.root();
    let mut experiments = Experiments {
        sources: Sources::of(&workspace.objects(), failing_code.tree, root)?,
        workspace,
        job,
        runs_in_place: request.failing_code.is_none() && workspace.repository.work_tree.is_some(),
        runner: RecordingRunner::open(workspace, failing_code, &arguments)?,
        record,
        investigation: Investigation::new(failing_code, arguments),
    };

    experiments.find_failures(&request.tests, latest)?;
    if request.confirmation.is_some() {
        // The search for a cause begins with a rerun in its scratch checkout, which serves here too.
        experiments.compare_with_good_commit(named_good_code)?;
        if !experiments.all_fail_in_scratch_checkout()? {
            experiments.rerun_failures()?;
        }
    } else {
        experiments.rerun_failures()?;
        experiments.compare_with_good_commit(named_good_code)?;
    }
    experiments.record_flaky_tests()?;
    experiments.investigation.run_count = experiments.runner.run_count;
    Ok((experiments.investigation, experiments.runner))
}

fn runner_arguments(request: &TriageRequest, latest: Option<&RecordedFailures>) -> Vec<String> {
    match (&request.runner_arguments, latest) {
        (Some(arguments), _) => arguments.clone(),
        (None, Some(latest)) if request.tests.is_empty() => latest.run.conditions.arguments.clone(),
        (None, _) => Vec::new(),
    }
}

/// An investigation under way, with the means to run tests for it.
struct Experiments<'a> {
    workspace: &'a Workspace,
    job: &'a Job,
    /// The user's own checkout holds the failing code.
    runs_in_place: bool,
    runner: RecordingRunner<'a>,
    record: Record,
    /// The files of the failing code.
    sources: Sources,
    investigation: Investigation,
}

impl Experiments<'_> {
    fn on_failing_code(&self, origin: RunOrigin) -> RunSpec {
        RunSpec {
            in_place: self.runs_in_place,
            ..RunSpec::on(self.investigation.failing_code, origin)
        }
    }

    /// Runs the named tests, or else those that failed last. If that shows no failure, and the
    /// record has none for this very code, all the tests are run.
    fn find_failures(&mut self, names: &[TestId], latest: Option<RecordedFailures>) -> Result<()> {
        let tree = self.investigation.failing_code.tree;
        let mut recorded_ids = Vec::new();
        let mut record_is_current = false;
        let recorded = observations_of_tree(&self.record, tree)?;
        let mut is_record_enough = false;
        if let Some(latest) = latest {
            recorded_ids.extend(latest.failures.iter().map(|failure| failure.id.clone()));
            record_is_current = latest.run.conditions.tree == tree;
            if record_is_current {
                // Those of them that pass in the next run are flaky.
                let failing = only_named(latest.failures, names);
                is_record_enough = latest.run.conditions.arguments
                    == self.investigation.runner_arguments
                    && first_unknown_name(names, &failing).is_none()
                    && has_enough_coverage(&recorded, &failing, latest.run.is_complete());
                self.investigation.evidence.failing = failing;
            }
        }

        if is_record_enough {
            self.investigation.evidence.on_failing_code = recorded;
            return Ok(());
        }
        if !names.is_empty() {
            self.run_with_neighbours(names)?;
        } else if !recorded_ids.is_empty() {
            self.run_with_neighbours(&recorded_ids)?;
        }
        let has_failures = !self.investigation.evidence.failing.is_empty();
        if names.is_empty() && !record_is_current && !has_failures {
            self.run_all_tests()?;
        }

        let observations = &mut self.investigation.evidence.on_failing_code;
        if let Some(name) = first_unknown_name(names, &observations.results) {
            return Err(no_such_test(name));
        }
        observations.fill_from(recorded);
        Ok(())
    }

    fn neighbours_of(&self, tests: &[TestId]) -> Vec<TestId> {
        let read_file = |path: &str| self.sources.read(path).unwrap_or_default();
        neighbouring_suites(tests, self.sources.paths(), read_file)
    }

    fn run_with_neighbours(&mut self, names: &[TestId]) -> Result<()> {
        let spec = RunSpec {
            only: Some(names.to_vec()),
            neighbours: Some(self.neighbours_of(names)),
            ..self.on_failing_code(RunOrigin::Probe)
        };
        let finished = self.runner.run(&spec, self.job)?.or_broken()?;
        self.investigation.notes.extend(finished.notes);

        let evidence = &mut self.investigation.evidence;
        evidence.set_aside_flaky(&finished.observations.results);
        evidence.failing = failures_in(&finished.observations);
        evidence
            .failing
            .retain(|failure| is_named_by_any(&failure.id, names));
        evidence.on_failing_code = finished.observations;
        Ok(())
    }

    fn run_all_tests(&mut self) -> Result<()> {
        let spec = self.on_failing_code(RunOrigin::Test);
        if !self.runner.recorded_trees()?.contains(&spec.code.tree) {
            let message =
                "no failure is on record, so all the tests run; name one to run only that";
            self.job.announce(message);
        }
        let finished = self.runner.recall_or_run(&spec, self.job)?.or_broken()?;
        let evidence = &mut self.investigation.evidence;
        evidence.failing = failures_in(&finished.observations);
        evidence.on_failing_code = finished.observations;
        Ok(())
    }

    fn all_fail_in_scratch_checkout(&mut self) -> Result<bool> {
        let failing_ids = self.investigation.evidence.failing_ids();
        if failing_ids.is_empty() {
            return Ok(true);
        }
        let edits = without_other_suites(&self.sources, &failing_ids);
        let spec = trial_spec(self.investigation.failing_code, failing_ids.clone(), edits);
        let finished = self.runner.run(&spec, self.job)?;
        Ok(count_outcomes(&finished, &failing_ids, Outcome::Fail) >= failing_ids.len())
    }

    /// Sets aside the failures that pass when they are run again.
    fn rerun_failures(&mut self) -> Result<()> {
        let started = Instant::now();
        for attempt in 1..=MAX_RERUNS {
            let failing_ids = self.investigation.evidence.failing_ids();
            let is_out_of_time = attempt > 1 && started.elapsed() >= RERUN_TIME;
            if failing_ids.is_empty() || is_out_of_time {
                break;
            }
            let spec = RunSpec {
                only: Some(failing_ids),
                measures_coverage: false,
                attempt,
                ..self.on_failing_code(RunOrigin::Probe)
            };
            let results = self.runner.run(&spec, self.job)?.observations.results;
            self.investigation.evidence.set_aside_flaky(&results);
        }
        Ok(())
    }

    /// Probes are no part of the tests' history, so flaky tests get a run of their own on record.
    /// The order of tests learns of them from that.
    fn record_flaky_tests(&self) -> Result<()> {
        let investigation = &self.investigation;
        if investigation.evidence.flaky.is_empty() {
            return Ok(());
        }
        let mut observations = Observations::default();
        for test in &investigation.evidence.flaky {
            observations.results.push(TestResult {
                flaky: true,
                ..TestResult::new(test.id.clone(), Outcome::Pass, test.seconds)
            });
        }
        let conditions = RunConditions {
            arguments: investigation.runner_arguments.clone(),
            ..investigation
                .failing_code
                .partial_run_conditions(RunOrigin::Test)
        };
        self.record.add_run(&conditions, &observations, &[])?;
        Ok(())
    }

    fn compare_with_good_commit(&mut self, named_good_code: Option<TestedCode>) -> Result<()> {
        let failing_code = self.investigation.failing_code;
        let failures = &self.investigation.evidence.failing;
        let good_code = match named_good_code {
            Some(good_code) => Some(good_code),
            None => find_good_commit(self.workspace, &self.record, failing_code, failures)?,
        };
        self.investigation.good_code = good_code;
        if failures.is_empty() {
            return Ok(());
        }
        match good_code {
            Some(good_code) => {
                let finished = self.run_failures_on(good_code)?;
                self.accept_good_run(good_code, finished);
                Ok(())
            }
            None => self.search_for_good_commit(),
        }
    }

    /// Tries recent commits, where neither the record nor a branch gives a good one. That happens
    /// after a push to the main branch.
    fn search_for_good_commit(&mut self) -> Result<()> {
        let objects = self.workspace.repository.objects.open()?;
        let failing_ids = self.investigation.evidence.failing_ids();
        let head = self.investigation.failing_code.commit;
        let first_parents = std::iter::successors(head, |commit| {
            objects.parents(*commit).ok()?.first().copied()
        });
        for (distance, commit) in first_parents.take(FARTHEST_BACK + 1).enumerate() {
            if !distance.is_power_of_two() {
                continue;
            }
            let candidate = TestedCode::of_commit(self.workspace, commit)?;
            let finished = self.run_failures_on(candidate)?;
            if count_outcomes(&finished, &failing_ids, Outcome::Pass) > 0 {
                self.accept_good_run(candidate, finished);
                break;
            }
        }
        Ok(())
    }

    /// Runs today's failing tests and their neighbours on older code. If they do not build there,
    /// the failing ones run as they were.
    fn run_failures_on(&mut self, older_code: TestedCode) -> Result<FinishedRun> {
        let failing_ids = self.investigation.evidence.failing_ids();
        let neighbours = self.neighbours_of(&failing_ids);
        let failures_alone = RunSpec {
            only: Some(failing_ids.clone()),
            ..RunSpec::on(older_code, RunOrigin::Probe)
        };
        let with_neighbours = RunSpec {
            edits: without_other_suites(&self.sources, &[&failing_ids[..], &neighbours].concat()),
            neighbours: Some(neighbours),
            ..failures_alone.clone()
        };
        let newer_tree = self.investigation.failing_code.tree;
        let runner = &mut self.runner;
        let workspace = self.workspace;
        let finished =
            run_with_tests_of(runner, workspace, newer_tree, &with_neighbours, self.job)?;
        if finished.broken.is_some() {
            return runner.recall_or_run(&failures_alone, self.job);
        }
        Ok(finished)
    }

    /// Takes the code as the good commit, with a note if its tests did not run.
    fn accept_good_run(&mut self, good_code: TestedCode, finished: FinishedRun) {
        let investigation = &mut self.investigation;
        let commit = good_code.commit.map(|id| id.short()).unwrap_or_default();
        if let Some(broken) = &finished.broken {
            let cause = broken.message.lines().next().unwrap_or_default();
            investigation.notes.push(format!(
                "the tests cannot run on {commit}, so coverage is not compared: {cause}"
            ));
        }
        investigation.good_code = Some(good_code);
        investigation.evidence.on_good_commit = finished.observations;
    }
}

/// Whether the record has what these tests ran, and passing tests to compare that with.
fn has_enough_coverage(
    recorded: &Observations,
    failing: &[TestResult],
    is_whole_suite: bool,
) -> bool {
    let footprints = &recorded.footprints;
    let has_neighbours = is_whole_suite || footprints.len() >= failing.len() + ENOUGH_NEIGHBOURS;
    has_neighbours && failing.iter().all(|test| footprints.contains_key(&test.id))
}

/// With no names, all the results are kept.
fn only_named(mut results: Vec<TestResult>, names: &[TestId]) -> Vec<TestResult> {
    if !names.is_empty() {
        results.retain(|result| names.iter().any(|name| test_is_named(&result.id, &name.0)));
    }
    results
}

fn failures_in(observations: &Observations) -> Vec<TestResult> {
    let results = observations.results.iter();
    results.filter(|test| test.is_failure()).cloned().collect()
}

/// Counts the results of these tests that have this outcome.
fn count_outcomes(finished: &FinishedRun, tests: &[TestId], outcome: Outcome) -> usize {
    let results = finished.observations.results.iter();
    results
        .filter(|result| result.outcome == outcome && tests.contains(&result.id))
        .count()
}
