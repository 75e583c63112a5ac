//! Turns suspicion into proof: undoes the change to a method, and runs the failing tests again.

use std::time::{Duration, Instant};

use super::findings::Findings;
use crate::change::{FileDiff, MethodChange, UndoScope};
use crate::domain::{Job, Outcome, Result, TestId};
use crate::languages::outcome_of;
use crate::store::RunOrigin;
use crate::triage::{self, CuredCount, FailureGroup, Proof, UndoCandidate};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{Edits, TestedCode, Workspace};

const NOTHING_TO_UNDO_NOTE: &str = "no suspect has a change to undo, so none was confirmed";
const NOT_REPRODUCED_NOTE: &str =
    "the failures do not show in a scratch checkout, so nothing can be confirmed";

/// Tries each group's changed suspects, best first, until its failures are all cured or the budget
/// is spent. With `only_site`, it tries the site of that id alone.
pub fn confirm(
    workspace: &Workspace,
    findings: &mut Findings,
    only_site: Option<usize>,
    budget: Duration,
    job: &Job,
) -> Result<()> {
    let candidates = triage::undo_candidates(&findings.groups, only_site);
    if candidates.is_empty() {
        if !findings.groups.is_empty() {
            findings.notes.push(NOTHING_TO_UNDO_NOTE.into());
        }
        return Ok(());
    }
    let mut experiments = UndoExperiments {
        runner: RecordingRunner::open(
            workspace,
            findings.failing_code,
            &findings.runner_arguments,
        )?,
        failing_code: findings.failing_code,
        deadline: Instant::now() + budget,
        job,
        unexplained_by_group: findings.groups.iter().map(failing_ids).collect(),
    };

    for candidate in candidates {
        if experiments.unexplained_by_group[candidate.group].is_empty() {
            continue;
        }
        match experiments.try_candidate(findings, &candidate)? {
            UndoOutcome::Found(proof) => {
                let in_group = &mut findings.groups[candidate.group].suspects;
                triage::apply_proof(in_group, &mut findings.suspects, candidate.site.id, proof);
            }
            UndoOutcome::NotReproduced => findings.notes.push(NOT_REPRODUCED_NOTE.into()),
            UndoOutcome::OutOfTime => {
                findings.notes.push(format!(
                    "confirming ran out of time at {}; --budget allows longer",
                    candidate.site.name
                ));
                break;
            }
        }
    }

    findings.run_count += experiments.runner.run_count;
    for group in &mut findings.groups {
        triage::sort_suspects(&mut group.suspects);
    }
    triage::sort_suspects(&mut findings.suspects);
    Ok(())
}

fn failing_ids(group: &FailureGroup) -> Vec<TestId> {
    group.failures.iter().map(|test| test.id.clone()).collect()
}

/// What came of trying one suspect.
enum UndoOutcome {
    Found(Proof),
    /// The tests that passed also pass in the scratch checkout with nothing undone.
    NotReproduced,
    OutOfTime,
}

/// Runs failing tests in a scratch checkout, with changes undone.
struct UndoExperiments<'a> {
    runner: RecordingRunner<'a>,
    failing_code: TestedCode,
    deadline: Instant,
    job: &'a Job,
    /// For each group, the failing tests that have not yet passed in any experiment.
    unexplained_by_group: Vec<Vec<TestId>>,
}

impl UndoExperiments<'_> {
    fn try_candidate(
        &mut self,
        findings: &Findings,
        candidate: &UndoCandidate,
    ) -> Result<UndoOutcome> {
        let tests = failing_ids(&findings.groups[candidate.group]);
        let diff = &findings.diffs[candidate.change.diff];
        let method = &diff.methods[candidate.change.method];
        let mut passing = match self.passing_once_undone(diff, method, &tests)? {
            Some(passing) if !passing.is_empty() => passing,
            _ if Instant::now() > self.deadline => return Ok(UndoOutcome::OutOfTime),
            Some(_) => return Ok(UndoOutcome::Found(Proof::NoEffect)),
            None => return Ok(UndoOutcome::Found(Proof::DoesNotBuild)),
        };

        // A test that passes in the scratch checkout anyway proves nothing.
        let passing_anyway = self.passing_with(Edits::new(), &tests)?.unwrap_or_default();
        self.unexplained_by_group[candidate.group]
            .retain(|test| !passing.contains(test) && !passing_anyway.contains(test));
        passing.retain(|test| !passing_anyway.contains(test));
        if passing.is_empty() {
            return Ok(UndoOutcome::NotReproduced);
        }
        Ok(UndoOutcome::Found(Proof::Cures(CuredCount {
            cured: passing.len(),
            failing: tests.len(),
        })))
    }

    /// The tests that pass with the method's change undone, or `None` if that does not build.
    /// If undoing the method alone cures nothing, the helpers that it may need are restored too.
    fn passing_once_undone(
        &mut self,
        diff: &FileDiff,
        method: &MethodChange,
        tests: &[TestId],
    ) -> Result<Option<Vec<TestId>>> {
        let method_alone = diff.text_with_method_undone(method, UndoScope::MethodAlone);
        let with_helpers = diff.text_with_method_undone(method, UndoScope::WithHelpers);
        let mut versions = vec![method_alone, with_helpers];
        versions.dedup();

        let mut outcome = None;
        for version in versions {
            if Instant::now() >= self.deadline {
                break;
            }
            let edits = Edits::from([(diff.path.clone(), Some(version))]);
            match self.passing_with(edits, tests)? {
                Some(passing) if !passing.is_empty() => return Ok(Some(passing)),
                Some(none_passing) => outcome = Some(none_passing),
                None => {}
            }
        }
        Ok(outcome)
    }

    /// The tests that pass with these edits, or `None` if the build is broken and none does.
    fn passing_with(&mut self, edits: Edits, tests: &[TestId]) -> Result<Option<Vec<TestId>>> {
        let spec = RunSpec {
            edits,
            only: Some(tests.to_vec()),
            deadline: Some(self.deadline),
            measures_coverage: false,
            ..RunSpec::on(self.failing_code, RunOrigin::Probe)
        };
        let finished = self.runner.recall_or_run(&spec, self.job)?;
        let mut passing = tests.to_vec();
        passing.retain(|test| outcome_of(&finished.observations, test) == Some(Outcome::Pass));
        if finished.broken.is_some() && passing.is_empty() {
            return Ok(None);
        }
        Ok(Some(passing))
    }
}
