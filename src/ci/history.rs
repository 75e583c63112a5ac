//! A running summary of the builds that have finished: overall, by kind of build, and by branch.

use rustc_hash::FxHashMap;

use super::pending_build::PendingBuild;
use crate::domain::Build;

/// The share of builds that are taken to fail before any has been seen.
pub(super) const TYPICAL_FAILURE_RATE: f32 = 0.15;

/// The weight of the newest build in each of the three moving failure rates.
const SHORT_TERM_WEIGHT: f32 = 0.25;
const MEDIUM_TERM_WEIGHT: f32 = 0.05;
const LONG_TERM_WEIGHT: f32 = 0.005;

/// The typical failure rate counts for as much as this many builds.
const PRIOR_BUILDS: u32 = 3;

const SECONDS_PER_HOUR: f64 = 3600.0;

/// The results of one series of builds, such as those of a branch.
#[derive(Clone, Copy)]
pub(super) struct SeriesResults {
    pub builds: u32,
    /// Moving averages of how often the builds fail, which forget at three speeds.
    pub short_term_rate: f32,
    pub medium_term_rate: f32,
    pub long_term_rate: f32,
    /// A bit for each of the latest builds, set for a failure. The lowest bit is the newest.
    failure_bits: u32,
    last_finished_at: f64,
}

impl Default for SeriesResults {
    fn default() -> Self {
        Self {
            builds: 0,
            short_term_rate: TYPICAL_FAILURE_RATE,
            medium_term_rate: TYPICAL_FAILURE_RATE,
            long_term_rate: TYPICAL_FAILURE_RATE,
            failure_bits: 0,
            last_finished_at: 0.0,
        }
    }
}

impl SeriesResults {
    pub fn last_failed(&self) -> bool {
        self.failure_bits & 1 == 1
    }

    /// How many builds in a row have failed, up to the newest.
    pub fn failures_in_a_row(&self) -> u32 {
        self.failure_bits.trailing_ones()
    }

    /// How many of the newest `count` builds failed. The count must be from 1 to 32.
    pub fn failures_among_last(&self, count: u32) -> u32 {
        (self.failure_bits << (u32::BITS - count)).count_ones()
    }

    /// This is one just after a failure, fades over days, and is zero after a pass.
    pub fn failure_freshness(&self, now: i64) -> f32 {
        if !self.last_failed() {
            return 0.0;
        }
        let hours = (now as f64 - self.last_finished_at).max(0.0) / SECONDS_PER_HOUR;
        1.0 / (1.0 + hours.ln_1p() as f32)
    }

    fn add(&mut self, build: &Build) {
        self.builds += 1;
        self.failure_bits = self.failure_bits << 1 | u32::from(build.failed());
        self.last_finished_at = build.finished_at();

        // Each rate is a plain mean at first, so that the starting rate is soon forgotten.
        let weight_in_mean = 1.0 / (self.builds + PRIOR_BUILDS) as f32;
        let failed = f32::from(build.failed());
        for (rate, weight) in [
            (&mut self.short_term_rate, SHORT_TERM_WEIGHT),
            (&mut self.medium_term_rate, MEDIUM_TERM_WEIGHT),
            (&mut self.long_term_rate, LONG_TERM_WEIGHT),
        ] {
            *rate += weight.max(weight_in_mean) * (failed - *rate);
        }
    }
}

/// The results of all builds that have finished.
#[derive(Default)]
pub(super) struct FinishedBuilds<'a> {
    pub all: SeriesResults,
    pub main_pushes: SeriesResults,
    other_pushes: SeriesResults,
    pull_requests: SeriesResults,
    branches: FxHashMap<&'a str, SeriesResults>,
}

impl<'a> FinishedBuilds<'a> {
    pub fn add(&mut self, build: &'a Build) {
        self.all.add(build);
        self.branches.entry(&build.branch).or_default().add(build);
        if build.is_pull_request {
            self.pull_requests.add(build);
        } else if build.is_main == Some(true) {
            self.main_pushes.add(build);
        } else {
            self.other_pushes.add(build);
        }
    }

    pub fn of_same_branch(&self, build: &PendingBuild) -> SeriesResults {
        self.branches.get(build.branch).copied().unwrap_or_default()
    }

    /// The results of pull requests, of pushes to the main branch, or of pushes to other branches,
    /// whichever this build is.
    pub fn of_same_kind(&self, build: &PendingBuild) -> SeriesResults {
        if build.is_pull_request {
            self.pull_requests
        } else if build.is_main {
            self.main_pushes
        } else {
            self.other_pushes
        }
    }
}
