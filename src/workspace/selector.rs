//! Keeps the DQN selector trained on HEAD's history, and stores its policy for the index to read.

use super::index::{Index, IndexEntry, Locking, dqn_files};
use super::open::{Workspace, risk_settings};
use crate::domain::{CommitId, Job, Result, time};
use crate::history::MinedCommit;
use crate::risk::dqn::ScoredExample;
use crate::risk::{Example, TRAINING_WINDOW};
use crate::store::digest;

/// Trains the DQN, if that is the selector, and returns whether its policy changed. The worker is
/// started only if there is something new to learn.
pub fn train(workspace: &Workspace, job: &Job) -> Result<bool> {
    let settings = risk_settings(&workspace.config);
    let Some(head) = workspace.repository.head else {
        return Ok(false);
    };
    if !settings.uses_dqn() {
        return Ok(false);
    }
    let mut backend = workspace.backend(job);
    backend.require_worker()?;
    let commits = Index::with(workspace, Locking::IfFree, job, |index| {
        latest_commits(index, head)
    })?;
    let examples: Vec<_> = commits.iter().filter_map(scored_example).collect();

    let state_dir = &workspace.state_dir;
    let mut learner = dqn_files::load_learner(state_dir, &settings);
    let mut train_agent = |agent, batches| backend.train_dqn(agent, batches);
    let mut new_policy = learner.catch_up(&examples, time::now(), &settings, &mut train_agent)?;
    if new_policy.is_some() {
        dqn_files::save_learner(state_dir, &settings, &learner);
    } else if dqn_files::load_policy(state_dir, &settings).is_none() {
        // A new test share needs a new policy, but no new training.
        new_policy = learner.policy(&examples, &settings);
    }
    if let Some(policy) = &new_policy {
        dqn_files::save_policy(state_dir, &settings, policy);
    }
    Ok(new_policy.is_some())
}

/// An indexed commit, with an example that holds all that is known of it today.
struct TrainingCommit {
    entry: IndexEntry,
    example: Example,
}

fn latest_commits(index: &Index, head: CommitId) -> Result<Vec<TrainingCommit>> {
    let stream = index.stream_to(head)?;
    let first = stream.len().saturating_sub(TRAINING_WINDOW as u32);
    let mut commits: Vec<TrainingCommit> = Vec::new();
    for entry in stream.entries(first..stream.len())? {
        let commit = &entry.commit;
        for position in &commit.indicted_positions {
            if let Some(offset) = position.checked_sub(first) {
                commits[offset as usize].example.indict(commit);
            }
        }
        let mut example = entry.example();
        index
            .feedback()
            .apply_to(&mut example, i64::MAX, commit.id, commit.patch);
        commits.push(TrainingCommit { entry, example });
    }
    Ok(commits)
}

/// Returns `None` for a merge.
fn scored_example(commit: &TrainingCommit) -> Option<ScoredExample<'_>> {
    Some(ScoredExample {
        key: rebase_proof_key(&commit.entry.commit),
        example: &commit.example,
        risk: commit.entry.assessment?.probability,
    })
}

/// A rebased commit keeps this key, and so teaches nothing new.
fn rebase_proof_key(commit: &MinedCommit) -> u64 {
    let change = match commit.patch {
        Some(patch) => patch.0,
        None => digest(&commit.id),
    };
    digest(&(change, commit.authored_at))
}
