//! The types of a calibration. The names that serde reads here are the format of calibration files.

use std::collections::BTreeMap;

use serde::Deserialize;

pub(super) const USUAL_WORKING_HOURS: f64 = 8.0;

/// Describes a team's commits and builds. A field whose name starts with `p_` is a probability.
#[derive(Debug, Clone, Deserialize)]
pub struct Calibration {
    /// The mean time between two commits, during working hours.
    pub commit_interval_minutes: f64,
    /// The length of a working day.
    #[serde(default = "usual_working_hours")]
    pub working_hours: f64,
    pub p_pull_request: f64,
    pub p_main_branch: f64,
    pub p_pass_after_pass: f64,
    pub p_fail_after_fail: f64,
    /// The chance that a commit in a pull request asks for no build of its own.
    pub p_skip_pull_request: f64,
    /// The chance that a pushed commit asks for no build of its own.
    pub p_skip_push: f64,
    /// How many builds can run at once.
    pub servers: u16,
    pub build_minutes: Durations,
    /// The predictors to simulate, by name.
    #[serde(default)]
    pub predictors: BTreeMap<String, PredictionChances>,
}

/// How long each kind of build takes.
#[derive(Debug, Clone, Deserialize)]
pub struct Durations {
    pub pull_request_passed: Spread,
    pub pull_request_failed: Spread,
    pub push_passed: Spread,
    pub push_failed: Spread,
}

/// A normal distribution.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Spread {
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
}

/// Describes a predictor by how likely it is to repeat its last prediction.
///
/// A predictor *flags* a commit that it expects to fail, and *skips* one that it expects to pass.
/// Files use the paper's names, in which `x_yz` is the chance of predicting x when the result is y
/// and the prediction before was z.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(expecting = "struct Predictions")]
pub struct PredictionChances {
    #[serde(rename = "f_ff")]
    pub failure_flagged_after_flag: f64,
    #[serde(rename = "p_fp")]
    pub failure_skipped_after_skip: f64,
    #[serde(rename = "f_pf")]
    pub pass_flagged_after_flag: f64,
    #[serde(rename = "p_pp")]
    pub pass_skipped_after_skip: f64,
}

fn usual_working_hours() -> f64 {
    USUAL_WORKING_HOURS
}

impl Calibration {
    pub fn working_minutes(&self) -> f64 {
        self.working_hours * 60.0
    }

    pub fn commits_per_day(&self) -> f64 {
        self.working_minutes() / self.commit_interval_minutes
    }

    /// The share of commits that fail in the long run.
    pub fn failure_rate(&self) -> f64 {
        let p_fail_after_pass = 1.0 - self.p_pass_after_pass;
        let p_pass_after_fail = 1.0 - self.p_fail_after_fail;
        if p_fail_after_pass > 0.0 {
            p_fail_after_pass / (p_fail_after_pass + p_pass_after_fail)
        } else {
            0.0
        }
    }

    /// The mean length of a build, over all kinds of build.
    pub fn mean_minutes(&self) -> f64 {
        let p_push = 1.0 - self.p_pull_request;
        let p_fail = self.failure_rate();
        let p_pass = 1.0 - p_fail;
        let minutes = &self.build_minutes;
        self.p_pull_request * p_fail * minutes.pull_request_failed.mean
            + self.p_pull_request * p_pass * minutes.pull_request_passed.mean
            + p_push * p_fail * minutes.push_failed.mean
            + p_push * p_pass * minutes.push_passed.mean
    }
}

impl PredictionChances {
    /// The predictor that skips exactly the commits that pass.
    pub const IDEAL: Self = Self {
        failure_flagged_after_flag: 1.0,
        failure_skipped_after_skip: 0.0,
        pass_flagged_after_flag: 0.0,
        pass_skipped_after_skip: 1.0,
    };

    /// The predictor that skips this share of commits at random.
    pub fn skipping(share: f64) -> Self {
        Self {
            failure_flagged_after_flag: 1.0 - share,
            failure_skipped_after_skip: share,
            pass_flagged_after_flag: 1.0 - share,
            pass_skipped_after_skip: share,
        }
    }

    pub fn chance_of_flagging(&self, commit_fails: bool, flagged_last: bool) -> f64 {
        match (commit_fails, flagged_last) {
            (true, true) => self.failure_flagged_after_flag,
            (true, false) => 1.0 - self.failure_skipped_after_skip,
            (false, true) => self.pass_flagged_after_flag,
            (false, false) => 1.0 - self.pass_skipped_after_skip,
        }
    }
}
