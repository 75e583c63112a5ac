//! Refuses a calibration whose numbers are impossible. Messages name each number as a file does.

use std::ops::RangeInclusive;

use super::numbers::{Calibration, Durations, PredictionChances};
use crate::domain::{Error, Result};

pub(super) const LONGEST_MINUTES: f64 = 1e6;

const PROBABILITY: RangeInclusive<f64> = 0.0..=1.0;
const WORKING_HOURS: RangeInclusive<f64> = 1.0..=24.0;
const COMMIT_INTERVAL_MINUTES: RangeInclusive<f64> = 0.01..=LONGEST_MINUTES;
const BUILD_MINUTES: RangeInclusive<f64> = 0.0..=LONGEST_MINUTES;
const SERVERS: RangeInclusive<f64> = 1.0..=1000.0;

pub(super) fn check(team: &Calibration) -> Result<()> {
    require("working_hours", team.working_hours, WORKING_HOURS)?;
    require(
        "commit_interval_minutes",
        team.commit_interval_minutes,
        COMMIT_INTERVAL_MINUTES,
    )?;
    require("servers", team.servers.into(), SERVERS)?;
    for (name, chance) in [
        ("p_fail_after_fail", team.p_fail_after_fail),
        ("p_main_branch", team.p_main_branch),
        ("p_pass_after_pass", team.p_pass_after_pass),
        ("p_pull_request", team.p_pull_request),
        ("p_skip_pull_request", team.p_skip_pull_request),
        ("p_skip_push", team.p_skip_push),
    ] {
        require(name, chance, PROBABILITY)?;
    }
    check_durations(&team.build_minutes)?;
    for (predictor, chances) in &team.predictors {
        check_predictor(predictor, chances)?;
    }
    Ok(())
}

fn check_durations(durations: &Durations) -> Result<()> {
    for (name, spread) in [
        ("pull_request_passed", durations.pull_request_passed),
        ("pull_request_failed", durations.pull_request_failed),
        ("push_passed", durations.push_passed),
        ("push_failed", durations.push_failed),
    ] {
        require(&format!("{name}.mean"), spread.mean, BUILD_MINUTES)?;
        require(&format!("{name}.sd"), spread.sd, BUILD_MINUTES)?;
    }
    Ok(())
}

fn check_predictor(predictor: &str, chances: &PredictionChances) -> Result<()> {
    for (name, chance) in [
        ("f_ff", chances.failure_flagged_after_flag),
        ("p_fp", chances.failure_skipped_after_skip),
        ("f_pf", chances.pass_flagged_after_flag),
        ("p_pp", chances.pass_skipped_after_skip),
    ] {
        require(&format!("{predictor}.{name}"), chance, PROBABILITY)?;
    }
    Ok(())
}

fn require(name: &str, value: f64, allowed: RangeInclusive<f64>) -> Result<()> {
    if allowed.contains(&value) {
        return Ok(());
    }
    let subject = if allowed == PROBABILITY {
        "a probability"
    } else {
        "it"
    };
    Err(Error::input(format!(
        "{name} is {value}, and {subject} must be from {} to {}",
        allowed.start(),
        allowed.end()
    )))
}
