//! The JSON of `ci simulate`. Its `calibration` can be read back with `--calibration`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::ci::calibration::{Calibration, Durations, PredictionChances, Spread};
use crate::ci::comparison::{Comparison, PolicySavings};
use crate::ci::{Recommendation, Savings};

#[derive(Serialize)]
pub(super) struct SimulationJson<'a> {
    baseline: BaselineJson,
    calibration: CalibrationJson<'a>,
    policies: BTreeMap<&'a str, PolicyJson>,
    recommendation: &'a str,
    recommended: Option<&'a str>,
}

#[derive(Serialize)]
struct BaselineJson {
    ci_minutes: f64,
    wait_minutes: f64,
}

#[derive(Serialize)]
struct PolicyJson {
    bisecting: SavingsJson,
    #[serde(flatten)]
    ridec: SavingsJson,
}

#[derive(Serialize)]
struct SavingsJson {
    ci_interval: [f64; 2],
    ci_saved: f64,
    wait_interval: [f64; 2],
    wait_saved: f64,
}

#[derive(Serialize)]
struct CalibrationJson<'a> {
    build_minutes: DurationsJson,
    commit_interval_minutes: f64,
    p_fail_after_fail: f64,
    p_main_branch: f64,
    p_pass_after_pass: f64,
    p_pull_request: f64,
    p_skip_pull_request: f64,
    p_skip_push: f64,
    predictors: BTreeMap<&'a str, PredictorJson>,
    servers: u16,
    working_hours: f64,
}

#[derive(Serialize)]
struct DurationsJson {
    pull_request_failed: SpreadJson,
    pull_request_passed: SpreadJson,
    push_failed: SpreadJson,
    push_passed: SpreadJson,
}

#[derive(Serialize)]
struct SpreadJson {
    mean: f64,
    sd: f64,
}

#[derive(Serialize)]
struct PredictorJson {
    f_ff: f64,
    f_pf: f64,
    p_fp: f64,
    p_pp: f64,
}

impl<'a> SimulationJson<'a> {
    pub fn new(
        team: &'a Calibration,
        comparison: &'a Comparison,
        recommendation: &'a Recommendation,
    ) -> Self {
        let policies = comparison
            .savings
            .iter()
            .map(|policy| (policy.name.as_str(), PolicyJson::new(policy)));
        Self {
            baseline: BaselineJson {
                ci_minutes: comparison.ci_minutes,
                wait_minutes: comparison.wait_minutes,
            },
            calibration: CalibrationJson::new(team),
            policies: policies.collect(),
            recommendation: &recommendation.sentence,
            recommended: recommendation.policy,
        }
    }
}

impl PolicyJson {
    fn new(policy: &PolicySavings) -> Self {
        Self {
            bisecting: SavingsJson::new(&policy.bisecting),
            ridec: SavingsJson::new(&policy.ridec),
        }
    }
}

impl SavingsJson {
    fn new(savings: &Savings) -> Self {
        Self {
            ci_interval: [savings.ci_time.low, savings.ci_time.high],
            ci_saved: savings.ci_time.percent,
            wait_interval: [savings.waiting.low, savings.waiting.high],
            wait_saved: savings.waiting.percent,
        }
    }
}

impl<'a> CalibrationJson<'a> {
    fn new(team: &'a Calibration) -> Self {
        let predictors = team
            .predictors
            .iter()
            .map(|(name, chances)| (name.as_str(), PredictorJson::new(chances)));
        Self {
            build_minutes: DurationsJson::new(&team.build_minutes),
            commit_interval_minutes: team.commit_interval_minutes,
            p_fail_after_fail: team.p_fail_after_fail,
            p_main_branch: team.p_main_branch,
            p_pass_after_pass: team.p_pass_after_pass,
            p_pull_request: team.p_pull_request,
            p_skip_pull_request: team.p_skip_pull_request,
            p_skip_push: team.p_skip_push,
            predictors: predictors.collect(),
            servers: team.servers,
            working_hours: team.working_hours,
        }
    }
}

impl DurationsJson {
    fn new(durations: &Durations) -> Self {
        Self {
            pull_request_failed: SpreadJson::new(durations.pull_request_failed),
            pull_request_passed: SpreadJson::new(durations.pull_request_passed),
            push_failed: SpreadJson::new(durations.push_failed),
            push_passed: SpreadJson::new(durations.push_passed),
        }
    }
}

impl SpreadJson {
    fn new(spread: Spread) -> Self {
        Self {
            mean: spread.mean,
            sd: spread.sd,
        }
    }
}

impl PredictorJson {
    fn new(chances: &PredictionChances) -> Self {
        Self {
            f_ff: chances.failure_flagged_after_flag,
            f_pf: chances.pass_flagged_after_flag,
            p_fp: chances.failure_skipped_after_skip,
            p_pp: chances.pass_skipped_after_skip,
        }
    }
}
