//! Scores chosen commits, and work that is not committed yet.

use rustc_hash::FxHashMap;

use crate::domain::{CommitId, CommitLabel, GenerationVerdict, Job, Result};
use crate::git::{Revisions, Uncommitted};
use crate::history::{CommitDiff, MissingFile};
use crate::risk::{self, Assessment};
use crate::workspace::Workspace;
use crate::workspace::index::{Index, IndexEntry, Locking};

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
    pub label: Option<CommitLabel>,
    /// The verdict of the latest tests that were generated for it.
    pub generation_verdict: Option<GenerationVerdict>,
}

/// The four outputs that the AuDITee paper gives for a commit, in words.
pub struct Summary {
    /// The commit's label, or else what it is presumed to be.
    pub result: &'static str,
    pub prediction: &'static str,
    pub advice: &'static str,
    /// What generated tests found.
    pub tests: &'static str,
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

    pub fn summary(&self) -> Summary {
        let result = match self.label {
            Some(label) => label.into_str(),
            None if self.assessment.is_flagged() => "suspect",
            None => "presumed clean",
        };
        let is_labelled_clean = self.label == Some(CommitLabel::Clean);
        let tests = match self.generation_verdict {
            None => "not generated",
            Some(GenerationVerdict::Defect) if is_labelled_clean => "found an intended change",
            Some(GenerationVerdict::Defect) if self.label.is_none() => {
                "found a change of behaviour"
            }
            Some(GenerationVerdict::Defect) => "found a defect",
            Some(GenerationVerdict::NoDefectFound) => "found no defect",
            Some(GenerationVerdict::Inconclusive) => "inconclusive",
        };
        Summary {
            result,
            prediction: self.prediction().into_str(),
            advice: self.assessment.advice.phrase(),
            tests,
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
    of_commits(workspace, &revisions, &commits, job)
}

/// A commit that HEAD reaches is scored in HEAD's stream, and any other in the stream of the first
/// tip of `revisions` that reaches it. Merges are left out.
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
    if let Some(scored) = &mut scored {
        scored.subject = match work {
            Uncommitted::Staged => "Staged changes".into(),
            Uncommitted::WorkTree => "Uncommitted changes".into(),
        };
    }
    Ok(scored)
}
