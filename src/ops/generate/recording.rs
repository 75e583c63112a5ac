//! Records the tests that were generated for a commit, and reads them back.

use std::collections::BTreeSet;
use std::fs::File;

use super::report::GenerationReport;
use super::search::search;
use super::settings::{Aim, SearchSettings};
use crate::domain::{
    BehaviourDifference, CommitId, CommitLabel, Error, Feedback, Job, PatchId, Result, Severity,
    time,
};
use crate::store::Record;
use crate::workspace::labels::{self, CommitFeedback};
use crate::workspace::{ChangeRange, Workspace};

const HOOK_LOCK_FILE: &str = "generate.lock";

/// The latest tests on record for this commit, or for another with the same change.
pub fn recall(workspace: &Workspace, commit: CommitId) -> Result<Option<GenerationReport>> {
    let patch = labels::patch_id(workspace, commit)?;
    let feedback = CommitFeedback::load(workspace)?;
    let Some(latest) = feedback.generations.latest(commit, patch) else {
        return Ok(None);
    };
    let record = Record::open(&workspace.state_dir)?;
    Ok(Some(GenerationReport {
        commit,
        is_recorded: true,
        generated: record.generation_result(latest.value.id)?,
        is_intended: current_label(&feedback, commit, patch) == Some(CommitLabel::Clean),
        meant_differences: record.meant_differences(commit, patch)?,
    }))
}

/// Generates tests within the configured budget, and records them. If they find a crash, the
/// commit is labelled defective, unless a person has labelled it already.
pub fn run(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    runner_arguments: &[String],
    job: &Job,
) -> Result<GenerationReport> {
    let settings = SearchSettings {
        range: &ChangeRange::of_commit(workspace, commit)?,
        aim: Aim::FindDifferences,
        seed,
        runner_arguments,
    };
    // Both of these can fail, which should not wait until the budget is spent.
    let patch = labels::patch_id(workspace, commit)?;
    let record = Record::open(&workspace.state_dir)?;

    let generated = search(workspace, &settings, job)?;

    let label = current_label(&CommitFeedback::load(workspace)?, commit, patch);
    let labels_defective = generated.severity() == Some(Severity::Crash) && label.is_none();
    let feedback = Feedback {
        commit,
        patch,
        value: &generated,
        recorded_at: time::now(),
    };
    record.add_generation(&feedback, labels_defective)?;
    Ok(GenerationReport {
        commit,
        is_recorded: true,
        generated,
        is_intended: label == Some(CommitLabel::Clean),
        meant_differences: record.meant_differences(commit, patch)?,
    })
}

/// Generates tests for a range that is written as for `diff`. Nothing is recorded or labelled.
pub fn run_unrecorded(
    workspace: &Workspace,
    range: Option<&str>,
    aim: Aim,
    seed: u32,
    runner_arguments: &[String],
    job: &Job,
) -> Result<GenerationReport> {
    let range = ChangeRange::resolve(workspace, range)?;
    let Some(commit) = range.tip.or(workspace.repository.head) else {
        return Err(Error::input("there is no commit yet").hint("commit the project first"));
    };
    let settings = SearchSettings {
        range: &range,
        aim,
        seed,
        runner_arguments,
    };
    Ok(GenerationReport {
        commit,
        is_recorded: false,
        generated: search(workspace, &settings, job)?,
        is_intended: false,
        meant_differences: BTreeSet::new(),
    })
}

/// Records that one difference was meant. Once all of them were, the commit is labelled clean.
pub fn mark_as_meant(
    workspace: &Workspace,
    report: &mut GenerationReport,
    difference: &BehaviourDifference,
) -> Result<()> {
    let patch = labels::patch_id(workspace, report.commit)?;
    let record = Record::open(&workspace.state_dir)?;
    record.add_meant_difference(report.commit, patch, &difference.identity())?;
    report.meant_differences.insert(difference.identity());
    if !report.is_intended && report.open_differences().is_empty() {
        labels::record(workspace, report.commit, Some(CommitLabel::Clean))?;
        report.is_intended = true;
    }
    Ok(())
}

/// Waits until no other push is generating tests. Pushes in quick succession thus take turns, and
/// then find each other's work on record. The lock is held until the returned value is dropped.
pub fn lock_for_hook(workspace: &Workspace) -> Result<impl Sized> {
    let lock = File::create(workspace.state_dir.join(HOOK_LOCK_FILE))?;
    lock.lock()?;
    Ok(lock)
}

fn current_label(
    feedback: &CommitFeedback,
    commit: CommitId,
    patch: Option<PatchId>,
) -> Option<CommitLabel> {
    feedback.labels.latest(commit, patch)?.value
}
