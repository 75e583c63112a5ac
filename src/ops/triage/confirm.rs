//! Turns suspicion into proof: takes back the change to a method, and runs the failing tests again.

use std::time::{Duration, Instant};

use super::{Findings, Suspect};
use crate::domain::text::pluralize;
use crate::domain::{Job, Outcome, Result, TestId};
use crate::runner::Edits;
use crate::store::RunOrigin;
use crate::workspace::Workspace;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};

const SUSPECTS_TRIED: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// So many of so many failing tests then pass.
    Cures(usize, usize),
    NoEffect,
    DoesNotBuild,
}

impl Proof {
    pub fn cures(self) -> bool {
        matches!(self, Self::Cures(..))
    }

    fn in_words(self) -> String {
        match self {
            Self::Cures(1, 1) => "undoing this makes the test pass".into(),
            Self::Cures(passing, all) if passing == all => {
                format!("undoing this makes the test pass, for all {all} failures")
            }
            Self::Cures(passing, all) => {
                format!(
                    "undoing this makes the test pass, for {passing} of {}",
                    pluralize(all, "failure")
                )
            }
            Self::NoEffect => "undoing this alone does not help".into(),
            Self::DoesNotBuild => "this cannot be undone alone: the rest needs it".into(),
        }
    }
}

/// Tries each group's changed suspects, best first, until its failures are all cured. With `only`, tries that site alone.
pub fn confirm(
    workspace: &Workspace,
    findings: &mut Findings,
    only: Option<usize>,
    budget: Duration,
    job: &Job,
) -> Result<()> {
    let is_wanted = |suspect: &&Suspect| {
        suspect.site.change.is_some() && only.is_none_or(|id| id == suspect.site.id)
    };
    let mut queue = Vec::new();
    for (index, group) in findings.groups.iter().enumerate() {
        queue.extend(
            group
                .suspects
                .iter()
                .filter(is_wanted)
                .take(SUSPECTS_TRIED)
                .enumerate()
                .map(|(rank, suspect)| (rank, index, suspect.site.clone())),
        );
    }
    // Every group's best suspect is tried before any group's second.
    queue.sort_by_key(|(rank, index, _)| (*rank, *index));
    if queue.is_empty() {
        findings.notes.extend(
            (!findings.groups.is_empty())
                .then(|| "no suspect has a change to undo, so none was confirmed".into()),
        );
        return Ok(());
    }
    let mut lab = RecordingRunner::open(workspace, findings.subject, &findings.arguments)?;
    let (deadline, subject) = (Instant::now() + budget, findings.subject);
    let mut open: Vec<Vec<TestId>> = findings
        .groups
        .iter()
        .map(|group| group.failures.iter().map(|test| test.id.clone()).collect())
        .collect();
    for (_, group, site) in queue {
        let Some((file, method)) = site.change.filter(|_| !open[group].is_empty()) else {
            continue;
        };
        let tests: Vec<_> = findings.groups[group]
            .failures
            .iter()
            .map(|test| test.id.clone())
            .collect();
        let mut passing_with = |edits: Edits| -> Result<Option<Vec<TestId>>> {
            let (only, deadline) = (Some(tests.clone()), Some(deadline));
            let finished = lab.recall_or_run(
                &RunSpec {
                    edits,
                    only,
                    deadline,
                    coverage: false,
                    ..RunSpec::on(subject, RunOrigin::Probe)
                },
                job,
            )?;
            let passing: Vec<_> = tests
                .iter()
                .filter(|test| finished.outcome_of(test) == Some(Outcome::Pass))
                .cloned()
                .collect();
            Ok((finished.broken.is_none() || !passing.is_empty()).then_some(passing))
        };
        let diff = &findings.diffs[file];
        let mut versions = [false, true]
            .map(|with_helpers| diff.undoing(&diff.methods[method], with_helpers))
            .to_vec();
        versions.dedup();
        let mut passing = None;
        for version in versions
            .into_iter()
            .take_while(|_| Instant::now() < deadline)
        {
            passing = passing_with([(diff.path.clone(), Some(version))].into())?.or(passing);
            if passing.as_ref().is_some_and(|passing| !passing.is_empty()) {
                break;
            }
        }
        // A test that passes in the scratch checkout anyway proves nothing.
        if let Some(cured) = passing.as_mut().filter(|cured| !cured.is_empty()) {
            let anyway = passing_with(Edits::new())?.unwrap_or_default();
            cured.retain(|test| !anyway.contains(test));
            findings.notes.extend(cured.is_empty().then(|| {
                "the failures do not show in a scratch checkout, so nothing can be confirmed".into()
            }));
            open[group].retain(|test| !cured.contains(test) && !anyway.contains(test));
            if cured.is_empty() {
                continue;
            }
        } else if Instant::now() > deadline {
            findings.notes.push(format!(
                "confirming ran out of time at {}; --budget allows longer",
                site.name
            ));
            break;
        }
        let proof = passing.map_or(Proof::DoesNotBuild, |cured| {
            if cured.is_empty() {
                Proof::NoEffect
            } else {
                Proof::Cures(cured.len(), tests.len())
            }
        });
        findings.prove(group, site.id, proof);
    }
    findings.runs += lab.runs;
    findings.sort();
    Ok(())
}

impl Findings {
    fn prove(&mut self, group: usize, site: usize, proof: Proof) {
        let unproven = self
            .suspects
            .iter()
            .filter(|suspect| !suspect.proof.is_some_and(Proof::cures));
        let best = unproven.map(|suspect| suspect.score).fold(0.0, f64::max);
        let entries = self.groups[group]
            .suspects
            .iter_mut()
            .chain(&mut self.suspects);
        for suspect in entries
            .filter(|suspect| suspect.site.id == site && !suspect.proof.is_some_and(Proof::cures))
        {
            let former = suspect.proof.replace(proof).map(Proof::in_words);
            suspect
                .evidence
                .retain(|said| Some(said) != former.as_ref());
            if let Proof::Cures(passing, all) = proof {
                suspect.score += best * (1.0 + passing as f64 / all as f64);
                suspect.evidence.insert(0, proof.in_words());
            } else {
                suspect.evidence.push(proof.in_words());
            }
        }
    }
}
