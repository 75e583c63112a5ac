//! Alters a calibration to describe the team as it might be.

use super::limits;
use super::numbers::{Calibration, Spread};
use crate::domain::Result;

/// With a correlation of one, no result would ever differ from the first.
const HIGHEST_CORRELATION: f64 = 0.99;

/// What to suppose is different. Whatever is `None` stays as it is.
#[derive(Debug, Clone, Copy, Default)]
pub struct WhatIf {
    pub commits_per_day: Option<f64>,
    pub failure_rate: Option<f64>,
    /// The mean length of a build.
    pub build_minutes: Option<f64>,
    pub servers: Option<u16>,
    pub working_hours: Option<f64>,
}

impl Calibration {
    /// Applies the suppositions. It is an error if the result is impossible.
    pub fn supposing(mut self, what_if: WhatIf) -> Result<Self> {
        if what_if.working_hours.is_some() || what_if.commits_per_day.is_some() {
            // A longer day holds as many commits as before, unless that number is given too.
            let commits_per_day = what_if.commits_per_day.unwrap_or(self.commits_per_day());
            self.working_hours = what_if.working_hours.unwrap_or(self.working_hours);
            self.commit_interval_minutes = self.working_minutes() / commits_per_day;
        }
        if let Some(rate) = what_if.failure_rate {
            self.set_failure_rate(rate);
        }
        if let Some(minutes) = what_if.build_minutes {
            self.set_mean_minutes(minutes);
        }
        if let Some(servers) = what_if.servers {
            self.servers = servers;
        }
        limits::check(&self)?;
        Ok(self)
    }

    /// Keeps the correlation between one result and the next, so that failures stay as clustered as
    /// they were.
    fn set_failure_rate(&mut self, rate: f64) {
        let correlation = self.p_pass_after_pass + self.p_fail_after_fail - 1.0;
        let independence = 1.0 - correlation.clamp(0.0, HIGHEST_CORRELATION);
        self.p_pass_after_pass = 1.0 - rate * independence;
        self.p_fail_after_fail = 1.0 - (1.0 - rate) * independence;
    }

    /// Scales every kind of build alike.
    fn set_mean_minutes(&mut self, minutes: f64) {
        let old_minutes = self.mean_minutes();
        let durations = &mut self.build_minutes;
        for spread in [
            &mut durations.pull_request_passed,
            &mut durations.pull_request_failed,
            &mut durations.push_passed,
            &mut durations.push_failed,
        ] {
            *spread = if old_minutes > 0.0 {
                Spread {
                    mean: spread.mean * minutes / old_minutes,
                    sd: spread.sd * minutes / old_minutes,
                }
            } else {
                Spread {
                    mean: minutes,
                    sd: 0.0,
                }
            };
        }
    }
}
