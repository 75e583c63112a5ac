//! Loads HEAD's whole stream with hindsight: each commit, and what later showed it to be defective.

use super::risk::ScoredCommit;
use crate::domain::{CommitId, CommitLabel, Job, Result};
use crate::history::MinedCommit;
use crate::risk::data_set::CommitWithHindsight;
use crate::risk::is_sure_fix;
use crate::workspace::Workspace;
use crate::workspace::index::{Index, IndexEntry, Locking};
use crate::workspace::labels::CommitFeedback;

/// An indexed commit, with all that has been learned of it since.
pub struct ReviewedCommit {
    pub entry: IndexEntry,
    /// A merge has no score.
    pub scored: Option<ScoredCommit>,
    /// The fixes that indict it, earliest first.
    pub fixes: Vec<TracedFix>,
    /// When a fix or a label first showed a defect. This is `None` if none did, or if the commit
    /// is labelled clean.
    pub defect_found_at: Option<i64>,
}

/// A fix that was traced to an earlier commit.
#[derive(Debug, Clone, Copy)]
pub struct TracedFix {
    /// The position of the fix in the stream.
    pub position: usize,
    pub id: CommitId,
    pub is_sure: bool,
}

/// Returns all commits of HEAD, oldest first, merges included.
pub fn history(workspace: &Workspace, locking: Locking, job: &Job) -> Result<Vec<ReviewedCommit>> {
    let head = workspace.repository.require_head()?;
    Index::with(workspace, locking, job, |index| history_of(head, index))
}

fn history_of(tip: CommitId, index: &Index) -> Result<Vec<ReviewedCommit>> {
    let stream = index.stream_to(tip)?;
    let mut history: Vec<ReviewedCommit> = Vec::with_capacity(stream.len() as usize);
    for (position, entry) in stream.entries(0..stream.len())?.into_iter().enumerate() {
        for &indicted in &entry.commit.indicted_positions {
            history[indicted as usize].add_fix(&entry.commit, position, index.feedback());
        }
        history.push(ReviewedCommit {
            scored: ScoredCommit::of(&entry, index),
            fixes: Vec::new(),
            defect_found_at: labelled_defective_at(&entry.commit, index.feedback()),
            entry,
        });
    }
    Ok(history)
}

fn labelled_defective_at(commit: &MinedCommit, feedback: &CommitFeedback) -> Option<i64> {
    let label = feedback.labels.latest(commit.id, commit.patch)?;
    match label.value {
        Some(CommitLabel::Defective) => Some(label.recorded_at),
        _ => None,
    }
}

impl ReviewedCommit {
    pub(super) fn with_hindsight(&self) -> CommitWithHindsight<'_> {
        CommitWithHindsight {
            commit: &self.entry.commit,
            seconds_since_previous: self.entry.seconds_since_previous,
            defect_found_at: self.defect_found_at,
            first_fix_position: self.fixes.first().map(|fix| fix.position),
            first_sure_fix_position: self
                .fixes
                .iter()
                .find(|fix| fix.is_sure)
                .map(|fix| fix.position),
        }
    }

    fn add_fix(&mut self, fix: &MinedCommit, position: usize, feedback: &CommitFeedback) {
        self.fixes.push(TracedFix {
            position,
            id: fix.id,
            is_sure: is_sure_fix(fix, self.entry.commit.committed_at),
        });
        if feedback.label_of(&self.entry.commit) != Some(CommitLabel::Clean) {
            let found_so_far = self.defect_found_at.unwrap_or(fix.landed_at);
            self.defect_found_at = Some(found_so_far.min(fix.landed_at));
        }
    }
}
