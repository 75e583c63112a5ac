//! Turns suspicion into proof: finds the changes whose undoing makes each group's tests pass.

use std::time::{Duration, Instant};

use super::authorship::add_commits;
use super::findings::Findings;
use super::trials::Trials;
use crate::change::{FileDiff, PieceSet, Pieces};
use crate::domain::text::pluralize;
use crate::domain::{Job, Result};
use crate::git::Sources;
use crate::triage::{self, Cause, CauseMethod, CauseSearch, Cure, CuredCount, FailureGroup};
use crate::workspace::Workspace;
use crate::workspace::overlay::{belongs_to_tests, without_other_suites};
use crate::workspace::recording_runner::RecordingRunner;

const NOTHING_TO_UNDO_NOTE: &str = "no suspect has a change to undo, so none was confirmed";
const NOT_REPRODUCED_NOTE: &str =
    "the failures do not show in a scratch checkout, so nothing can be confirmed";
const NO_CAUSE_NOTE: &str = "no set of changes was found whose undoing makes the test pass; \
    changes to tests and to binary files are not tried";
const FLAKY_NOTE: &str = "a test passed once with some changes undone, and then failed with the \
    same ones undone, so it is flaky and proves nothing";
const OUT_OF_TIME_NOTE: &str = "the search for the cause ran out of time; --budget allows longer";
const MAY_BE_SMALLER_NOTE: &str =
    "the search ran out of time, so a part of this cause may be enough; --budget allows longer";

/// Says how far the search for causes goes.
#[derive(Clone, Copy)]
pub struct ConfirmRequest {
    pub budget: Duration,
    /// The id of a suspect's site, if only that suspect is to be tried.
    pub only_site: Option<usize>,
}

pub fn confirm(
    workspace: &Workspace,
    findings: &mut Findings,
    request: ConfirmRequest,
    job: &Job,
) -> Result<()> {
    let arguments = &findings.runner_arguments;
    let mut runner = RecordingRunner::open(workspace, findings.failing_code, arguments)?;
    confirm_with(&mut runner, workspace, findings, request, job)
}

/// A runner that has been used already has a scratch checkout, with much that is built.
pub(super) fn confirm_with(
    runner: &mut RecordingRunner,
    workspace: &Workspace,
    findings: &mut Findings,
    request: ConfirmRequest,
    job: &Job,
) -> Result<()> {
    let pieces = Pieces::of(findings.diffs.iter().filter(|diff| may_be_undone(diff)));
    if pieces.all.is_empty() {
        if !findings.groups.is_empty() {
            findings.notes.push(NOTHING_TO_UNDO_NOTE.into());
        }
        return Ok(());
    }
    let earlier_run_count = runner.run_count;
    let mut groups = findings.groups.clone();
    let mut confirmation = Confirmation {
        workspace,
        findings,
        pieces: &pieces,
        only_site: request.only_site,
        deadline: Instant::now() + request.budget,
        job: &job.prefixed("confirming: ".into()),
        all_undone: PieceSet::new(),
    };
    for group in &mut groups {
        confirmation.explain(group, runner)?;
    }
    findings.patch = pieces.patch(&confirmation.all_undone)?;
    findings.run_count += runner.run_count - earlier_run_count;

    // A suspect is as suspicious as it is for the group that suspects it most.
    findings.suspects = Vec::from_iter(groups.iter().flat_map(|it| it.suspects.clone()));
    triage::sort_suspects(&mut findings.suspects);
    findings.groups = groups;
    Ok(())
}

/// A file with a note is binary or too large, if it has no hunks.
fn may_be_undone(diff: &FileDiff) -> bool {
    let has_no_text = diff.note.is_some() && diff.hunks.is_empty();
    !has_no_text && !belongs_to_tests(&diff.path)
}

struct Confirmation<'a> {
    workspace: &'a Workspace,
    findings: &'a Findings,
    pieces: &'a Pieces,
    only_site: Option<usize>,
    deadline: Instant,
    job: &'a Job,
    /// The pieces of all the causes so far.
    all_undone: PieceSet,
}

impl Confirmation<'_> {
    fn explain(&mut self, group: &mut FailureGroup, runner: &mut RecordingRunner) -> Result<()> {
        let pieces = self.pieces;
        let mut methods = triage::in_order_of_suspicion(pieces, &group.suspects);
        if let Some(id) = self.only_site {
            let Some(suspect) = group.suspects.iter().find(|each| each.site.id == id) else {
                return Ok(());
            };
            methods.retain(|it| triage::is_part_of(&pieces.all[it.pieces[0]], &suspect.site));
        }

        let mut trials = self.trials_for(group, runner)?;
        if !trials.run_control()? {
            add_note(group, OUT_OF_TIME_NOTE);
            return Ok(());
        }
        let failure_count = trials.failures.len();
        if failure_count == 0 {
            add_note(group, NOT_REPRODUCED_NOTE);
            return Ok(());
        }
        if failure_count < group.failures.len() {
            let failures = pluralize(group.failures.len() - failure_count, "failure");
            let note = format!("a scratch checkout does not show {failures} of this group");
            add_note(group, &note);
        }

        let mut run_trial = |undone: &PieceSet| trials.run(pieces.undo(undone));
        let mut search = CauseSearch::new(pieces, &mut run_trial);
        let cure = search.run(&methods, &group.suspects, failure_count)?;
        let is_out_of_time = search.is_out_of_time;
        let all_trials = search.trials;
        if let Some(cure) = &cure
            && !trials.holds_when_repeated(pieces.undo(&cure.pieces), &cure.tests)?
        {
            add_note(group, FLAKY_NOTE);
            return Ok(());
        }
        match (&cure, is_out_of_time) {
            (Some(_), true) => add_note(group, MAY_BE_SMALLER_NOTE),
            (None, true) => add_note(group, OUT_OF_TIME_NOTE),
            (None, false) if self.only_site.is_none() => add_note(group, NO_CAUSE_NOTE),
            _ => {}
        }
        if let Some(cure) = cure {
            self.accept(group, cure)?;
        }
        triage::apply_lone_trials(&mut group.suspects, pieces, &all_trials);
        Ok(())
    }

    fn trials_for<'r, 'w>(
        &self,
        group: &FailureGroup,
        runner: &'r mut RecordingRunner<'w>,
    ) -> Result<Trials<'r, 'w>> {
        let failing_code = self.findings.failing_code;
        let root = self.workspace.repository.root();
        let sources = Sources::of(&self.workspace.objects(), failing_code.tree, root)?;
        let tests: Vec<_> = group.failures.iter().map(|it| it.id.clone()).collect();
        Ok(Trials {
            runner,
            failing_code,
            deadline: self.deadline,
            job: self.job.clone(),
            common_edits: without_other_suites(&sources, &tests),
            failures: group.failures.clone(),
        })
    }

    fn accept(&mut self, group: &mut FailureGroup, cure: Cure) -> Result<()> {
        let mut methods = CauseMethod::list(self.pieces, &cure.pieces);
        for method in &mut methods {
            add_commits(self.workspace, self.findings, method)?;
        }
        methods.sort_by_key(|method| {
            let mut sites = group.suspects.iter().map(|suspect| &suspect.site);
            let rank = sites.position(|site| site.path == method.path && site.name == method.name);
            rank.unwrap_or(usize::MAX)
        });
        let cause = Cause {
            methods,
            cured: CuredCount {
                cured: cure.tests.len(),
                failing: group.failures.len(),
            },
            patch: self.pieces.patch(&cure.pieces)?,
        };
        triage::apply_cause(&mut group.suspects, self.pieces, &cure.pieces, &cause);
        group.set_cause(cause);
        self.all_undone.extend(cure.pieces);
        Ok(())
    }
}

fn add_note(group: &mut FailureGroup, note: &str) {
    if !group.notes.iter().any(|each| each == note) {
        group.notes.push(note.into());
    }
}
