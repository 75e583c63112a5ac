//! Predictions for the next build, and simulations of batching.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::ci::calibration::Calibration;
use crate::ci::comparison::{self, Comparison, Experiment};
use crate::ci::{self, Forecast, Push, backtest};
use crate::domain::{Build, BuiltChange, CommitId, Error, Job, Result, time};
use crate::git::Revisions;
use crate::reports;
use crate::store::Record;
use crate::triage::search::{Strategy, search};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::index::{Entry, Index, Locking, Stream};

/// The newest runs are enough for a prediction, and keep the hook quick.
const RUNS_READ: u32 = 6000;
/// A build is taken to cover the commits since the one built before, if that is no further back than this.
const LONGEST_GAP: u32 = 20;
/// How far back from the tip to look for a commit that was built.
const ANCESTORS_SEARCHED: usize = 500;

pub struct Predicted {
    pub forecast: Forecast,
    pub commits: usize,
    pub builds: usize,
    /// The nearest ancestor whose build passed, from which a culprit search can start.
    pub last_passed: Option<CommitId>,
}

pub fn of_file(path: &Path) -> Result<Vec<Build>> {
    Ok(ci::of_pushes(reports::builds::read_alone(path)?.builds))
}

/// One for each push, oldest first. Those of commits in HEAD's history know their change and its risk.
pub fn on_record(workspace: &Workspace, job: &Job) -> Result<Vec<Build>> {
    recorded(workspace, u32::MAX, job)
}

fn recorded(workspace: &Workspace, limit: u32, job: &Job) -> Result<Vec<Build>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Vec::new());
    };
    let builds = ci::of_pushes(record.builds(limit)?);
    let Some(head) = workspace
        .repository
        .head
        .filter(|_| builds.iter().any(|build| build.commit.is_some()))
    else {
        return Ok(builds);
    };
    Index::with(workspace, Locking::IfFree, job, |index| {
        joined(&builds, &index.stream_to(head)?)
    })
}

fn joined(builds: &[Build], stream: &Stream) -> Result<Vec<Build>> {
    let (mut builds, mut built) = (builds.to_vec(), BTreeSet::new());
    for build in &mut builds {
        let Some(position) = build
            .commit
            .map(|commit| stream.position(commit))
            .transpose()?
            .flatten()
        else {
            continue;
        };
        let before = built
            .range(position.saturating_sub(LONGEST_GAP)..position)
            .next_back();
        build.change = Some(change_of(&stream.entries(
            before.map_or(position, |before: &u32| before + 1)..position + 1,
        )?));
        built.insert(position);
    }
    Ok(builds)
}

fn change_of(entries: &[Entry]) -> BuiltChange {
    let (mut change, mut all_clean) = (BuiltChange::default(), 1.0);
    for (features, assessment) in entries
        .iter()
        .filter_map(|entry| Some((entry.commit.features, entry.assessment?)))
    {
        let code = features.code_added + features.code_deleted;
        (change.commits, change.files) = (change.commits + 1.0, change.files + features.nf);
        change.code_lines += code;
        change.other_lines += (features.la + features.ld - code).max(0.0);
        all_clean *= 1.0 - assessment.probability;
    }
    BuiltChange {
        risk: Some(1.0 - all_clean),
        ..change
    }
}

/// With no range, for what has not been built yet. `None` if no build is on record.
pub fn predict(
    workspace: &Workspace,
    range: Option<&str>,
    branch: Option<&str>,
    job: &Job,
) -> Result<Option<Predicted>> {
    let revisions = workspace.repository.revisions(range.unwrap_or("HEAD"))?;
    let &tip = revisions
        .tips
        .first()
        .ok_or_else(|| Error::input("that range has no tip"))?;
    let branch = branch.map_or_else(
        || workspace.repository.branch(),
        |branch| Ok(Some(branch.into())),
    )?;
    let commits = (!revisions.hidden.is_empty())
        .then(|| workspace.repository.list(&revisions, None))
        .transpose()?;
    if commits.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::input("that range has no commits to build"));
    }
    of_push(workspace, tip, commits, branch.as_deref(), job)
}

/// With no `branch`, it is taken to be the main one.
pub(super) fn of_push(
    workspace: &Workspace,
    tip: CommitId,
    commits: Option<Vec<CommitId>>,
    branch: Option<&str>,
    job: &Job,
) -> Result<Option<Predicted>> {
    let builds = recorded(workspace, RUNS_READ, job)?;
    if builds.is_empty() {
        return Ok(None);
    }
    let objects = workspace.repository.objects.open()?;
    let parent = |commit: &CommitId| objects.parents(*commit).ok()?.first().copied();
    let nearest = |is_wanted: fn(&&Build) -> bool| {
        let built: FxHashSet<_> = builds
            .iter()
            .filter(is_wanted)
            .filter_map(|build| build.commit)
            .collect();
        let searched = if built.is_empty() {
            0
        } else {
            ANCESTORS_SEARCHED
        };
        std::iter::successors(parent(&tip), parent)
            .take(searched)
            .find(|ancestor| built.contains(ancestor))
    };
    let unbuilt = || {
        let base =
            nearest(|_| true).map_or_else(|| ChangeRange::branch_base(workspace, tip), Ok)?;
        let hidden = Vec::from_iter(if base == tip {
            parent(&tip)
        } else {
            Some(base)
        });
        workspace.repository.list(
            &Revisions {
                tips: vec![tip],
                hidden,
            },
            None,
        )
    };
    let commits = commits.map_or_else(unbuilt, Ok)?;
    let entries = Index::with(workspace, Locking::IfFree, job, |index| {
        let stream = index.stream_to(tip)?;
        commits
            .iter()
            .filter_map(|commit| stream.find(*commit).transpose())
            .collect::<Result<Vec<_>>>()
    })?;

    // It will be built as its branch was last time. A new one is built as most others are.
    let is_main_push = |build: &&Build| build.is_main == Some(true) && !build.is_pull_request;
    let own = builds.iter().rfind(|build| Some(&*build.branch) == branch);
    let is_like_main = branch.is_none_or(|branch| ["main", "master", "trunk"].contains(&branch));
    let like = own.or_else(|| {
        builds
            .iter()
            .rfind(|build| is_main_push(build) == is_like_main)
    });
    let mut push = Push::from(like.unwrap_or(&builds[builds.len() - 1]));
    if own.is_none() && !is_like_main && builds.iter().any(|build| !build.branch.is_empty()) {
        push.branch = branch.unwrap_or_default();
    }
    let forecast = ci::forecast(
        &builds,
        &Push {
            time: time::now(),
            change: Some(change_of(&entries)),
            ..push
        },
    );
    Ok(Some(Predicted {
        forecast,
        commits: commits.len(),
        builds: builds.len(),
        last_passed: nearest(|build| !build.failed()),
    }))
}

pub fn calibrate(builds: &[Build], job: &Job) -> Result<Calibration> {
    Ok(backtest::run(builds, job)?.calibration(builds))
}

pub fn simulate(team: &Calibration, experiment: Experiment, job: &Job) -> Result<Comparison> {
    job.report("Simulating", 0, 0);
    comparison::compare(team, experiment, bisections, job)
}

/// What `culprit` would build. As in the paper, each defective commit fails a test of its own.
fn bisections(defective: &[bool]) -> Vec<usize> {
    let culprits: Vec<_> = (1..=defective.len())
        .filter(|length| defective[length - 1])
        .collect();
    let mut built = Vec::new();
    let mut probe = |length| {
        built.push(length);
        Ok(culprits
            .iter()
            .map(|culprit| Some(length >= *culprit))
            .collect())
    };
    let suspicion = vec![vec![1.0; defective.len() + 1]; culprits.len()];
    search(Strategy::Auto, &suspicion, BTreeMap::new(), &mut probe)
        .expect("this probe cannot fail");
    built
}
