//! Scores the new commits of a push, within a time that does not hold the push up.

use std::sync::mpsc;
use std::time::Duration;

use super::tests::first_few;
use super::untested::{Untested, pushed_span, untested};
use crate::domain::{Advice, CommitId, CommitLabel, Error, Job, Result, RiskLevel, TestId};
use crate::git::{Repository, Revisions};
use crate::history::CommitDiff;
use crate::ops::ci::{self, Predicted};
use crate::ops::risk::{self, Scored};
use crate::process;
use crate::store::Record;
use crate::workspace::Workspace;
use crate::workspace::index::{Index, Locking};

const PROVISIONAL_TIME: Duration = Duration::from_millis(400);
const EXTRAS_TIME: Duration = Duration::from_millis(400);
const PROVISIONAL_COMMITS: usize = 20;
const GENERATED_PER_PUSH: usize = 5;

#[derive(Default)]
pub struct Review {
    /// How many commits, merges aside, the remote is about to get.
    pub pushed: usize,
    /// Newest first. When provisional, only the newest few.
    pub scored: Vec<Scored>,
    pub provisional: bool,
    /// The configured level, if a commit reaches it.
    pub stopped_by: Option<RiskLevel>,
    pub untested: Option<Untested>,
    pub first_tests: Vec<TestId>,
    pub build: Option<Predicted>,
    /// Tests are being generated for these, in the background.
    pub generating: Vec<CommitId>,
    /// Where the pushed change starts, and its newest commit.
    pub ends: Option<(Option<CommitId>, CommitId)>,
}

/// `refs` is what git writes to the hook's input.
pub fn review(workspace: &Workspace, remote: Option<&str>, refs: &str) -> Result<Review> {
    let (revisions, commits) = new_commits(&workspace.repository, remote, refs)?;
    if commits.is_empty() {
        return Ok(Review::default());
    }
    let span = pushed_span(workspace, revisions.tips[0], &commits)?;
    // The risk is worth saying even if the rest is slow or fails.
    let (copy, same_span, has_record) = (
        workspace.clone(),
        span.clone(),
        workspace.state_dir.join(Record::FILE).exists(),
    );
    let gaps = move |job: &Job| {
        if has_record {
            untested(&copy, same_span, job)
        } else {
            Ok(None)
        }
    };
    let (copy, same_span) = (workspace.clone(), span.clone());
    let names = move |job: &Job| {
        if copy.config.hook.tests.is_zero() {
            first_few(&copy, &same_span, job)
        } else {
            Ok(Vec::new())
        }
    };
    let (copy, tip, branch) = (workspace.clone(), revisions.tips[0], pushed_branch(refs));
    let build = move |job: &Job| ci::of_push(&copy, tip, None, branch.as_deref(), job);
    // It reads the scores, so it comes after them.
    let build = |review: &Review| {
        (has_record && !review.provisional).then(|| within(workspace.config.hook.wait, build))
    };
    let (review, untested, first_tests) = std::thread::scope(|scope| {
        let (gaps, names) = (
            scope.spawn(|| within(EXTRAS_TIME, gaps)),
            scope.spawn(|| within(EXTRAS_TIME, names)),
        );
        (
            score(workspace, revisions, commits),
            gaps.join().ok().flatten(),
            names.join().ok().flatten(),
        )
    });
    if first_tests.is_none() {
        // Reading the source once more, unhurried, fills the cache for the next push.
        process::detach(
            ourselves(workspace)?.args(["order", "tests", "HEAD^!"]),
            None,
        )?;
    }
    let (untested, first_tests) = (
        untested.and_then(|found| found.ok()?),
        first_tests.and_then(Result::ok).unwrap_or_default(),
    );
    let review = review?;
    let build = build(&review)
        .flatten()
        .and_then(|predicted| predicted.ok()?);
    let generating = start_generating(workspace, &review.scored)?;
    Ok(Review {
        untested,
        first_tests,
        build,
        generating,
        ends: span.tip.map(|tip| (span.base, tip)),
        ..review
    })
}

/// The first that gets commits, by its name on the remote.
fn pushed_branch(refs: &str) -> Option<String> {
    let updates = refs.lines().filter(|line| !line.starts_with("(delete)"));
    updates
        .filter_map(|line| {
            line.trim_end()
                .rsplit(' ')
                .nth(1)?
                .strip_prefix("refs/heads/")
        })
        .map(Into::into)
        .next()
}

/// Follows the advice, riskiest commit first, if the user has asked for that.
fn start_generating(workspace: &Workspace, scored: &[Scored]) -> Result<Vec<CommitId>> {
    let is_due = |commit: &&Scored| {
        commit.assessment.advice == Advice::GenerateTests && commit.finding.is_none()
    };
    let mut due: Vec<_> = scored
        .iter()
        .filter(|_| workspace.config.hook.generate)
        .filter(is_due)
        .collect();
    due.sort_by(|a, b| {
        b.assessment
            .probability
            .total_cmp(&a.assessment.probability)
    });
    let commits: Vec<_> = due
        .iter()
        .filter_map(|commit| commit.id)
        .take(GENERATED_PER_PUSH)
        .collect();
    if !commits.is_empty() {
        std::fs::create_dir_all(&workspace.state_dir)?;
        let log = std::fs::File::create(workspace.state_dir.join("hook.log"))?;
        let mut forewarn = ourselves(workspace)?;
        forewarn
            .envs(std::env::var_os(process::KEY_VARIABLE).map(|key| (process::KEY_VARIABLE, key)));
        process::detach(
            forewarn
                .args(["generate", "--for-hook"])
                .args(commits.iter().map(CommitId::to_string)),
            Some(&log),
        )?;
    }
    Ok(commits)
}

fn score(workspace: &Workspace, revisions: Revisions, commits: Vec<CommitId>) -> Result<Review> {
    let pushed = commits.len();
    let (copy, newest) = (
        workspace.clone(),
        commits[..pushed.min(PROVISIONAL_COMMITS)].to_vec(),
    );
    let exact = within(workspace.config.hook.wait, move |job| {
        let mut scored = risk::of_commits(&copy, &revisions, &commits, job)?;
        forgive_files_changed_elsewhere(&copy.repository, &mut scored)?;
        Ok(scored)
    });
    if let Some(scored) = exact.transpose()? {
        let reaches = |gate: &RiskLevel| {
            scored.iter().any(|commit| {
                commit.assessment.level >= *gate && commit.label != Some(CommitLabel::Clean)
            })
        };
        let stopped_by = workspace.config.hook.gate.level().filter(reaches);
        return Ok(Review {
            pushed,
            scored,
            stopped_by,
            ..Review::default()
        });
    }

    let copy = workspace.clone();
    let scored = within(PROVISIONAL_TIME, move |job| {
        provisional(&copy, &newest, job)
    });
    process::detach(ourselves(workspace)?.args(["index", "--for-hook"]), None)?;
    Ok(Review {
        pushed,
        scored: scored.transpose()?.unwrap_or_default(),
        provisional: true,
        ..Review::default()
    })
}

fn ourselves(workspace: &Workspace) -> Result<std::process::Command> {
    let mut forewarn = process::command(std::env::current_exe()?);
    forewarn
        .env("FOREWARN_STATE_DIR", &workspace.state_dir)
        .arg("-C")
        .arg(workspace.repository.root());
    Ok(forewarn)
}

/// `None` if time runs out. The work is then told to stop, and nobody waits for it.
fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> Option<Result<T>> {
    let (job, (sender, receiver)) = (Job::default(), mpsc::channel());
    let theirs = job.clone();
    std::thread::spawn(move || sender.send(work(&theirs)).is_ok());
    let outcome = receiver.recv_timeout(limit);
    job.cancel();
    match outcome {
        Err(mpsc::RecvTimeoutError::Timeout) => None,
        outcome => {
            Some(outcome.unwrap_or_else(|_| {
                Err(Error::environment("scoring stopped on an internal error"))
            }))
        }
    }
}

/// The commits, newest first, with the tips that reach them.
fn new_commits(
    repository: &Repository,
    remote: Option<&str>,
    refs: &str,
) -> Result<(Revisions, Vec<CommitId>)> {
    let (mut objects, mut revisions) = (repository.objects.open()?, Revisions::default());
    for line in refs.lines() {
        // The local ref comes first, as typed, and may hold spaces.
        let [theirs, _, ours, _] = line.trim_end().rsplitn(4, ' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        // Zeros, a tag of a blob and a commit that only the remote has all peel to nothing.
        let mut commit = |id: &str| {
            id.parse()
                .map_or(Ok(None), |id: CommitId| objects.peel(id.0))
        };
        revisions.tips.extend(commit(ours)?);
        revisions.hidden.extend(commit(theirs)?);
    }
    if revisions.tips.is_empty() {
        return Ok((revisions, Vec::new()));
    }
    let mut commits = repository.unpushed(&revisions, remote)?;
    // A new fork or mirror gets all of history, and only what no remote has is news.
    if let (Some(_), Some(&oldest)) = (remote, commits.last())
        && objects.parents(oldest)?.is_empty()
    {
        let unpublished = repository.unpushed(&revisions, None)?;
        if !unpublished.is_empty() {
            commits = unpublished;
        }
    }
    Ok((revisions, commits))
}

/// A companion file is not missing if another commit of the push has it.
fn forgive_files_changed_elsewhere(repository: &Repository, scored: &mut [Scored]) -> Result<()> {
    if scored.iter().all(|commit| commit.missing.is_empty()) {
        return Ok(());
    }
    let (objects, mut changed) = (repository.objects.open()?, Vec::new());
    for id in scored.iter().filter_map(|commit| commit.id).take(100) {
        let Some(&parent) = objects.parents(id)?.first() else {
            continue;
        };
        changed.extend(
            objects.changes_without_renames(objects.tree_of(parent)?, objects.tree_of(id)?)?,
        );
    }
    for commit in scored {
        commit
            .missing
            .retain(|companion| changed.iter().all(|change| change.path() != companion.path));
    }
    Ok(())
}

/// Scores commits as if they followed the latest checkpoint, or from the prior if there is none.
fn provisional(workspace: &Workspace, commits: &[CommitId], job: &Job) -> Result<Vec<Scored>> {
    let objects = workspace.repository.objects.open()?;
    Index::with(workspace, Locking::Never, job, |index| {
        let (mut stream, mut scored) = (index.latest_stream()?, Vec::new());
        for &id in commits.iter().rev() {
            let mut entry = match stream.find(id)? {
                Some(entry) => entry,
                None => stream
                    .push(&CommitDiff::of(&objects, objects.commit(id)?)?)?
                    .clone(),
            };
            entry.commit.forget_context();
            scored.extend(Scored::of(&entry, index));
        }
        scored.reverse();
        Ok(scored)
    })
}
