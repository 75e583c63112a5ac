//! Records the tests that were generated for a commit, and reads them back.

use std::fs::File;
use std::time::Instant;

use super::report::GenerationReport;
use super::search::{SearchSettings, search};
use crate::domain::{
    CommitId, CommitLabel, Feedback, GenerationVerdict, Job, PatchId, Result, time,
};
use crate::store::Record;
use crate::workspace::Workspace;
use crate::workspace::labels::{self, CommitFeedback};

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
        generated: record.generation_result(latest.value.id)?,
        is_intended: current_label(&feedback, commit, patch) == Some(CommitLabel::Clean),
    }))
}

/// Generates tests within the configured budget, and records them. If they find a defect, the
/// commit is labelled defective, unless a person has labelled it already.
pub fn run(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    runner_arguments: &[String],
    job: &Job,
) -> Result<GenerationReport> {
    let settings = SearchSettings {
        commit,
        seed,
        runner_arguments,
        deadline: Instant::now() + workspace.config.generate.budget,
    };
    // Both of these can fail, which should not wait until the budget is spent.
    let patch = labels::patch_id(workspace, commit)?;
    let record = Record::open(&workspace.state_dir)?;

    let generated = search(workspace, &settings, job)?;

    let label = current_label(&CommitFeedback::load(workspace)?, commit, patch);
    let labels_defective = generated.verdict() == GenerationVerdict::Defect && label.is_none();
    let feedback = Feedback {
        commit,
        patch,
        value: &generated,
        recorded_at: time::now(),
    };
    record.add_generation(&feedback, labels_defective)?;
    Ok(GenerationReport {
        commit,
        generated,
        is_intended: label == Some(CommitLabel::Clean),
    })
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
