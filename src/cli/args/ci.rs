//! The flags of the commands about CI builds.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, value_parser};

use super::values;
use crate::ci::calibration::WhatIf;
use crate::ci::comparison::SimulationSettings;

#[derive(Subcommand)]
pub enum Ci {
    /// Give the chance that a push fails CI, and say whether to build it now
    Predict {
        /// [default: the commits since the last one that was built]
        range: Option<String>,
        /// The branch that will be built [default: the current one, or else the main one]
        #[arg(long)]
        branch: Option<String>,
    },
    /// Find out whether batching builds would save time
    Simulate(Simulate),
}

#[derive(Args)]
pub struct Simulate {
    /// Calibrate from this history [default: the builds on record]
    #[arg(value_name = "BUILDS", conflicts_with = "calibration")]
    pub builds: Option<PathBuf>,
    /// Take the numbers from this JSON file
    #[arg(long, value_name = "FILE")]
    pub calibration: Option<PathBuf>,
    /// Which of the file's projects
    #[arg(long, value_name = "NAME", requires = "calibration")]
    pub project: Option<String>,
    /// How often each policy is simulated
    #[arg(
        long,
        value_name = "N",
        default_value_t = SimulationSettings::default().runs as u32,
        value_parser = value_parser!(u32).range(2..=10_000_000)
    )]
    runs: u32,
    /// The commits in a run
    #[arg(
        long,
        value_name = "N",
        default_value_t = SimulationSettings::default().commits as u32,
        value_parser = value_parser!(u32).range(1..=1_000_000)
    )]
    commits: u32,
    #[arg(long, default_value_t = SimulationSettings::default().seed)]
    seed: u32,
    /// What if there were N commits in a working day
    #[arg(long, value_name = "N", value_parser = values::commits_per_day)]
    commit_rate: Option<f64>,
    /// What if this share of commits failed
    #[arg(long, value_name = "SHARE", value_parser = values::share, allow_negative_numbers = true)]
    failure_rate: Option<f64>,
    /// What if a build took this long, such as 12m
    #[arg(long, value_name = "TIME", value_parser = values::build_duration)]
    duration: Option<Duration>,
    /// What if N builds could run at once
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    servers: Option<u16>,
    /// What if a working day had N hours [default: 8]
    #[arg(long, value_name = "N")]
    working_hours: Option<f64>,
}

#[derive(Args)]
pub struct EvalBuilds {
    /// A history of builds, as for `import` [default: those on record]
    #[arg(value_name = "BUILDS")]
    pub builds: Option<PathBuf>,
    /// Write each prediction to FILE as CSV
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Simulate {
    pub fn simulation_settings(&self) -> SimulationSettings {
        SimulationSettings {
            runs: self.runs as usize,
            commits: self.commits as usize,
            seed: self.seed,
        }
    }

    pub fn what_if(&self) -> WhatIf {
        WhatIf {
            commits_per_day: self.commit_rate,
            failure_rate: self.failure_rate,
            build_minutes: self.duration.map(|duration| duration.as_secs_f64() / 60.0),
            servers: self.servers,
            working_hours: self.working_hours,
        }
    }
}
