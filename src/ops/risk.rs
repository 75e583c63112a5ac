//! Scores for chosen commits and for uncommitted work.

use rustc_hash::FxHashMap;

use crate::domain::{CommitId, CommitLabel, GenerationVerdict, Job, Result, RiskLevel};
use crate::git::{Revisions, Uncommitted};
use crate::history::{CommitDiff, Companion};
use crate::risk::{self, Assessment};
use crate::workspace::Workspace;
use crate::workspace::index::{Entry, Index, Locking};

const DEFAULT_COUNT: usize = 20;

#[derive(Debug, Clone)]
pub struct Scored {
    /// `None` for uncommitted work.
    pub id: Option<CommitId>,
    pub subject: String,
    pub assessment: Assessment,
    pub reasons: Vec<String>,
    pub missing: Vec<Companion>,
    pub label: Option<CommitLabel>,
    /// Of the latest tests generated for it.
    pub finding: Option<GenerationVerdict>,
}

impl Scored {
    /// `None` for a merge.
    pub fn of(entry: &Entry, Index { labels, policy, .. }: &Index) -> Option<Self> {
        let (commit, mut assessment) = (&entry.commit, entry.assessment?);
        if let Some(policy) = policy {
            assessment.advice = policy.advice(&entry.example(), assessment.probability);
        }
        Some(Self {
            id: Some(commit.id).filter(|id| !id.0.is_null()),
            subject: commit.subject.clone(),
            assessment,
            reasons: risk::reasons(commit, assessment.level),
            missing: commit.missing.clone(),
            label: labels.verdict_on(commit),
            finding: labels
                .trials
                .latest(commit.id, commit.patch)
                .map(|trial| trial.value.0),
        })
    }

    pub fn prediction(&self) -> CommitLabel {
        if self.assessment.level > RiskLevel::Low {
            CommitLabel::Defective
        } else {
            CommitLabel::Clean
        }
    }

    /// The prediction, unless a find or a person has overruled it.
    pub fn result(&self) -> CommitLabel {
        self.label.unwrap_or(self.prediction())
    }

    /// The paper's four outputs, by name.
    pub fn outputs(&self) -> [(&'static str, &'static str); 4] {
        let tests = match self.finding {
            None => "not generated",
            Some(GenerationVerdict::Defect) if self.label == Some(CommitLabel::Clean) => {
                "found an intended change"
            }
            Some(GenerationVerdict::Defect) => "found a defect",
            Some(GenerationVerdict::NoDefectFound) => "found no defect",
            Some(GenerationVerdict::Inconclusive) => "inconclusive",
        };
        let result = match (self.label, self.prediction()) {
            (Some(label), _) => label.into_str(),
            (None, CommitLabel::Defective) => "suspect",
            (None, CommitLabel::Clean) => "presumed clean",
        };
        let prediction = self.prediction().into_str();
        [
            ("result", result),
            ("prediction", prediction),
            ("advice", self.assessment.advice.phrase()),
            ("tests", tests),
        ]
    }

    /// The reasons, the files left out and the label.
    pub fn remarks(&self) -> Vec<String> {
        let label = self
            .label
            .map(|verdict| format!("labelled {}", verdict.into_str()));
        self.reasons
            .iter()
            .cloned()
            .chain(self.missing.iter().map(risk::missing_file))
            .chain(label)
            .collect()
    }
}

/// One commit for a revision, all for a range, and the latest few for neither. Newest first.
pub fn of_revisions(
    workspace: &Workspace,
    spec: Option<&str>,
    limit: Option<usize>,
    job: &Job,
) -> Result<Vec<Scored>> {
    let repository = &workspace.repository;
    let mut revisions = repository.revisions(spec.unwrap_or("HEAD"))?;
    if let (Some(_), None, [tip], []) = (spec, limit, &revisions.tips[..], &revisions.hidden[..]) {
        // For a merge, this leaves the commits that it brings in.
        revisions
            .hidden
            .extend(repository.objects.open()?.parents(*tip)?.first());
    }
    let commits = repository.list(
        &revisions,
        limit.or(spec.is_none().then_some(DEFAULT_COUNT)),
    )?;
    of_commits(workspace, &revisions, &commits, job)
}

/// A commit that HEAD reaches is scored in HEAD's stream, any other in that of a tip that reaches it.
pub fn of_commits(
    workspace: &Workspace,
    revisions: &Revisions,
    commits: &[CommitId],
    job: &Job,
) -> Result<Vec<Scored>> {
    Index::with(workspace, Locking::IfFree, job, |index| {
        let (mut found, mut wanted) = (FxHashMap::default(), commits.to_vec());
        for tip in workspace.repository.head.iter().chain(&revisions.tips) {
            if wanted.is_empty() {
                break;
            }
            let stream = index.stream_to(*tip)?;
            for &id in &wanted {
                found.extend(stream.find(id)?.map(|entry| (id, entry)));
            }
            wanted.retain(|id| !found.contains_key(id));
        }
        Ok(commits
            .iter()
            .filter_map(|id| Scored::of(found.get(id)?, index))
            .collect())
    })
}

/// As if it were committed now. `None` if there is no such change.
pub fn of_uncommitted(
    workspace: &Workspace,
    what: Uncommitted,
    job: &Job,
) -> Result<Option<Scored>> {
    let repository = &workspace.repository;
    let snapshot = workspace.snapshot(what, None)?;
    let diff = CommitDiff::of(
        &snapshot.objects.open()?,
        repository.pending_commit(snapshot.tree),
    )?;
    if diff.patch.is_none() {
        return Ok(None);
    }
    let subject = match what {
        Uncommitted::Staged => "Staged changes",
        Uncommitted::WorkTree => "Uncommitted changes",
    };
    Index::with(workspace, Locking::IfFree, job, |index| {
        let mut stream = repository
            .head
            .map_or_else(|| index.empty_stream(), |head| index.stream_to(head))?;
        Ok(Scored::of(stream.push(&diff)?, index).map(|scored| Scored {
            subject: subject.into(),
            ..scored
        }))
    })
}
