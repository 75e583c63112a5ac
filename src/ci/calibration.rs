//! The numbers that describe a team's CI to the simulator. Times are minutes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::time::DAY;
use crate::domain::{Build, Context, Error, Result};
use crate::learn::metrics::mean;

/// A team's habits change, so older builds do not describe it.
const BUILDS_USED: usize = 1000;
const LONGEST_MINUTES: f64 = 1e6;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    /// In working hours.
    pub commit_interval_minutes: f64,
    #[serde(default = "usual_hours")]
    pub working_hours: f64,
    pub p_pull_request: f64,
    pub p_main_branch: f64,
    pub p_pass_after_pass: f64,
    pub p_fail_after_fail: f64,
    /// The chance that a commit asks for no build of its own.
    pub p_skip_pull_request: f64,
    pub p_skip_push: f64,
    pub servers: u16,
    pub build_minutes: Durations,
    #[serde(default)]
    pub predictors: BTreeMap<String, Predictions>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Durations {
    pub pull_request_passed: Spread,
    pub pull_request_failed: Spread,
    pub push_passed: Spread,
    pub push_failed: Spread,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spread {
    pub mean: f64,
    pub sd: f64,
}

/// `x_yz` is the chance of predicting x, where the result is y and the prediction before was z.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Predictions {
    pub f_ff: f64,
    pub p_fp: f64,
    pub f_pf: f64,
    pub p_pp: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct WhatIf {
    pub commits_per_day: Option<f64>,
    pub failure_rate: Option<f64>,
    pub build_minutes: Option<f64>,
    pub servers: Option<u16>,
    pub working_hours: Option<f64>,
}

fn usual_hours() -> f64 {
    8.0
}

impl Calibration {
    /// `text` holds one project, or several by name under `projects`.
    pub fn read(text: &str, file: &str, project: Option<&str>) -> Result<Self> {
        let whole: Value =
            serde_json::from_str(text).or_input(format_args!("{file} is not JSON"))?;
        let chosen = match whole["projects"].as_object() {
            None => whole.get("calibration").unwrap_or(&whole),
            Some(projects) => {
                let is_meant = |name: &str| {
                    project.map_or(projects.len() == 1, |project| {
                        name.eq_ignore_ascii_case(project.trim())
                    })
                };
                let found = projects
                    .iter()
                    .find(|(name, _)| is_meant(name))
                    .map(|(_, numbers)| numbers);
                let problem = project.map_or("needs --project".into(), |project| {
                    format!("has no project `{project}`")
                });
                let names: Vec<_> = projects.keys().map(String::as_str).collect();
                found.ok_or_else(|| {
                    Error::input(format!("{file} {problem}"))
                        .hint(format!("it has {}", names.join(", ")))
                })?
            }
        };
        let calibration =
            Self::deserialize(chosen).or_input(format_args!("{file} is not a calibration"))?;
        calibration.check().or_input(file).map(|()| calibration)
    }

    /// `builds` are in the order of their starts, and not empty.
    pub(super) fn of(builds: &[Build], ours: Predictions) -> Self {
        let builds = &builds[builds.len().saturating_sub(BUILDS_USED)..];
        let share = |holds: fn(&Build) -> bool| {
            builds.iter().filter(|build| holds(build)).count() as f64 / builds.len() as f64
        };
        let repeats = |failed: bool| {
            let after = builds.windows(2).filter(|pair| pair[0].failed() == failed);
            mean(after.map(|pair| u8::from(pair[1].failed() == failed).into())).unwrap_or(0.0)
        };
        let spread = |is_wanted: &dyn Fn(&&Build) -> bool| {
            let minutes = builds
                .iter()
                .filter(is_wanted)
                .map(|build| (build.seconds / 60.0).min(LONGEST_MINUTES));
            let centre = mean(minutes.clone())?;
            Some(Spread {
                mean: centre,
                sd: mean(minutes.map(|one| (one - centre).powi(2)))?.sqrt(),
            })
        };
        let of_kind = |kind| {
            let own = spread(&|build| (build.is_pull_request, build.failed()) == kind);
            own.or_else(|| spread(&|_| true)).expect("there are builds")
        };
        // As many servers as nineteen in twenty builds found busy, their own included.
        let busy = |(index, build): (usize, &Build)| {
            1 + builds[..index]
                .iter()
                .filter(|earlier| earlier.finished_at() > build.started_at as f64)
                .count()
        };
        let mut busy: Vec<_> = builds.iter().enumerate().map(busy).collect();
        busy.sort_unstable();
        let active_days = builds
            .iter()
            .map(|build| build.started_at.div_euclid(DAY))
            .collect::<BTreeSet<_>>()
            .len();
        Self {
            commit_interval_minutes: usual_hours() * 60.0 * active_days as f64
                / builds.len() as f64,
            working_hours: usual_hours(),
            p_pull_request: share(|build| build.is_pull_request),
            p_main_branch: share(|build| build.is_main == Some(true)),
            p_pass_after_pass: repeats(false),
            p_fail_after_fail: repeats(true),
            p_skip_pull_request: 0.0,
            p_skip_push: 0.0,
            servers: busy[busy.len() * 19 / 20] as u16,
            build_minutes: Durations {
                pull_request_passed: of_kind((true, false)),
                pull_request_failed: of_kind((true, true)),
                push_passed: of_kind((false, false)),
                push_failed: of_kind((false, true)),
            },
            predictors: [("forewarn".into(), ours)].into(),
        }
    }

    pub fn commits_per_day(&self) -> f64 {
        self.working_hours * 60.0 / self.commit_interval_minutes
    }

    /// In the long run.
    pub fn failure_rate(&self) -> f64 {
        let (breaks, mends) = (1.0 - self.p_pass_after_pass, 1.0 - self.p_fail_after_fail);
        if breaks > 0.0 {
            breaks / (breaks + mends)
        } else {
            0.0
        }
    }

    pub fn mean_minutes(&self) -> f64 {
        let chance = |holds, chance: f64| if holds { chance } else { 1.0 - chance };
        let part = |(is_pull_request, fails)| {
            let weight =
                chance(is_pull_request, self.p_pull_request) * chance(fails, self.failure_rate());
            weight * self.build_minutes.of(is_pull_request, fails).mean
        };
        [(true, true), (true, false), (false, true), (false, false)]
            .map(part)
            .iter()
            .sum()
    }

    pub fn supposing(mut self, what_if: WhatIf) -> Result<Self> {
        let commits_per_day = what_if.commits_per_day.unwrap_or(self.commits_per_day());
        if what_if.working_hours.or(what_if.commits_per_day).is_some() {
            self.working_hours = what_if.working_hours.unwrap_or(self.working_hours);
            self.commit_interval_minutes = self.working_hours * 60.0 / commits_per_day;
        }
        if let Some(rate) = what_if.failure_rate {
            // Failures stay as clustered as they were.
            let change =
                1.0 - (self.p_pass_after_pass + self.p_fail_after_fail - 1.0).clamp(0.0, 0.99);
            (self.p_pass_after_pass, self.p_fail_after_fail) =
                (1.0 - rate * change, 1.0 - (1.0 - rate) * change);
        }
        if let Some(minutes) = what_if.build_minutes {
            let usual = self.mean_minutes();
            for (_, spread) in self.build_minutes.all() {
                let scaled = Spread {
                    mean: spread.mean * minutes / usual,
                    sd: spread.sd * minutes / usual,
                };
                *spread = if usual > 0.0 {
                    scaled
                } else {
                    Spread {
                        mean: minutes,
                        sd: 0.0,
                    }
                };
            }
        }
        self.servers = what_if.servers.unwrap_or(self.servers);
        self.check().map(|()| self)
    }

    fn check(&self) -> Result<()> {
        let within = |name: &str, value: f64, least: f64, most: f64| {
            let what = if most == 1.0 { "a probability" } else { "it" };
            let impossible = || {
                Error::input(format!(
                    "{name} is {value}, and {what} must be from {least} to {most}"
                ))
            };
            (least..=most)
                .contains(&value)
                .then_some(())
                .ok_or_else(impossible)
        };
        within("working_hours", self.working_hours, 1.0, 24.0)?;
        within(
            "commit_interval_minutes",
            self.commit_interval_minutes,
            0.01,
            LONGEST_MINUTES,
        )?;
        within("servers", self.servers.into(), 1.0, 1000.0)?;
        let numbers = serde_json::to_value(self).expect("plain values serialize");
        for (name, chance) in numbers
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| name.starts_with("p_"))
        {
            within(name, chance.as_f64().unwrap_or(f64::NAN), 0.0, 1.0)?;
        }
        for (name, Spread { mean, sd }) in self.build_minutes.clone().all() {
            within(&format!("{name}.mean"), *mean, 0.0, LONGEST_MINUTES)?;
            within(&format!("{name}.sd"), *sd, 0.0, LONGEST_MINUTES)?;
        }
        for (
            predictor,
            &Predictions {
                f_ff,
                p_fp,
                f_pf,
                p_pp,
            },
        ) in &self.predictors
        {
            let chances = [
                ("f_ff", f_ff),
                ("p_fp", p_fp),
                ("f_pf", f_pf),
                ("p_pp", p_pp),
            ];
            chances.iter().try_for_each(|(name, chance)| {
                within(&format!("{predictor}.{name}"), *chance, 0.0, 1.0)
            })?;
        }
        Ok(())
    }
}

impl Durations {
    pub(super) fn of(&self, is_pull_request: bool, fails: bool) -> Spread {
        [
            [self.push_passed, self.push_failed],
            [self.pull_request_passed, self.pull_request_failed],
        ][usize::from(is_pull_request)][usize::from(fails)]
    }

    fn all(&mut self) -> [(&'static str, &mut Spread); 4] {
        [
            ("pull_request_passed", &mut self.pull_request_passed),
            ("pull_request_failed", &mut self.pull_request_failed),
            ("push_passed", &mut self.push_passed),
            ("push_failed", &mut self.push_failed),
        ]
    }
}
