//! Replays a history of builds, calibrates the simulator, and runs it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::ci::backtest::Backtest;
use crate::ci::calibration::Calibration;
use crate::ci::comparison::{self, Comparison, Experiment};
use crate::config::read_text;
use crate::domain::{Build, Job, Result};
use crate::triage::search::{Strategy, search};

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
pub fn simulate(team: &Calibration, settings: Experiment, job: &Job) -> Result<Comparison> {
    job.report("Simulating", 0, 0);
    comparison::compare(team, settings, prefixes_built_by_bisecting, job)
}

/// Gives the lengths of the prefixes of a failed batch that `forewarn culprit` would build. As in
/// the paper, each defective commit fails a test of its own.
fn prefixes_built_by_bisecting(defective: &[bool]) -> Vec<usize> {
    // Each test first fails in the prefix that ends with its defective commit.
    let first_failing: Vec<usize> = (1..=defective.len())
        .filter(|length| defective[length - 1])
        .collect();
    let mut built = Vec::new();
    let mut build_prefix = |length| {
        built.push(length);
        let failures = first_failing.iter().map(|first| Some(length >= *first));
        Ok(failures.collect())
    };
    let equal_suspicion = vec![vec![1.0; defective.len() + 1]; first_failing.len()];
    let known = BTreeMap::new();
    search(Strategy::Auto, &equal_suspicion, known, &mut build_prefix)
        .expect("a simulated build gives no error");
    built
}
