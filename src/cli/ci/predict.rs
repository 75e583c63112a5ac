//! `ci predict` gives the chance that a push fails CI, and says whether to build it now.

use serde::Serialize;

use crate::ci::Forecast;
use crate::cli::console::{BOLD, Console, FAINT, painted};
use crate::domain::text::printable;
use crate::domain::{Error, Result};
use crate::ops::Workspace;
use crate::ops::ci::{self, BuildPrediction};

const BATCHING_CAVEAT: &str =
    "Most failures that can be foreseen follow another; a first one rarely can.";

/// The JSON of `ci predict`, which the hook prints too.
#[derive(Serialize)]
pub struct PredictionJson {
    advice: &'static str,
    builds: usize,
    commits: usize,
    last_passed: Option<String>,
    probability: f64,
    reasons: Vec<String>,
}

pub fn predict(
    workspace: &Workspace,
    range: Option<String>,
    branch: Option<String>,
    console: &mut Console,
) -> Result<()> {
    let prediction = console
        .with_progress(|job| ci::predict(workspace, range.as_deref(), branch.as_deref(), job))?;
    let Some(prediction) = prediction else {
        let hint = "`forewarn import` takes a CSV, or the JSON of `gh run list` or GitLab";
        return Err(Error::input("no builds are on record").hint(hint));
    };
    console.result(&prediction_json(&prediction), || text(&prediction.forecast))
}

pub fn prediction_json(prediction: &BuildPrediction) -> PredictionJson {
    PredictionJson {
        advice: prediction.forecast.advice(),
        builds: prediction.builds,
        commits: prediction.commits,
        last_passed: prediction.last_passed.map(|commit| commit.to_string()),
        probability: prediction.forecast.probability.into(),
        reasons: prediction.forecast.reasons.clone(),
    }
}

fn text(forecast: &Forecast) -> Vec<String> {
    let mut lines = vec![painted(BOLD, forecast.summary())];
    for reason in &forecast.reasons {
        lines.push(format!("  {}", painted(FAINT, printable(reason))));
    }
    if !forecast.should_run {
        lines.push(painted(FAINT, BATCHING_CAVEAT));
    }
    lines
}
