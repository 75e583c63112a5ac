//! Loads the CI builds on record, and simulates batching for a team like this one.

pub use crate::ci::Forecast;
pub use crate::ci::calibration::Calibration;

use crate::ci::backtest::Backtest;
use crate::ci::calibration::WhatIf;
use crate::ci::comparison::SimulationSettings;
use crate::domain::{Build, Job, Result};
use crate::ops::ci;
use crate::workspace::Workspace;

/// One step up multiplies a rate or a duration by this.
const STEP_FACTOR: f64 = 1.25;
/// Steps start from at least this failure rate, since no multiple of zero is any different.
const LOWEST_FAILURE_RATE: f64 = 0.01;
/// Each point of the failure trend looks back over a twentieth of the builds, within these limits.
const SHORTEST_TREND_WINDOW: usize = 10;
const LONGEST_TREND_WINDOW: usize = 500;
const MAX_TREND_POINTS: usize = 150;

/// The builds on record, and what follows from them.
pub struct BuildHistory {
    pub builds: Vec<Build>,
    pub next_build: Option<Forecast>,
    /// This is an error if the builds could not be replayed.
    pub replay: Result<BuildReplay>,
}

/// What replaying the builds in order has shown.
pub struct BuildReplay {
    /// How this team commits and builds.
    pub calibration: Calibration,
    /// How well the predictor has done, in words.
    pub accuracy: String,
}

pub fn load(workspace: &Workspace, job: &Job) -> Result<BuildHistory> {
    let builds = ci::builds_on_record(workspace, job)?;
    let replay = replay(&builds, job);
    let prediction = ci::predict(workspace, None, None, job)?;
    Ok(BuildHistory {
        builds,
        next_build: prediction.map(|prediction| prediction.forecast),
        replay,
    })
}

fn replay(builds: &[Build], job: &Job) -> Result<BuildReplay> {
    let backtest = ci::backtest(builds, job)?;
    Ok(BuildReplay {
        calibration: backtest.calibration(builds),
        accuracy: describe_accuracy(&backtest),
    })
}

fn describe_accuracy(backtest: &Backtest) -> String {
    let scores = backtest.overall_scores();
    if backtest.caveat().is_none()
        && let Some(model) = scores.model.auc
        && let Some(baseline) = scores.previous.auc
    {
        return format!("AUC {model:.2}, baseline {baseline:.2}");
    }
    "unproven on this history".into()
}

pub fn failure_count(builds: &[Build]) -> usize {
    builds.iter().filter(|build| build.failed()).count()
}

/// How often builds were failing at one point of their history.
pub struct FailureShare {
    pub builds_so_far: usize,
    pub share_failing: f64,
}

/// The moving share of failures at evenly spaced points. There must be at least one build.
pub fn failure_trend(builds: &[Build]) -> Vec<FailureShare> {
    let window = (builds.len() / 20).clamp(SHORTEST_TREND_WINDOW, LONGEST_TREND_WINDOW);
    let spacing = builds.len().div_ceil(MAX_TREND_POINTS);
    let mut trend = Vec::new();
    for end in (window.min(builds.len())..=builds.len()).step_by(spacing) {
        let recent = &builds[end.saturating_sub(window)..end];
        trend.push(FailureShare {
            builds_so_far: end,
            share_failing: failure_count(recent) as f64 / recent.len() as f64,
        });
    }
    trend
}

/// How many steps above its recorded value each number is supposed to be. Below is negative.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct WhatIfSteps {
    pub commits_per_day: i32,
    pub failure_rate: i32,
    pub build_minutes: i32,
    /// Each of these steps is one server.
    pub servers: i32,
}

impl WhatIfSteps {
    /// Gives the team as it would be after these steps, or `None` if no such team is possible.
    pub fn apply_to(self, recorded: &Calibration) -> Option<Calibration> {
        let servers = i32::from(recorded.servers) + self.servers;
        let failure_rate = recorded.failure_rate().max(LOWEST_FAILURE_RATE);
        let what_if = WhatIf {
            commits_per_day: after_steps(recorded.commits_per_day(), self.commits_per_day),
            failure_rate: after_steps(failure_rate, self.failure_rate),
            build_minutes: after_steps(recorded.mean_minutes(), self.build_minutes),
            servers: Some(servers.try_into().ok()?),
            working_hours: None,
        };
        if what_if.failure_rate.is_some_and(|rate| rate > 1.0) {
            return None;
        }
        recorded.clone().supposing(what_if).ok()
    }
}

/// Gives `None` for no steps, which leaves the recorded value exactly as it is.
fn after_steps(recorded: f64, steps: i32) -> Option<f64> {
    if steps == 0 {
        return None;
    }
    Some(recorded * STEP_FACTOR.powi(steps))
}

/// What each way of batching builds would save one team.
pub struct BatchingOutlook {
    pub team: Calibration,
    /// The minutes of CI that a commit takes without batching.
    pub ci_minutes: f64,
    /// The minutes that a commit waits for its result without batching.
    pub wait_minutes: f64,
    pub policies: Vec<PolicyOutlook>,
    /// Which policy to use, in words.
    pub recommendation: String,
}

/// What one batching policy saves, in percent. A loss is negative.
pub struct PolicyOutlook {
    pub name: String,
    pub ci_saved: f64,
    pub wait_saved: f64,
    pub is_recommended: bool,
}

pub fn simulate(team: Calibration, job: &Job) -> Result<BatchingOutlook> {
    let comparison = ci::simulate(&team, SimulationSettings::default(), job)?;
    let recommendation = comparison.recommend();
    let mut policies = Vec::new();
    for policy in &comparison.savings {
        policies.push(PolicyOutlook {
            name: policy.name.clone(),
            ci_saved: policy.ridec.ci_time.percent,
            wait_saved: policy.ridec.waiting.percent,
            is_recommended: recommendation.policy == Some(policy.name.as_str()),
        });
    }
    Ok(BatchingOutlook {
        team,
        ci_minutes: comparison.ci_minutes,
        wait_minutes: comparison.wait_minutes,
        policies,
        recommendation: recommendation.sentence,
    })
}
