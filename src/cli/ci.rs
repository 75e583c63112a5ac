//! `ci predict` and `ci simulate`.

use std::path::Path;

use serde_json::{Map, json};

use super::args::Simulate;
use super::console::{BOLD, Console, FAINT, painted};
use crate::ci::calibration::Calibration;
use crate::ci::comparison::{Comparison, Savings};
use crate::config::read_text;
use crate::domain::text::{clipped, percent, printable};
use crate::domain::{Build, Error, Job, Result};
use crate::ops::Workspace;
use crate::ops::ci::{self, Predicted};

pub fn predict(
    workspace: &Workspace,
    range: Option<String>,
    branch: Option<String>,
    console: &mut Console,
) -> Result<()> {
    let predicted = console
        .with_progress(|job| ci::predict(workspace, range.as_deref(), branch.as_deref(), job))?;
    let hint = "`forewarn import` takes a CSV, or the JSON of `gh run list` or GitLab";
    let predicted = predicted.ok_or_else(|| Error::input("no builds are on record").hint(hint))?;
    console.result(&as_json(&predicted), || {
        let reasons = predicted
            .forecast
            .reasons
            .iter()
            .map(|reason| format!("  {}", painted(FAINT, printable(reason))));
        let caveat = "Most failures that can be foreseen follow another; a first one rarely can.";
        let caveat = (!predicted.forecast.should_run).then(|| painted(FAINT, caveat));
        [painted(BOLD, predicted.forecast.summary())]
            .into_iter()
            .chain(reasons)
            .chain(caveat)
            .collect()
    })
}

pub fn as_json(
    Predicted {
        forecast,
        commits,
        builds,
        last_passed,
    }: &Predicted,
) -> serde_json::Value {
    json!({
        "probability": forecast.probability,
        "advice": forecast.advice(),
        "reasons": forecast.reasons,
        "commits": commits,
        "builds": builds,
        "last_passed": last_passed.map(|commit| commit.to_string()),
    })
}

pub fn builds(
    file: Option<&Path>,
    workspace: impl Fn() -> Result<Workspace>,
    job: &Job,
) -> Result<Vec<Build>> {
    file.map_or_else(|| ci::on_record(&workspace()?, job), ci::of_file)
}

pub fn simulate(
    workspace: impl Fn() -> Result<Workspace>,
    arguments: &Simulate,
    console: &mut Console,
) -> Result<()> {
    let (team, comparison) = console.with_progress(|job| {
        let team = match &arguments.calibration {
            Some(file) => Calibration::read(
                &read_text(file)?,
                &file.display().to_string(),
                arguments.project.as_deref(),
            )?,
            None => ci::calibrate(&builds(arguments.builds.as_deref(), workspace, job)?, job)?,
        };
        let team = team.supposing(arguments.what_if())?;
        ci::simulate(&team, arguments.experiment(), job).map(|comparison| (team, comparison))
    })?;
    let (recommended, recommendation) = comparison.recommendation();
    let report = json!({
        "policies": comparison.policies.iter().map(|(name, policy)| (name.clone(), json!(policy))).collect::<Map<_, _>>(),
        "baseline": {"ci_minutes": comparison.ci_minutes, "wait_minutes": comparison.wait_minutes},
        "recommended": recommended,
        "recommendation": recommendation,
        "calibration": team,
    });
    console.result(&report, || {
        [
            table(&team, &comparison),
            vec![String::new(), painted(BOLD, printable(&recommendation))],
        ]
        .concat()
    })
}

fn table(team: &Calibration, comparison: &Comparison) -> Vec<String> {
    let Comparison {
        ci_minutes,
        wait_minutes,
        policies,
    } = comparison;
    let (rate, failing, minutes) = (
        team.commits_per_day(),
        percent(team.failure_rate()),
        team.mean_minutes(),
    );
    let mut lines = vec![
        format!(
            "{rate:.1} commits a day, {failing} failing; builds of {minutes:.1} minutes, {} at a time.",
            team.servers
        ),
        format!(
            "With no skipping, a commit takes {ci_minutes:.1} minutes of CI and waits {wait_minutes:.1} minutes."
        ),
        String::new(),
        painted(
            FAINT,
            format_args!(
                "{:16}{:>28}{:>28}",
                "% saved", "culprits found by RIDEC", "by bisecting"
            ),
        ),
        painted(
            BOLD,
            format_args!(
                "{:16}{}",
                "policy",
                format!("{:>14}{:>14}", "CI time", "waiting").repeat(2)
            ),
        ),
    ];
    let cells = |&Savings {
                     ci_saved,
                     ci_interval,
                     wait_saved,
                     wait_interval,
                 }: &Savings| {
        let cell = |(saved, [_, high]): (f64, [f64; 2])| {
            format!(
                "{saved:>9.1} {}",
                painted(FAINT, format_args!("±{:<3.1}", high - saved))
            )
        };
        [(ci_saved, ci_interval), (wait_saved, wait_interval)]
            .map(cell)
            .concat()
    };
    let rows = policies.iter().map(|(name, policy)| {
        format!(
            "{:16}{}{}",
            clipped(name, 15),
            cells(&policy.ridec),
            cells(&policy.bisecting)
        )
    });
    lines.extend(rows);
    lines
}
