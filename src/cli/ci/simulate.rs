//! `ci simulate` finds out whether batching builds would save time.

use super::builds::load_builds;
use super::simulation_json::SimulationJson;
use crate::ci::calibration::Calibration;
use crate::ci::comparison::{Comparison, PolicySavings};
use crate::ci::{Recommendation, Saving};
use crate::cli::args::Simulate;
use crate::cli::console::{BOLD, Console, FAINT, painted};
use crate::domain::text::{clipped, percent, printable};
use crate::domain::{Job, Result};
use crate::ops::{Workspace, ci};

const NAME_WIDTH: usize = 16;
const SAVING_WIDTH: usize = 14;
/// Each way of finding culprits has a column for CI time and one for waiting.
const GROUP_WIDTH: usize = 2 * SAVING_WIDTH;

pub fn simulate(
    open_workspace: impl Fn() -> Result<Workspace>,
    arguments: &Simulate,
    console: &mut Console,
) -> Result<()> {
    let (team, comparison) = console.with_progress(|job| {
        let team = load_calibration(open_workspace, arguments, job)?;
        let team = team.supposing(arguments.what_if())?;
        let comparison = ci::simulate(&team, arguments.simulation_settings(), job)?;
        Ok((team, comparison))
    })?;
    let recommendation = comparison.recommend();
    let json = SimulationJson::new(&team, &comparison, &recommendation);
    console.result(&json, || text(&team, &comparison, &recommendation))
}

fn load_calibration(
    open_workspace: impl Fn() -> Result<Workspace>,
    arguments: &Simulate,
    job: &Job,
) -> Result<Calibration> {
    if let Some(file) = &arguments.calibration {
        return ci::read_calibration(file, arguments.project.as_deref());
    }
    let builds = load_builds(arguments.builds.as_deref(), open_workspace, job)?;
    ci::calibrate(&builds, job)
}

fn text(
    team: &Calibration,
    comparison: &Comparison,
    recommendation: &Recommendation,
) -> Vec<String> {
    let mut lines = vec![
        describe_team(team),
        describe_baseline(comparison),
        String::new(),
    ];
    lines.extend(table_headings());
    lines.extend(comparison.savings.iter().map(table_row));
    lines.push(String::new());
    lines.push(painted(BOLD, printable(&recommendation.sentence)));
    lines
}

fn describe_team(team: &Calibration) -> String {
    format!(
        "{:.1} commits a day, {} failing; builds of {:.1} minutes, {} at a time.",
        team.commits_per_day(),
        percent(team.failure_rate()),
        team.mean_minutes(),
        team.servers
    )
}

fn describe_baseline(comparison: &Comparison) -> String {
    format!(
        "With no skipping, a commit takes {:.1} minutes of CI and waits {:.1} minutes.",
        comparison.ci_minutes, comparison.wait_minutes
    )
}

fn table_headings() -> [String; 2] {
    let groups = format!(
        "{:NAME_WIDTH$}{:>GROUP_WIDTH$}{:>GROUP_WIDTH$}",
        "% saved", "culprits found by RIDEC", "by bisecting"
    );
    let group_columns = format!("{:>SAVING_WIDTH$}{:>SAVING_WIDTH$}", "CI time", "waiting");
    let columns = format!("{:NAME_WIDTH$}{group_columns}{group_columns}", "policy");
    [painted(FAINT, groups), painted(BOLD, columns)]
}

fn table_row(policy: &PolicySavings) -> String {
    let mut row = format!("{:NAME_WIDTH$}", clipped(&policy.name, NAME_WIDTH - 1));
    for savings in [policy.ridec, policy.bisecting] {
        row += &table_cell(savings.ci_time);
        row += &table_cell(savings.waiting);
    }
    row
}

fn table_cell(saving: Saving) -> String {
    let margin = format!("±{:<3.1}", saving.high - saving.percent);
    format!("{:>9.1} {}", saving.percent, painted(FAINT, margin))
}
