//! Keeps the DQN selector trained, and its policy where the hook can read it.

use super::{Workspace, risk_settings};
use crate::domain::{Job, Result, time};
use crate::risk::dqn::{Learner, Policy, Step};
use crate::risk::{SelectorKind, WINDOW};
use crate::store::{derived, digest};
use crate::workspace::index::{Index, Locking};

const LEARNER_FILE: &str = "cache.dqn";
const POLICY_FILE: &str = "cache.policy";
/// Raise it when the states or the rewards change.
const VERSION: u32 = 1;

/// Until there is one, the default selector's advice stands.
pub fn policy(workspace: &Workspace) -> Option<Policy> {
    let settings = Some(risk_settings(&workspace.config))
        .filter(|settings| settings.strategy == SelectorKind::Dqn)?;
    derived::load(
        &workspace.state_dir.join(POLICY_FILE),
        digest(&(VERSION, settings)),
    )
}

/// Starts the worker only if there is something new to learn. Says whether the policy changed.
pub fn train(workspace: &Workspace, job: &Job) -> Result<bool> {
    let settings = risk_settings(&workspace.config);
    let Some(head) = workspace
        .repository
        .head
        .filter(|_| settings.strategy == SelectorKind::Dqn)
    else {
        return Ok(false);
    };
    let mut backend = workspace.backend(job);
    backend.require()?;
    let commits = Index::with(workspace, Locking::IfFree, job, |index| {
        let stream = index.stream_to(head)?;
        let first = stream.len().saturating_sub(WINDOW as u32);
        let entries = stream.entries(first..stream.len())?;
        let mut examples: Vec<_> = entries.iter().map(|entry| entry.example()).collect();
        let indicted = entries
            .iter()
            .flat_map(|fix| &fix.commit.indicts)
            .filter_map(|at| at.checked_sub(first));
        indicted.for_each(|at| examples[at as usize].indicted = true);
        let scored = entries
            .iter()
            .zip(examples)
            .filter_map(|(entry, mut example)| {
                let commit = &entry.commit;
                index
                    .labels
                    .inform(&mut example, i64::MAX, commit.id, commit.patch);
                // A rebased commit teaches nothing new.
                let key = commit
                    .patch
                    .map_or_else(|| digest(&commit.id), |patch| patch.0);
                Some((
                    digest(&(key, commit.authored_at)),
                    example,
                    entry.assessment?.probability,
                ))
            });
        Ok(scored.collect::<Vec<_>>())
    })?;
    let past: Vec<_> = commits
        .iter()
        .map(|(key, example, risk)| Step {
            key: *key,
            example,
            risk: *risk,
        })
        .collect();

    let (file, version) = (
        workspace.state_dir.join(LEARNER_FILE),
        digest(&(VERSION, settings.model, settings.waiting_days)),
    );
    let mut learner: Learner = derived::load(&file, version).unwrap_or_default();
    let learned = learner.catch_up(&past, time::now(), &settings, &mut backend)?;
    learned
        .iter()
        .for_each(|_| derived::save(&file, version, &learner));
    let new = learned.or_else(|| {
        policy(workspace)
            .is_none()
            .then(|| learner.policy(&past, &settings))?
    });
    new.iter().for_each(|new| {
        derived::save(
            &workspace.state_dir.join(POLICY_FILE),
            digest(&(VERSION, settings)),
            new,
        )
    });
    Ok(new.is_some())
}
