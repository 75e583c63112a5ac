//! Predicts the build of commits that are about to be pushed.

use rustc_hash::FxHashSet;

use super::builds::{combined_change, newest_on_record};
use crate::ci::{Forecast, PendingBuild, forecast};
use crate::domain::{Build, BuiltChange, CommitId, Error, Job, Result, time};
use crate::git::{Objects, Revisions};
use crate::workspace::index::{Index, Locking};
use crate::workspace::{ChangeRange, Workspace};

/// The newest runs are enough for a prediction, and reading no more keeps the hook quick.
const RUNS_READ: u32 = 6000;
/// How far back from the tip to look for a commit that was built.
const ANCESTORS_SEARCHED: usize = 500;

/// The forecast for the next build, and what it rests on.
pub struct BuildPrediction {
    pub forecast: Forecast,
    /// How many commits the build covers.
    pub commits: usize,
    /// How many builds the predictor learned from.
    pub builds: usize,
    /// The nearest ancestor whose build passed, from which a search for a culprit can start.
    pub last_passed: Option<CommitId>,
}

/// Predicts the build of a range, or else of the commits that have not been built yet. The branch
/// is the current one unless it is given. Gives `None` if no build is on record.
pub fn predict(
    workspace: &Workspace,
    range: Option<&str>,
    branch: Option<&str>,
    job: &Job,
) -> Result<Option<BuildPrediction>> {
    let repository = &workspace.repository;
    let revisions = repository.revisions(range.unwrap_or("HEAD"))?;
    let Some(&tip) = revisions.tips.first() else {
        return Err(Error::input("that range has no tip"));
    };
    let branch = match branch {
        Some(branch) => Some(branch.to_owned()),
        None => repository.branch()?,
    };
    if revisions.hidden.is_empty() {
        return predict_push(workspace, tip, None, branch.as_deref(), job);
    }
    let commits = repository.list_commits(&revisions, None)?;
    if commits.is_empty() {
        return Err(Error::input("that range has no commits to build"));
    }
    predict_push(workspace, tip, Some(commits), branch.as_deref(), job)
}

/// Predicts the build that pushing `tip` starts. With no `commits`, it covers those that have not
/// been built yet. With no `branch`, the main one is meant. Gives `None` if no build is on record.
pub fn predict_push(
    workspace: &Workspace,
    tip: CommitId,
    commits: Option<Vec<CommitId>>,
    branch: Option<&str>,
    job: &Job,
) -> Result<Option<BuildPrediction>> {
    let builds = newest_on_record(workspace, RUNS_READ, job)?;
    if builds.is_empty() {
        return Ok(None);
    }
    let objects = workspace.repository.objects.open()?;
    let commits = match commits {
        Some(commits) => commits,
        None => unbuilt_commits(workspace, &objects, tip, &builds)?,
    };
    let next_build = PendingBuild {
        change: Some(change_of_commits(workspace, tip, &commits, job)?),
        starts_at: time::now(),
        ..PendingBuild::like_earlier(&builds, branch)
    };
    let passed = builds.iter().filter(|build| !build.failed());
    Ok(Some(BuildPrediction {
        forecast: forecast(&builds, &next_build),
        commits: commits.len(),
        builds: builds.len(),
        last_passed: nearest_built_ancestor(&objects, tip, passed),
    }))
}

/// Lists the commits since the nearest one that was built, or else since the branch began. The tip
/// is always among them.
fn unbuilt_commits(
    workspace: &Workspace,
    objects: &Objects,
    tip: CommitId,
    builds: &[Build],
) -> Result<Vec<CommitId>> {
    let base = match nearest_built_ancestor(objects, tip, builds.iter()) {
        Some(built) => built,
        None => ChangeRange::branch_base(workspace, tip)?,
    };
    let hidden = if base == tip {
        first_parent(objects, tip)
    } else {
        Some(base)
    };
    let revisions = Revisions {
        tips: vec![tip],
        hidden: hidden.into_iter().collect(),
    };
    workspace.repository.list_commits(&revisions, None)
}

/// Follows first parents back from the tip, to a commit that one of these builds was for.
fn nearest_built_ancestor<'a>(
    objects: &Objects,
    tip: CommitId,
    builds: impl Iterator<Item = &'a Build>,
) -> Option<CommitId> {
    let built: FxHashSet<CommitId> = builds.filter_map(|build| build.commit).collect();
    if built.is_empty() {
        return None;
    }
    let mut ancestor = tip;
    for _ in 0..ANCESTORS_SEARCHED {
        ancestor = first_parent(objects, ancestor)?;
        if built.contains(&ancestor) {
            return Some(ancestor);
        }
    }
    None
}

fn first_parent(objects: &Objects, commit: CommitId) -> Option<CommitId> {
    objects.parents(commit).ok()?.first().copied()
}

fn change_of_commits(
    workspace: &Workspace,
    tip: CommitId,
    commits: &[CommitId],
    job: &Job,
) -> Result<BuiltChange> {
    Index::with(workspace, Locking::IfFree, job, |index| {
        let stream = index.stream_to(tip)?;
        let mut entries = Vec::with_capacity(commits.len());
        for commit in commits {
            if let Some(entry) = stream.find(*commit)? {
                entries.push(entry);
            }
        }
        Ok(combined_change(&entries))
    })
}
