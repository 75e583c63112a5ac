//! Scores chosen commits, and work that is not committed yet.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::advice::can_generate_for;
use crate::domain::{Advice, CommitId, CommitLabel, GenerationVerdict, Job, Result};
use crate::git::{Revisions, Uncommitted};
use crate::history::{CommitDiff, MissingFile};
use crate::risk::{self, Assessment};
use crate::workspace::index::{Index, IndexEntry, Locking};
use crate::workspace::{ChangeRange, Workspace};

/// How many of the latest commits are scored if none is named.
const DEFAULT_LIMIT: usize = 20;

/// A commit's score, with its reasons and the feedback on it.
#[derive(Debug, Clone)]
pub struct ScoredCommit {
    /// Uncommitted work has no id.
    pub id: Option<CommitId>,
    pub subject: String,
    pub assessment: Assessment,
    pub reasons: Vec<String>,
    pub missing_files: Vec<MissingFile>,
    pub changes_known_language: bool,
    pub label: Option<CommitLabel>,
    /// The verdict of the latest tests that were generated for it.
    pub generation_verdict: Option<GenerationVerdict>,
}

impl ScoredCommit {
    /// Returns `None` for a merge.
    pub fn of(entry: &IndexEntry, index: &Index) -> Option<Self> {
        let commit = &entry.commit;
        let mut assessment = entry.assessment?;
        if let Some(policy) = index.dqn_policy() {
            assessment.advice = policy.advice(&entry.example(), assessment.probability);
        }
        let is_uncommitted = commit.id.0.is_null();
        Some(Self {
            id: if is_uncommitted {
                None
            } else {
                Some(commit.id)
            },
            subject: commit.subject.clone(),
            assessment,
            reasons: risk::reasons(commit, assessment.level),
            missing_files: commit.missing_files.clone(),
            changes_known_language: commit.changes_known_language,
            label: index.feedback().label_of(commit),
            generation_verdict: index.feedback().generation_verdict_of(commit),
        })
    }

    pub fn prediction(&self) -> CommitLabel {
        if self.assessment.is_flagged() {
            CommitLabel::Defective
        } else {
            CommitLabel::Clean
        }
    }

    /// The prediction, unless generated tests or a person have overruled it with a label.
    pub fn result(&self) -> CommitLabel {
        self.label.unwrap_or(self.prediction())
    }

    /// Whether generated tests found a difference, and the commit is labelled defective.
    pub fn has_standing_find(&self) -> bool {
        self.generation_verdict == Some(GenerationVerdict::Defect)
            && self.label == Some(CommitLabel::Defective)
    }

    /// Whether generating tests is advised, and has not been done.
    fn awaits_generated_tests(&self) -> bool {
        self.assessment.advises_tests() && self.generation_verdict.is_none()
    }

    /// Says what generated tests found, in words that follow "tests".
    pub fn generation_summary(&self) -> &'static str {
        let is_labelled_clean = self.label == Some(CommitLabel::Clean);
        match self.generation_verdict {
            None => "not generated",
            Some(GenerationVerdict::Defect) if is_labelled_clean => "found an intended change",
            Some(GenerationVerdict::Defect) if self.label.is_none() => {
                "found a change of behaviour"
            }
            Some(GenerationVerdict::Defect) => "found a defect",
            Some(GenerationVerdict::NoDefectFound) => "found no defect",
            Some(GenerationVerdict::Inconclusive) => "inconclusive",
        }
    }

    /// The reasons, then the files left out, and then the label, each as a phrase.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.reasons.clone();
        remarks.extend(self.missing_files.iter().map(risk::describe_missing_file));
        if let Some(label) = self.label {
            remarks.push(format!("labelled {}", label.into_str()));
        }
        remarks
    }
}

/// Scores the commit that `spec` names, or all in the range that it names, or the latest few if
/// there is no `spec`. With a `limit`, a single revision stands for its history. The newest commit
/// comes first.
pub fn of_revisions(
    workspace: &Workspace,
    spec: Option<&str>,
    limit: Option<usize>,
    job: &Job,
) -> Result<Vec<ScoredCommit>> {
    let repository = &workspace.repository;
    let mut revisions = repository.revisions(spec.unwrap_or("HEAD"))?;
    let limit = match spec {
        Some(_) => limit,
        None => Some(limit.unwrap_or(DEFAULT_LIMIT)),
    };
    if limit.is_none()
        && revisions.hidden.is_empty()
        && let [tip] = revisions.tips[..]
        && let Some(&first_parent) = repository.objects.open()?.parents(tip)?.first()
    {
        // This leaves the commit itself and, for a merge, the commits that it brings in.
        revisions.hidden.push(first_parent);
    }
    let commits = repository.list_commits(&revisions, limit)?;
    let mut scored = of_commits(workspace, &revisions, &commits, job)?;
    withdraw_unworkable_advice(workspace, &mut scored, job)?;
    Ok(scored)
}

/// A commit that HEAD reaches is scored in HEAD's stream, and any other in the stream of the first
/// tip of `revisions` that reaches it. Merges are left out, and the advice is the selector's own.
pub fn of_commits(
    workspace: &Workspace,
    revisions: &Revisions,
    commits: &[CommitId],
    job: &Job,
) -> Result<Vec<ScoredCommit>> {
    Index::with(workspace, Locking::IfFree, job, |index| {
        let tips = workspace.repository.head.iter().chain(&revisions.tips);
        let entries = find_entries(index, tips.copied(), commits)?;
        Ok(commits
            .iter()
            .filter_map(|id| ScoredCommit::of(entries.get(id)?, index))
            .collect())
    })
}

/// The selector goes by the score alone, so its choice is checked here against the commit's code.
pub fn withdraw_unworkable_advice(
    workspace: &Workspace,
    commits: &mut [ScoredCommit],
    job: &Job,
) -> Result<()> {
    let advised = commits
        .par_iter_mut()
        .filter(|commit| commit.assessment.advises_tests());
    advised.try_for_each(|commit| {
        let range = match commit.id {
            Some(id) => ChangeRange::of_commit(workspace, id)?,
            None => ChangeRange::between(workspace, workspace.repository.head, None)?,
        };
        if !can_generate_for(workspace, &range, job)? {
            commit.assessment.advice = Advice::Skip;
        }
        Ok(())
    })
}

/// The commits above low risk, the riskiest first.
pub fn risky_among(commits: &[ScoredCommit]) -> Vec<&ScoredCommit> {
    let mut risky: Vec<_> = commits
        .iter()
        .filter(|commit| commit.assessment.is_flagged())
        .collect();
    risky.sort_by(|first, second| {
        let by_level = second.assessment.level.cmp(&first.assessment.level);
        by_level.then(
            second
                .assessment
                .probability
                .total_cmp(&first.assessment.probability),
        )
    });
    risky
}

/// The commits that await generated tests, the riskiest first.
pub fn awaiting_tests_among(commits: &[ScoredCommit]) -> Vec<CommitId> {
    let mut advised: Vec<_> = commits
        .iter()
        .filter(|commit| commit.awaits_generated_tests())
        .collect();
    advised.sort_by(|first, second| {
        second
            .assessment
            .probability
            .total_cmp(&first.assessment.probability)
    });
    advised.iter().filter_map(|commit| commit.id).collect()
}

fn find_entries(
    index: &Index,
    tips: impl Iterator<Item = CommitId>,
    commits: &[CommitId],
) -> Result<FxHashMap<CommitId, IndexEntry>> {
    let mut found = FxHashMap::default();
    let mut remaining = commits.to_vec();
    for tip in tips {
        if remaining.is_empty() {
            break;
        }
        let stream = index.stream_to(tip)?;
        for &id in &remaining {
            if let Some(entry) = stream.find(id)? {
                found.insert(id, entry);
            }
        }
        remaining.retain(|id| !found.contains_key(id));
    }
    Ok(found)
}

/// Scores uncommitted work as if it were committed now. Returns `None` if there is none.
pub fn of_uncommitted(
    workspace: &Workspace,
    work: Uncommitted,
    job: &Job,
) -> Result<Option<ScoredCommit>> {
    let repository = &workspace.repository;
    let snapshot = workspace.snapshot(work, None)?;
    let objects = snapshot.objects.open()?;
    let diff = CommitDiff::of(&objects, repository.pending_commit(snapshot.tree))?;
    if diff.patch.is_none() {
        return Ok(None);
    }
    let mut scored = Index::with(workspace, Locking::IfFree, job, |index| {
        let mut stream = match repository.head {
            Some(head) => index.stream_to(head)?,
            None => index.empty_stream()?,
        };
        Ok(ScoredCommit::of(stream.push(&diff)?, index))
    })?;
    withdraw_unworkable_advice(workspace, scored.as_mut_slice(), job)?;
    if let Some(scored) = &mut scored {
        scored.subject = match work {
            Uncommitted::Staged => "Staged changes".into(),
            Uncommitted::WorkTree => "Uncommitted changes".into(),
        };
    }
    Ok(scored)
}
