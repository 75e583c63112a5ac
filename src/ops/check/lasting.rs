//! Keeps only the differences in behaviour that hold between the two ends of a range.

use std::time::{Duration, Instant};

use super::behaviour::BehaviourChange;
use crate::domain::{Failure, Job, Observations, Outcome, Result, TestId};
use crate::languages::{outcome_of, test_is_named};
use crate::store::{Record, RunOrigin};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{ChangeRange, TestedCode, Workspace};

/// A difference stands if its test has no result on other code within this time.
const TIME_ON_OTHER_CODE: Duration = Duration::from_secs(15);

/// Tries the tests of differences on other code than that of their commits.
pub(super) struct DifferenceTester<'a> {
    pub workspace: &'a Workspace,
    /// The code at the end of the range.
    pub code: TestedCode,
    pub runner_arguments: &'a [String],
    pub job: &'a Job,
}

impl DifferenceTester<'_> {
    /// Later work may have mended what a commit broke. So the differences whose tests pass at the
    /// end of the range are dropped.
    pub fn drop_mended(&self, changes: &mut Vec<BehaviourChange>) -> Result<()> {
        let mut earlier_changes = Vec::new();
        for change in changes.iter() {
            if TestedCode::of_commit(self.workspace, change.commit)?.tree != self.code.tree {
                earlier_changes.push(change);
            }
        }
        let at_end = self.try_on(self.code, &earlier_changes)?;
        for change in changes.iter_mut().filter(|change| !change.is_crash()) {
            change.later_error = error_outside_test(&at_end, change);
        }
        let passes =
            |change: &mut BehaviourChange| outcome_of(&at_end, &change.test) == Some(Outcome::Pass);
        self.note_as_gone(&Vec::from_iter(changes.extract_if(.., passes)))
    }

    /// A commit that undoes an earlier one of the range differs from its parent, but not from the
    /// base. So the differences whose tests fail alike at both ends are dropped, and given back.
    pub fn drop_restored(
        &self,
        changes: &mut Vec<BehaviourChange>,
        base: TestedCode,
    ) -> Result<Vec<BehaviourChange>> {
        let mut later_changes = Vec::new();
        for change in changes.iter() {
            if ChangeRange::of_commit(self.workspace, change.commit)?.old_tree != base.tree {
                later_changes.push(change);
            }
        }
        let on_base = self.try_on(base, &later_changes)?;
        later_changes.retain(|change| failure_of(&on_base, &change.test).is_some());
        let at_end = self.try_on(self.code, &later_changes)?;
        let fails_alike = |change: &mut BehaviourChange| {
            let failure = message_of(&at_end, &change.test);
            failure.is_some() && failure == message_of(&on_base, &change.test)
        };
        let restored = Vec::from_iter(changes.extract_if(.., fails_alike));
        self.note_as_gone(&restored)?;
        Ok(restored)
    }

    fn try_on(&self, code: TestedCode, changes: &[&BehaviourChange]) -> Result<Observations> {
        if changes.is_empty() {
            return Ok(Observations::default());
        }
        let mut spec = RunSpec {
            measures_coverage: false,
            deadline: Some(Instant::now() + TIME_ON_OTHER_CODE),
            only: Some(changes.iter().map(|change| change.test.clone()).collect()),
            ..RunSpec::on(code, RunOrigin::Probe)
        };
        for change in changes {
            let source = change.source.clone().into();
            spec.edits.insert(change.path.clone(), Some(source));
        }
        let mut runner = RecordingRunner::open(self.workspace, self.code, self.runner_arguments)?;
        Ok(runner.recall_or_run(&spec, self.job)?.observations)
    }

    fn note_as_gone(&self, changes: &[BehaviourChange]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let record = Record::open(&self.workspace.state_dir)?;
        for change in changes {
            record.add_mended_difference(self.code.tree, &change.difference.identity())?;
        }
        Ok(())
    }
}

fn failure_of<'a>(observations: &'a Observations, test: &TestId) -> Option<&'a Failure> {
    let mut results = observations.results.iter();
    let result = results.find(|result| test_is_named(&result.id, &test.0))?;
    result.failure.as_deref()
}

/// The first line of the test's message, if it failed.
fn message_of<'a>(observations: &'a Observations, test: &TestId) -> Option<&'a str> {
    failure_of(observations, test)?.message.lines().next()
}

/// The message of the change's test, if it did not get as far as to check a result.
fn error_outside_test(observations: &Observations, change: &BehaviourChange) -> Option<String> {
    let innermost = failure_of(observations, &change.test)?.frames.first()?;
    if innermost.path == change.path {
        return None;
    }
    message_of(observations, &change.test).map(String::from)
}
