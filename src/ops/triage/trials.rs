//! Runs one group's failing tests in a scratch checkout, with some pieces of the change undone.

use std::time::Instant;

use crate::domain::{ErrorKind, Job, Outcome, Result, TestId, TestResult};
use crate::language::runner::{FinishedRun, RunPlan};
use crate::languages::outcome_of;
use crate::store::RunOrigin;
use crate::triage::Trial;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{Edits, TestedCode};

/// No rerun of a failure has this number, so no run in the user's own checkout stands in for a
/// trial.
const TRIAL_ATTEMPT: u8 = 100;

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
    /// The tests to run, as they failed in the user's checkout.
    pub failures: Vec<TestResult>,
}

impl Trials<'_, '_> {
    /// Runs the tests with nothing undone, and keeps those that fail then: one that passes in a
    /// scratch checkout anyway would prove nothing. Says whether there was time for that.
    pub fn run_control(&mut self) -> Result<bool> {
        let Some(finished) = self.run_in_time(Edits::new())? else {
            return Ok(false);
        };
        let observations = &finished.observations;
        self.failures
            .retain(|test| outcome_of(observations, &test.id) == Some(Outcome::Fail));
        Ok(true)
    }

    /// Gives `None` if the time is up.
    pub fn run(&mut self, edits: Edits) -> Result<Option<Trial>> {
        let finished = match self.run_in_time(edits) {
            Ok(Some(finished)) => finished,
            Ok(None) => return Ok(None),
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            // Some sets cannot even be checked out, such as a file in the place of a folder.
            Err(_) => return Ok(Some(Trial::DoesNotBuild)),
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

    /// Runs a cure once more, since a flaky test may have passed by chance. Nothing is proved
    /// without this, so it takes no answer from the record, and runs even if the time is up.
    pub fn holds_when_repeated(&mut self, edits: Edits, cured: &[TestId]) -> Result<bool> {
        let finished = self.runner.run(&self.spec_with(edits), &self.job)?;
        let passes = |test| outcome_of(&finished.observations, test) == Some(Outcome::Pass);
        Ok(cured.iter().all(passes))
    }

    fn spec_with(&self, mut edits: Edits) -> RunSpec {
        edits.extend(self.common_edits.clone());
        trial_spec(self.failing_code, self.test_ids(), edits)
    }

    fn run_in_time(&mut self, edits: Edits) -> Result<Option<FinishedRun>> {
        if Instant::now() >= self.deadline {
            return Ok(None);
        }
        let spec = RunSpec {
            deadline: Some(self.deadline),
            ..self.spec_with(edits)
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
