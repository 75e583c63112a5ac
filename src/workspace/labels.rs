//! Records and looks up feedback on commits: their labels, and what generated tests found.

use rustc_hash::FxHashMap;

use super::open::Workspace;
use crate::domain::{
    CommitId, CommitLabel, Error, Feedback, GenerationVerdict, PatchId, Result, time,
};
use crate::git::{Commit, Objects};
use crate::history::{CommitDiff, MinedCommit};
use crate::risk::Example;
use crate::store::{Record, StoredGeneration};

/// Labels a commit, or withdraws its label if `label` is `None`. Returns the commit's subject.
pub fn record(workspace: &Workspace, id: CommitId, label: Option<CommitLabel>) -> Result<String> {
    let objects = workspace.repository.objects.open()?;
    let commit = commit_unless_merge(&objects, id)?;
    let subject = commit.subject();
    let feedback = Feedback {
        commit: id,
        patch: CommitDiff::of(&objects, commit)?.patch,
        value: label,
        recorded_at: time::now(),
    };
    Record::open(&workspace.state_dir)?.add_label(&feedback)?;
    Ok(subject)
}

/// The id of a commit's change, by which feedback follows it through a rebase. It is an error to
/// ask for that of a merge, which takes no feedback.
pub fn patch_id(workspace: &Workspace, id: CommitId) -> Result<Option<PatchId>> {
    let objects = workspace.repository.objects.open()?;
    let commit = commit_unless_merge(&objects, id)?;
    Ok(CommitDiff::of(&objects, commit)?.patch)
}

fn commit_unless_merge(objects: &Objects, id: CommitId) -> Result<Commit> {
    let commit = objects.commit(id)?;
    if commit.parents.len() > 1 {
        let message = format!("{} is a merge, and merges are not scored", id.short());
        return Err(Error::input(message).hint("name one of the commits that it brings in"));
    }
    Ok(commit)
}

/// All the feedback on commits that the record holds.
pub struct CommitFeedback {
    /// The labels that were given. An entry of `None` withdraws the label before it.
    pub labels: FeedbackLog<Option<CommitLabel>>,
    /// The runs of generated tests.
    pub generations: FeedbackLog<StoredGeneration>,
}

impl CommitFeedback {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
            return Ok(Self {
                labels: FeedbackLog::new(Vec::new()),
                generations: FeedbackLog::new(Vec::new()),
            });
        };
        Ok(Self {
            labels: FeedbackLog::new(record.labels()?),
            generations: FeedbackLog::new(record.generations()?),
        })
    }

    /// How many pieces of feedback, of either kind, were recorded before `time`.
    pub fn count_before(&self, time: i64) -> usize {
        self.labels.before(time).count() + self.generations.before(time).count()
    }

    pub fn label_of(&self, commit: &MinedCommit) -> Option<CommitLabel> {
        self.labels.latest(commit.id, commit.patch)?.value
    }

    /// The verdict of the latest tests that were generated for the commit.
    pub fn generation_verdict_of(&self, commit: &MinedCommit) -> Option<GenerationVerdict> {
        let generation = self.generations.latest(commit.id, commit.patch)?;
        Some(generation.value.verdict)
    }

    /// Gives an example the feedback on its commit that was recorded before `time`.
    pub(super) fn apply_to(
        &self,
        example: &mut Example,
        time: i64,
        commit: CommitId,
        patch: Option<PatchId>,
    ) {
        let label = self.labels.latest_before(time, commit, patch);
        example.recorded_label = label.and_then(|label| label.value);
        let generation = self.generations.latest_before(time, commit, patch);
        example.tests_found_defect = match generation.map(|generation| generation.value.verdict) {
            // A find teaches nothing until it has a label, which says whether it was intended.
            Some(GenerationVerdict::Defect) => example
                .recorded_label
                .map(|label| label == CommitLabel::Defective),
            Some(GenerationVerdict::NoDefectFound) => Some(false),
            Some(GenerationVerdict::Inconclusive) | None => None,
        };
    }
}

/// One kind of feedback, in the order in which it was recorded.
pub struct FeedbackLog<T> {
    entries: Vec<Feedback<T>>,
    indexes_by_commit: FxHashMap<CommitId, Vec<usize>>,
    indexes_by_patch: FxHashMap<PatchId, Vec<usize>>,
}

impl<T> FeedbackLog<T> {
    fn new(entries: Vec<Feedback<T>>) -> Self {
        let mut indexes_by_commit = FxHashMap::<CommitId, Vec<usize>>::default();
        let mut indexes_by_patch = FxHashMap::<PatchId, Vec<usize>>::default();
        for (index, feedback) in entries.iter().enumerate() {
            indexes_by_commit
                .entry(feedback.commit)
                .or_default()
                .push(index);
            if let Some(patch) = feedback.patch {
                indexes_by_patch.entry(patch).or_default().push(index);
            }
        }
        Self {
            entries,
            indexes_by_commit,
            indexes_by_patch,
        }
    }

    pub fn before(&self, time: i64) -> impl Iterator<Item = &Feedback<T>> {
        self.entries
            .iter()
            .filter(move |feedback| feedback.recorded_at < time)
    }

    /// The latest feedback on this very commit, or else on another with the same change.
    pub fn latest(&self, commit: CommitId, patch: Option<PatchId>) -> Option<&Feedback<T>> {
        self.latest_before(i64::MAX, commit, patch)
    }

    fn latest_before(
        &self,
        time: i64,
        commit: CommitId,
        patch: Option<PatchId>,
    ) -> Option<&Feedback<T>> {
        if let Some(indexes) = self.indexes_by_commit.get(&commit)
            && let Some(feedback) = self.latest_among(indexes, time)
        {
            return Some(feedback);
        }
        self.latest_among(self.indexes_by_patch.get(&patch?)?, time)
    }

    fn latest_among(&self, indexes: &[usize], before: i64) -> Option<&Feedback<T>> {
        indexes
            .iter()
            .map(|&index| &self.entries[index])
            .rfind(|feedback| feedback.recorded_at < before)
    }
}
