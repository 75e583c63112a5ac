//! Estimates a calibration from a history of builds.

use std::collections::BTreeSet;

use super::limits::LONGEST_MINUTES;
use super::numbers::{Calibration, Durations, PredictionChances, Spread, USUAL_WORKING_HOURS};
use crate::domain::Build;
use crate::domain::time::DAY;
use crate::learn::metrics::mean;

/// A team's habits change, so only this many of its newest builds describe it.
const BUILDS_USED: usize = 1000;

/// A team is taken to have enough servers for this percentage of its builds.
const SERVERS_PERCENTILE: usize = 95;

const OUR_PREDICTOR: &str = "forewarn";

impl Calibration {
    /// `builds` are in the order in which they started, and must not be empty.
    pub fn estimate(builds: &[Build], our_predictor: PredictionChances) -> Self {
        let builds = &builds[builds.len().saturating_sub(BUILDS_USED)..];
        let working_minutes = USUAL_WORKING_HOURS * 60.0 * days_with_builds(builds) as f64;
        Self {
            commit_interval_minutes: working_minutes / builds.len() as f64,
            working_hours: USUAL_WORKING_HOURS,
            p_pull_request: share_of(builds, |build| build.is_pull_request),
            p_main_branch: share_of(builds, |build| build.is_main == Some(true)),
            p_pass_after_pass: chance_of_repeating(builds, |build| !build.failed()),
            p_fail_after_fail: chance_of_repeating(builds, Build::failed),
            p_skip_pull_request: 0.0,
            p_skip_push: 0.0,
            servers: servers_in_use(builds),
            build_minutes: durations(builds),
            predictors: [(OUR_PREDICTOR.into(), our_predictor)].into(),
        }
    }
}

fn days_with_builds(builds: &[Build]) -> usize {
    let days: BTreeSet<i64> = builds
        .iter()
        .map(|build| build.started_at.div_euclid(DAY))
        .collect();
    days.len()
}

fn share_of(builds: &[Build], holds: fn(&Build) -> bool) -> f64 {
    builds.iter().filter(|build| holds(build)).count() as f64 / builds.len() as f64
}

/// The chance that something holds for a build, given that it held for the one before.
fn chance_of_repeating(builds: &[Build], holds: fn(&Build) -> bool) -> f64 {
    let repeats = builds
        .array_windows()
        .filter(|[earlier, _]| holds(earlier))
        .map(|[_, later]| f64::from(holds(later)));
    mean(repeats).unwrap_or(0.0)
}

/// Judges by how many servers each build found busy when it started, its own included.
fn servers_in_use(builds: &[Build]) -> u16 {
    let mut busy_counts = Vec::with_capacity(builds.len());
    for (index, build) in builds.iter().enumerate() {
        let still_running = builds[..index]
            .iter()
            .filter(|earlier| earlier.finished_at() > build.started_at as f64);
        busy_counts.push(1 + still_running.count());
    }
    busy_counts.sort_unstable();
    busy_counts[busy_counts.len() * SERVERS_PERCENTILE / 100] as u16
}

/// A kind of build that the history lacks is taken to last as long as the others.
fn durations(builds: &[Build]) -> Durations {
    let of_all = minutes_of(builds, |_| true).expect("there are builds");
    let of_kind = |is_of_kind| minutes_of(builds, is_of_kind).unwrap_or(of_all);
    Durations {
        pull_request_passed: of_kind(|build| build.is_pull_request && !build.failed()),
        pull_request_failed: of_kind(|build| build.is_pull_request && build.failed()),
        push_passed: of_kind(|build| !build.is_pull_request && !build.failed()),
        push_failed: of_kind(|build| !build.is_pull_request && build.failed()),
    }
}

fn minutes_of(builds: &[Build], is_counted: fn(&Build) -> bool) -> Option<Spread> {
    let lengths = builds
        .iter()
        .filter(|build| is_counted(build))
        .map(|build| (build.seconds / 60.0).min(LONGEST_MINUTES));
    let mean_length = mean(lengths.clone())?;
    let variance = mean(lengths.map(|length| (length - mean_length).powi(2)))?;
    Some(Spread {
        mean: mean_length,
        sd: variance.sqrt(),
    })
}
