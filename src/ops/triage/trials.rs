//! Runs one group's failing tests in a scratch checkout, with some pieces of the change undone.

use std::time::Instant;

use crate::domain::{Job, Outcome, Result, TestId, TestResult};
use crate::language::runner::{FinishedRun, RunPlan};
use crate::languages::outcome_of;
use crate::store::RunOrigin;
use crate::triage::Trial;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{Edits, TestedCode};

/// No rerun of a failure has these numbers, so no run in the user's own checkout stands in for a
/// trial.
const TRIAL_ATTEMPT: u8 = 100;
const REPEAT_ATTEMPT: u8 = 101;

pub fn trial_spec(failing_code: TestedCode, tests: Vec<TestId>, edits: Edits) -> RunSpec {
    let mut plan = RunPlan::default();
    plan.options.needs_no_traces = true;
    RunSpec {
        edits,
        plan,
        only: Some(tests),
        measures_coverage: false,
        attempt: TRIAL_ATTEMPT,
        ..RunSpec::on(failing_code, RunOrigin::Probe)
    }
}

pub struct Trials<'a, 'w> {
    pub runner: &'a mut RecordingRunner<'w>,
    pub failing_code: TestedCode,
    pub deadline: Instant,
    pub job: Job,
    /// These are made in every trial.
    pub common_edits: Edits,
    /// The tests to run, and how they fail with nothing undone.
    pub failures: Vec<TestResult>,
}

impl Trials<'_, '_> {
    /// Runs the tests with nothing undone, and keeps those that fail then: one that passes in a
    /// scratch checkout anyway would prove nothing. Says whether there was time for that.
    pub fn run_control(&mut self) -> Result<bool> {
        let Some(finished) = self.run_tests(Edits::new(), TRIAL_ATTEMPT)? else {
            return Ok(false);
        };
        let results = &finished.observations.results;
        let fails_again = |failure: &TestResult| {
            let mut own = results.iter().filter(|result| result.id == failure.id);
            own.find(|result| result.is_failure()).cloned()
        };
        self.failures = self.failures.iter().filter_map(fails_again).collect();
        Ok(true)
    }

    /// Gives `None` if the time is up.
    pub fn run(&mut self, edits: Edits) -> Result<Option<Trial>> {
        let Some(finished) = self.run_tests(edits, TRIAL_ATTEMPT)? else {
            return Ok(None);
        };
        let observations = &finished.observations;
        let mut passing = self.test_ids();
        passing.retain(|test| outcome_of(observations, test) == Some(Outcome::Pass));
        let fails_as_before = |before: &TestResult| {
            let mut results = observations.results.iter();
            results.any(|now| now.id == before.id && kind_of_error(now) == kind_of_error(before))
        };
        Ok(Some(if !passing.is_empty() {
            Trial::Cures(passing)
        } else if self.failures.iter().all(fails_as_before) {
            Trial::FailsAsBefore
        } else if finished.broken.is_some() {
            Trial::DoesNotBuild
        } else {
            Trial::FailsInAnotherWay
        }))
    }

    /// Runs a cure once more, since a flaky test may have passed by chance.
    pub fn is_refuted_by_repeat(&mut self, edits: Edits, cured: &[TestId]) -> Result<bool> {
        let repeat = self.run_tests(edits, REPEAT_ATTEMPT)?;
        Ok(repeat.is_some_and(|finished| {
            let outcome = |test| outcome_of(&finished.observations, test);
            cured
                .iter()
                .any(|test| outcome(test) != Some(Outcome::Pass))
        }))
    }

    fn run_tests(&mut self, mut edits: Edits, attempt: u8) -> Result<Option<FinishedRun>> {
        if Instant::now() >= self.deadline {
            return Ok(None);
        }
        edits.extend(self.common_edits.clone());
        let spec = RunSpec {
            deadline: Some(self.deadline),
            attempt,
            ..trial_spec(self.failing_code, self.test_ids(), edits)
        };
        let finished = self.runner.recall_or_run(&spec, &self.job)?;
        if finished.cut_short && Instant::now() >= self.deadline {
            return Ok(None);
        }
        Ok(Some(finished))
    }

    fn test_ids(&self) -> Vec<TestId> {
        self.failures.iter().map(|test| test.id.clone()).collect()
    }
}

/// The first word of a failure's message, such as `assert` or `TypeError`.
fn kind_of_error(result: &TestResult) -> Option<&str> {
    let message = &result.failure.as_ref()?.message;
    Some(message.split([' ', ':']).next().unwrap_or_default())
}
