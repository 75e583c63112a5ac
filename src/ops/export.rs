//! HEAD's whole stream with hindsight: each commit, and what later showed it to be defective.

use super::risk::Scored;
use crate::domain::{CommitId, CommitLabel, Job, Result};
use crate::workspace::Workspace;
use crate::workspace::index::{Entry, Index, Locking};

pub struct Reviewed {
    pub entry: Entry,
    /// `None` for a merge.
    pub scored: Option<Scored>,
    /// The indicting fixes with their stream positions, earliest first.
    pub fixed_by: Vec<(usize, CommitId)>,
    /// When a fix or a label first showed a defect. `None` if none did, or it is labelled clean.
    pub found_at: Option<i64>,
}

/// Oldest first, merges included.
pub fn history(workspace: &Workspace, locking: Locking, job: &Job) -> Result<Vec<Reviewed>> {
    let head = workspace.repository.require_head()?;
    Index::with(workspace, locking, job, |index| {
        let stream = index.stream_to(head)?;
        let mut history: Vec<Reviewed> = Vec::with_capacity(stream.len() as usize);
        for (position, entry) in stream.entries(0..stream.len())?.into_iter().enumerate() {
            let fix = &entry.commit;
            for &culprit in &fix.indicts {
                let culprit = &mut history[culprit as usize];
                culprit.fixed_by.push((position, fix.id));
                if index.labels.verdict_on(&culprit.entry.commit) != Some(CommitLabel::Clean) {
                    culprit.found_at =
                        Some(culprit.found_at.unwrap_or(i64::MAX).min(fix.landed_at));
                }
            }
            let label = index
                .labels
                .verdicts
                .latest(fix.id, fix.patch)
                .filter(|label| label.value == Some(CommitLabel::Defective));
            let (scored, found_at) = (
                Scored::of(&entry, index),
                label.map(|label| label.recorded_at),
            );
            history.push(Reviewed {
                entry,
                scored,
                fixed_by: Vec::new(),
                found_at,
            });
        }
        Ok(history)
    })
}
