//! People's verdicts on commits.

use rustc_hash::FxHashMap;

use super::Workspace;
use crate::domain::{CommitId, Error, Label, PatchId, Result, Verdict, time};
use crate::history::{CommitDiff, MinedCommit};
use crate::store::Record;

/// `None` withdraws the label. Gives the commit's subject.
pub fn record(workspace: &Workspace, id: CommitId, verdict: Option<Verdict>) -> Result<String> {
    let objects = workspace.repository.objects.open()?;
    let commit = objects.commit(id)?;
    if commit.parents.len() > 1 {
        let merge = Error::input(format!("{} is a merge, and merges are not scored", id.short()));
        return Err(merge.hint("label one of the commits that it brings in"));
    }
    let subject = commit.subject();
    let patch = CommitDiff::of(&objects, commit)?.patch;
    Record::open(&workspace.state_dir)?.add_label(&Label { commit: id, patch, verdict, recorded_at: time::now() })?;
    Ok(subject)
}

#[derive(Default)]
pub struct Labels {
    all: Vec<Label>,
    by_commit: FxHashMap<CommitId, Vec<usize>>,
    by_patch: FxHashMap<PatchId, Vec<usize>>,
}

impl Labels {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else { return Ok(Self::default()) };
        let mut labels = Self { all: record.labels()?, ..Self::default() };
        for (index, label) in labels.all.iter().enumerate() {
            labels.by_commit.entry(label.commit).or_default().push(index);
            if let Some(patch) = label.patch {
                labels.by_patch.entry(patch).or_default().push(index);
            }
        }
        Ok(labels)
    }

    pub fn recorded_before(&self, time: i64) -> impl Iterator<Item = &Label> {
        self.all.iter().filter(move |label| label.recorded_at < time)
    }

    /// The latest label on this very commit, else on another with the same change.
    pub fn as_of(&self, time: i64, commit: CommitId, patch: Option<PatchId>) -> Option<&Label> {
        let latest = |found: Option<&Vec<usize>>| {
            found?.iter().rev().map(|&i| &self.all[i]).find(|label| label.recorded_at < time)
        };
        latest(self.by_commit.get(&commit)).or_else(|| latest(self.by_patch.get(&patch?)))
    }

    pub fn on(&self, commit: &MinedCommit) -> Option<&Label> {
        self.as_of(i64::MAX, commit.id, commit.patch)
    }

    pub fn verdict_on(&self, commit: &MinedCommit) -> Option<Verdict> {
        self.on(commit)?.verdict
    }
}
