//! From runs as a service lists them to one verdict for each push.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::{Build, BuildOutcome};

/// A run of the same commit that starts later than this is a rerun.
const SAME_PUSH_SECONDS: i64 = 3600;

/// In the order of their starts. A push's workflows count as one build, which fails if any does. Of reruns, the first
/// verdict counts, since that is what the push met. Cancelled and errored runs have none.
pub fn of_pushes(mut runs: Vec<Build>) -> Vec<Build> {
    runs.retain(|run| matches!(run.outcome, BuildOutcome::Passed | BuildOutcome::Failed));
    runs.sort_by_key(|run| (run.started_at, run.attempt));
    let (mut seen, mut places, mut builds) = (
        FxHashSet::default(),
        FxHashMap::default(),
        Vec::<Build>::new(),
    );
    for run in runs
        .into_iter()
        .filter(|run| seen.insert((run.source.clone(), run.id.clone())))
    {
        let push = run
            .commit
            .map(|commit| (commit, run.branch.clone(), run.is_pull_request));
        match push.map(|push| {
            places
                .entry(push)
                .or_insert((builds.len(), FxHashSet::default()))
        }) {
            Some((place, workflows)) if *place < builds.len() => {
                let build = &mut builds[*place];
                let is_other =
                    run.workflow != build.workflow && workflows.insert(run.workflow.clone());
                if is_other && run.started_at - build.started_at <= SAME_PUSH_SECONDS {
                    build.seconds = build
                        .seconds
                        .max(run.finished_at() - build.started_at as f64);
                    build.outcome = if run.failed() {
                        BuildOutcome::Failed
                    } else {
                        build.outcome
                    };
                }
            }
            _ => builds.push(run),
        }
    }

    // Where the source does not say, the main branch is the one built most so far, and pull requests aim at it.
    let (mut counts, mut most) = (FxHashMap::<String, usize>::default(), 0);
    for build in &mut builds {
        let count = counts.entry(build.branch.clone()).or_default();
        *count += usize::from(!build.is_pull_request);
        most = most.max(*count);
        build
            .is_main
            .get_or_insert(build.is_pull_request || *count == most);
    }
    builds
}
