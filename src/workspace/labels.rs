//! Feedback on commits: people's verdicts, and what generated tests found.

use rustc_hash::FxHashMap;

use crate::domain::{
    CommitId, CommitLabel, Error, Feedback, GenerationVerdict, PatchId, Result, time,
};
use crate::history::{CommitDiff, MinedCommit};
use crate::risk::Example;
use crate::store::Record;
use crate::workspace::Workspace;

/// `None` withdraws the label. Gives the commit's subject.
pub fn record(workspace: &Workspace, id: CommitId, verdict: Option<CommitLabel>) -> Result<String> {
    let (subject, patch) = identify(workspace, id)?;
    let label = Feedback {
        commit: id,
        patch,
        value: verdict,
        recorded_at: time::now(),
    };
    Record::open(&workspace.state_dir)?.add_label(&label)?;
    Ok(subject)
}

/// The subject and the change of a commit that can take feedback.
pub fn identify(workspace: &Workspace, id: CommitId) -> Result<(String, Option<PatchId>)> {
    let objects = workspace.repository.objects.open()?;
    let commit = objects.commit(id)?;
    if commit.parents.len() > 1 {
        let merge = Error::input(format!(
            "{} is a merge, and merges are not scored",
            id.short()
        ));
        return Err(merge.hint("name one of the commits that it brings in"));
    }
    Ok((commit.subject(), CommitDiff::of(&objects, commit)?.patch))
}

pub struct Labels {
    pub verdicts: Log<Option<CommitLabel>>,
    pub trials: Log<(GenerationVerdict, i64)>,
}

impl Labels {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let (verdicts, trials) = match Record::open_if_present(&workspace.state_dir)? {
            Some(record) => (record.labels()?, record.trials()?),
            None => Default::default(),
        };
        Ok(Self {
            verdicts: Log::new(verdicts),
            trials: Log::new(trials),
        })
    }

    pub fn count_before(&self, time: i64) -> usize {
        self.verdicts.before(time).count() + self.trials.before(time).count()
    }

    pub fn verdict_on(&self, commit: &MinedCommit) -> Option<CommitLabel> {
        self.verdicts.latest(commit.id, commit.patch)?.value
    }

    /// Tells the example what was known of its commit at `time`.
    pub fn inform(
        &self,
        example: &mut Example,
        time: i64,
        commit: CommitId,
        patch: Option<PatchId>,
    ) {
        example.verdict = self
            .verdicts
            .as_of(time, commit, patch)
            .and_then(|label| label.value);
        // A find whose label was withdrawn was an intended change, and earns the selector nothing.
        let stands = example.verdict == Some(CommitLabel::Defective);
        example.tests_found = self
            .trials
            .as_of(time, commit, patch)
            .map(|trial| trial.value.0 == GenerationVerdict::Defect && stands);
    }
}

pub struct Log<T> {
    all: Vec<Feedback<T>>,
    by_commit: FxHashMap<CommitId, Vec<usize>>,
    by_patch: FxHashMap<PatchId, Vec<usize>>,
}

impl<T> Log<T> {
    fn new(all: Vec<Feedback<T>>) -> Self {
        let (mut by_commit, mut by_patch) = (
            FxHashMap::<_, Vec<_>>::default(),
            FxHashMap::<_, Vec<_>>::default(),
        );
        for (index, feedback) in all.iter().enumerate() {
            by_commit.entry(feedback.commit).or_default().push(index);
            if let Some(patch) = feedback.patch {
                by_patch.entry(patch).or_default().push(index);
            }
        }
        Self {
            all,
            by_commit,
            by_patch,
        }
    }

    pub fn before(&self, time: i64) -> impl Iterator<Item = &Feedback<T>> {
        self.all
            .iter()
            .filter(move |feedback| feedback.recorded_at < time)
    }

    pub fn latest(&self, commit: CommitId, patch: Option<PatchId>) -> Option<&Feedback<T>> {
        self.as_of(i64::MAX, commit, patch)
    }

    /// The latest on this very commit, else on another with the same change.
    fn as_of(&self, time: i64, commit: CommitId, patch: Option<PatchId>) -> Option<&Feedback<T>> {
        let latest = |found: Option<&Vec<usize>>| {
            found?
                .iter()
                .rev()
                .map(|&i| &self.all[i])
                .find(|feedback| feedback.recorded_at < time)
        };
        latest(self.by_commit.get(&commit)).or_else(|| latest(self.by_patch.get(&patch?)))
    }
}
