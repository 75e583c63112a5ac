//! Replays a history of builds, calibrates the simulator, and runs it.

use std::path::Path;

use crate::ci::backtest::Backtest;
use crate::ci::calibration::Calibration;
use crate::ci::comparison::{self, Comparison, SimulationSettings};
use crate::config::read_text;
use crate::domain::{Build, Job, Result};
use crate::triage::search::simulated_probes;

/// Predicts each build from those before it.
pub fn backtest(builds: &[Build], job: &Job) -> Result<Backtest> {
    crate::ci::backtest::run(builds, job)
}

/// Describes the team that ran these builds, and how well we predict them.
pub fn calibrate(builds: &[Build], job: &Job) -> Result<Calibration> {
    Ok(backtest(builds, job)?.calibration(builds))
}

/// Reads a calibration file. `project` chooses one, if the file holds several.
pub fn read_calibration(file: &Path, project: Option<&str>) -> Result<Calibration> {
    Calibration::from_json(&read_text(file)?, &file.display().to_string(), project)
}

/// Finds what each batching policy would save the team.
pub fn simulate(team: &Calibration, settings: SimulationSettings, job: &Job) -> Result<Comparison> {
    job.report("Simulating", 0, 0);
    comparison::compare(team, settings, simulated_probes, job)
}
