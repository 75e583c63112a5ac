//! Scores the commits of a push within the hook's time: exactly if it can, or else provisionally.

use std::time::Duration;

use super::background::{self, TimeLimited};
use super::pushed_commits::PushedCommits;
use crate::domain::{CommitId, Job, Result};
use crate::git::Repository;
use crate::history::CommitDiff;
use crate::ops::risk::{self, ScoredCommit};
use crate::workspace::Workspace;
use crate::workspace::index::{Index, Locking};

const PROVISIONAL_TIME: Duration = Duration::from_millis(400);
/// Only this many of the newest commits get provisional scores.
const PROVISIONAL_COMMITS: usize = 20;
/// Only this many of the newest commits are searched for a file that another one left out.
const COMMITS_SEARCHED_FOR_COMPANIONS: usize = 100;

/// The scores of a push, newest commit first.
pub struct PushScores {
    pub scored: Vec<ScoredCommit>,
    /// The index had not caught up in time, so the scores rest on less history than there is.
    pub is_provisional: bool,
}

pub fn score(workspace: &Workspace, push: &PushedCommits) -> Result<PushScores> {
    let revisions = push.revisions.clone();
    let commits = push.commits.clone();
    let exact = TimeLimited::start(
        workspace,
        workspace.config.hook.wait,
        move |workspace, job| {
            let mut scored = risk::of_commits(workspace, &revisions, &commits, job)?;
            // At worst a warning of a missing file is left standing, which must not cost the scores.
            let _ = forgive_files_changed_elsewhere(&workspace.repository, &mut scored);
            Ok(scored)
        },
    );
    if let Some(scored) = exact.wait() {
        return Ok(PushScores {
            scored: scored?,
            is_provisional: false,
        });
    }

    let newest: Vec<_> = push
        .commits
        .iter()
        .copied()
        .take(PROVISIONAL_COMMITS)
        .collect();
    let provisional = TimeLimited::start(workspace, PROVISIONAL_TIME, move |workspace, job| {
        score_from_latest_checkpoint(workspace, &newest, job)
    });
    let scored = provisional.wait().unwrap_or(Ok(Vec::new()));
    background::index(workspace)?;
    Ok(PushScores {
        scored: scored?,
        is_provisional: true,
    })
}

/// A file that usually changes along with a commit's is not missing if another pushed commit has
/// it.
fn forgive_files_changed_elsewhere(
    repository: &Repository,
    scored: &mut [ScoredCommit],
) -> Result<()> {
    if scored.iter().all(|commit| commit.missing_files.is_empty()) {
        return Ok(());
    }
    let objects = repository.objects.open()?;
    let mut changes = Vec::new();
    for id in scored
        .iter()
        .filter_map(|commit| commit.id)
        .take(COMMITS_SEARCHED_FOR_COMPANIONS)
    {
        if let Some(&parent) = objects.parents(id)?.first() {
            changes.extend(
                objects.changes_without_renames(objects.tree_of(parent)?, objects.tree_of(id)?)?,
            );
        }
    }
    for commit in scored {
        commit
            .missing_files
            .retain(|companion| changes.iter().all(|change| change.path() != companion.path));
    }
    Ok(())
}

/// Scores commits as if they followed the latest checkpoint, or from the prior if there is none.
/// The commits and their scores come newest first.
fn score_from_latest_checkpoint(
    workspace: &Workspace,
    commits: &[CommitId],
    job: &Job,
) -> Result<Vec<ScoredCommit>> {
    let objects = workspace.repository.objects.open()?;
    Index::with(workspace, Locking::Never, job, |index| {
        let mut stream = index.latest_stream()?;
        let mut scored = Vec::new();
        for &id in commits.iter().rev() {
            let mut entry = match stream.find(id)? {
                Some(entry) => entry,
                None => stream
                    .push(&CommitDiff::of(&objects, objects.commit(id)?)?)?
                    .clone(),
            };
            entry.commit.drop_order_dependent_facts();
            scored.extend(ScoredCommit::of(&entry, index));
        }
        scored.reverse();
        Ok(scored)
    })
}
