//! Loads the commits of HEAD, their risk, and the contents of one of them.

use rustc_hash::{FxHashMap, FxHashSet};

pub use crate::git::LogEntry;
pub use crate::risk::THIN_HISTORY_NOTE;

use crate::domain::{CommitId, CommitLabel, Error, Job, Result};
use crate::git::Revisions;
use crate::ops::advice::can_generate_for;
use crate::ops::changes::Changes;
use crate::ops::export;
use crate::ops::risk::ScoredCommit;
use crate::workspace::index::Locking;
use crate::workspace::{ChangeRange, Workspace, labels, selector};

/// The first batch is about a screenful, so that it comes at once.
const FIRST_BATCH_SIZE: usize = 100;
/// Later batches are larger, so that the TUI wakes less often.
const LATER_BATCH_SIZE: usize = 5000;

/// Consecutive entries of the log, newest first.
pub struct LogBatch {
    pub entries: Vec<LogEntry>,
    /// Whether the log starts here, so that entries of an earlier reading are out of date.
    pub is_first: bool,
}

/// Hands the log of HEAD to `emit` in batches, of which there is at least one.
pub fn read_log(workspace: &Workspace, job: &Job, emit: &dyn Fn(LogBatch)) -> Result<()> {
    let repository = &workspace.repository;
    let mut entries = Vec::new();
    let mut is_first = true;
    repository.log(repository.require_head()?, |entry| {
        entries.push(entry);
        let batch_size = if is_first {
            FIRST_BATCH_SIZE
        } else {
            LATER_BATCH_SIZE
        };
        if entries.len() == batch_size {
            let entries = std::mem::take(&mut entries);
            emit(LogBatch { entries, is_first });
            is_first = false;
        }
        job.check_cancelled()
    })?;
    emit(LogBatch { entries, is_first });
    Ok(())
}

/// A commit's score, and what became of the commit afterwards.
pub struct CommitRisk {
    pub scored: ScoredCommit,
    /// The later fixes that were traced to it, earliest first.
    pub fixed_by: Vec<CommitId>,
}

/// One of the results that [`score`] hands over as it goes.
pub enum ScoringUpdate {
    /// These commits are on no remote.
    Unpushed(FxHashSet<CommitId>),
    /// These replace any earlier risks. Merges have none.
    Risks(FxHashMap<CommitId, CommitRisk>),
    /// The selector could not be trained. The risks that came before still stand.
    TrainingFailed(Error),
}

/// Scores every commit of HEAD, and scores them again if training the selector changes the advice.
pub fn score(workspace: &Workspace, job: &Job, emit: &dyn Fn(ScoringUpdate)) -> Result<()> {
    let repository = &workspace.repository;
    // With nowhere to push, marking every commit as unpushed would say nothing.
    if repository.work_tree.is_some() && repository.has_remote()? {
        emit(ScoringUpdate::Unpushed(unpushed_commits(workspace)?));
    }
    // The scores do not wait for the libtorch worker, and they stay if it fails.
    emit(ScoringUpdate::Risks(risks(workspace, job)?));
    match selector::train(workspace, job) {
        Ok(true) => emit(ScoringUpdate::Risks(risks(workspace, job)?)),
        Ok(false) => {}
        Err(error) => emit(ScoringUpdate::TrainingFailed(error)),
    }
    Ok(())
}

fn unpushed_commits(workspace: &Workspace) -> Result<FxHashSet<CommitId>> {
    let repository = &workspace.repository;
    let head = Revisions {
        tips: vec![repository.require_head()?],
        hidden: Vec::new(),
    };
    Ok(repository.unpushed(&head, None)?.into_iter().collect())
}

fn risks(workspace: &Workspace, job: &Job) -> Result<FxHashMap<CommitId, CommitRisk>> {
    let mut risks = FxHashMap::default();
    for commit in export::history(workspace, Locking::Wait, job)? {
        let Some(scored) = commit.scored else {
            continue;
        };
        let fixed_by = commit.fixes.iter().map(|fix| fix.id).collect();
        risks.insert(commit.entry.commit.id, CommitRisk { scored, fixed_by });
    }
    Ok(risks)
}

/// A commit's whole message and its changed lines, without methods or coverage.
pub struct CommitContents {
    pub message: String,
    pub changes: Changes,
    /// The advice in the scores of a whole history is the selector's, and holds only if this does.
    pub can_generate: bool,
}

pub fn contents(workspace: &Workspace, commit: CommitId, job: &Job) -> Result<CommitContents> {
    let message = workspace.repository.objects.open()?.commit(commit)?.message;
    let range = ChangeRange::of_commit(workspace, commit)?;
    Ok(CommitContents {
        message,
        can_generate: can_generate_for(workspace, &range, job)?,
        changes: Changes::of_lines(range, job)?,
    })
}

/// Records the user's label for a commit. `None` withdraws an earlier one.
pub fn set_label(
    workspace: &Workspace,
    commit: CommitId,
    label: Option<CommitLabel>,
) -> Result<()> {
    labels::record(workspace, commit, label)?;
    Ok(())
}
