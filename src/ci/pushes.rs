//! Turns the runs that a CI service lists into one build for each push.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::{Build, BuildOutcome, CommitId};

/// A run of the same commit that starts later than this after the first is a rerun.
const SAME_PUSH_SECONDS: i64 = 3600;

/// What the runs that one push started have in common.
#[derive(PartialEq, Eq, Hash)]
struct PushKey {
    commit: CommitId,
    branch: String,
    is_pull_request: bool,
}

/// A push whose first run has been seen.
struct KnownPush {
    /// The index of its build in the result.
    build_index: usize,
    /// The workflows that have been seen for it, apart from the first.
    other_workflows: FxHashSet<String>,
}

/// Gives one build for each push, in the order in which they started.
///
/// A push's workflows count as one build, which fails if any of them does. Among reruns the first
/// verdict counts, since that is what the push met. Cancelled and errored runs have no verdict, and
/// are left out.
pub fn one_build_per_push(mut runs: Vec<Build>) -> Vec<Build> {
    runs.retain(|run| matches!(run.outcome, BuildOutcome::Passed | BuildOutcome::Failed));
    runs.sort_by_key(|run| (run.started_at, run.attempt));
    // The attempts at one run share its id, and the first of them is kept.
    let mut seen_ids = FxHashSet::default();
    runs.retain(|run| seen_ids.insert((run.source.clone(), run.id.clone())));

    let mut builds = merge_workflows(runs);
    guess_main_branch(&mut builds);
    builds
}

fn merge_workflows(runs: Vec<Build>) -> Vec<Build> {
    let mut builds: Vec<Build> = Vec::new();
    let mut pushes: FxHashMap<PushKey, KnownPush> = FxHashMap::default();
    for run in runs {
        let Some(commit) = run.commit else {
            builds.push(run);
            continue;
        };
        let key = PushKey {
            commit,
            branch: run.branch.clone(),
            is_pull_request: run.is_pull_request,
        };
        match pushes.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert(KnownPush {
                    build_index: builds.len(),
                    other_workflows: FxHashSet::default(),
                });
                builds.push(run);
            }
            Entry::Occupied(entry) => {
                let push = entry.into_mut();
                let build = &mut builds[push.build_index];
                let is_new_workflow = run.workflow != build.workflow
                    && push.other_workflows.insert(run.workflow.clone());
                if is_new_workflow && run.started_at - build.started_at <= SAME_PUSH_SECONDS {
                    add_workflow(build, &run);
                }
            }
        }
    }
    builds
}

fn add_workflow(build: &mut Build, run: &Build) {
    let seconds_until_run_ends = run.finished_at() - build.started_at as f64;
    build.seconds = build.seconds.max(seconds_until_run_ends);
    if run.failed() {
        build.outcome = BuildOutcome::Failed;
    }
}

/// Where the source does not say, the main branch is the one that has been built most so far, and
/// pull requests are taken to aim at it.
fn guess_main_branch(builds: &mut [Build]) {
    let mut pushes_by_branch: FxHashMap<String, usize> = FxHashMap::default();
    let mut most_pushes = 0;
    for build in builds {
        let pushes = pushes_by_branch.entry(build.branch.clone()).or_default();
        if !build.is_pull_request {
            *pushes += 1;
        }
        most_pushes = most_pushes.max(*pushes);
        if build.is_main.is_none() {
            build.is_main = Some(build.is_pull_request || *pushes == most_pushes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::BuildOutcome::{Cancelled, Failed, Passed};

    /// Describes a run of one and the same commit, which takes a minute.
    fn run(id: &str, workflow: &str, started_at: i64, outcome: BuildOutcome) -> Build {
        Build {
            source: "github".into(),
            id: id.into(),
            attempt: 1,
            workflow: workflow.into(),
            commit: "a".repeat(40).parse().ok(),
            branch: "main".into(),
            is_main: None,
            is_pull_request: false,
            started_at,
            seconds: 60.0,
            outcome,
            change: None,
        }
    }

    #[test]
    fn a_second_run_of_a_push_counts_only_as_another_workflow() {
        let cases = [
            ("another workflow", run("2", "lint", 30, Failed), Failed),
            ("another attempt", run("1", "test", 30, Failed), Passed),
            ("a rerun", run("2", "test", 30, Failed), Passed),
            ("a late workflow", run("2", "lint", 4000, Failed), Passed),
            ("a cancelled run", run("2", "lint", 30, Cancelled), Passed),
        ];
        for (name, second, expected) in cases {
            let builds = one_build_per_push(vec![run("1", "test", 0, Passed), second]);
            let outcomes: Vec<_> = builds.iter().map(|build| build.outcome).collect();
            assert_eq!(outcomes, [expected], "{name}");
        }
    }
}
