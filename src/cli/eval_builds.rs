//! `eval builds` replays a history of builds, and scores the predictions for its newest part.

use serde::Serialize;

use super::args::EvalBuilds;
use super::ci::load_builds;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use super::export::csv_bytes;
use crate::ci::backtest::Backtest;
use crate::ci::{ClassScores, ScorePair, Scores};
use crate::domain::text::{escape_formula, pluralize};
use crate::domain::{Build, Result};
use crate::ops::{Workspace, ci};

const NAME_WIDTH: usize = 16;
const FIGURE_WIDTH: usize = 7;
/// The columns for the failed builds, and again for those that passed.
const CLASS_COLUMNS: [&str; 4] = ["prec.", "recall", "F1", "F2"];
const CLASS_WIDTH: usize = CLASS_COLUMNS.len() * FIGURE_WIDTH;

pub fn run(
    open_workspace: impl Fn() -> Result<Workspace>,
    arguments: &EvalBuilds,
    console: &mut Console,
) -> Result<()> {
    let (builds, backtest) = console.with_progress(|job| {
        let builds = load_builds(arguments.builds.as_deref(), open_workspace, job)?;
        let backtest = ci::backtest(&builds, job)?;
        Ok((builds, backtest))
    })?;
    if let Some(out) = &arguments.out {
        let csv = predictions_as_csv(&builds, &backtest)?;
        write_out(out, &arguments.builds, &csv)?;
    }
    let evaluation = Evaluation {
        builds: builds.len(),
        scored: backtest.scored().len(),
        overall: backtest.overall_scores(),
        first_failures: backtest.first_failure_scores(),
    };
    console.result(&EvaluationJson::new(&evaluation), || {
        text(&evaluation, backtest.caveat())
    })
}

/// The figures that the text and the JSON share.
struct Evaluation {
    builds: usize,
    scored: usize,
    overall: ScorePair,
    first_failures: ScorePair,
}

fn predictions_as_csv(builds: &[Build], backtest: &Backtest) -> Result<Vec<u8>> {
    let predicted = builds[backtest.warm_up..].iter().zip(&backtest.predictions);
    let rows = predicted.map(|(build, prediction)| {
        let probability = prediction.model.score as f32;
        vec![escape_formula(&build.id), probability.to_string()]
    });
    csv_bytes(&["build", "probability"], rows)
}

fn text(evaluation: &Evaluation, caveat: Option<&str>) -> Vec<String> {
    let scored = pluralize(evaluation.scored, "build");
    let builds = evaluation.builds;
    let failed = evaluation.overall.model.failed.count;
    let mut lines = vec![
        format!("The newest {scored} of {builds}; {failed} failed."),
        "Each was predicted only from builds that had finished.".into(),
        String::new(),
    ];
    lines.extend(table_headings());
    lines.extend(table_rows(&evaluation.overall));

    let first_failures = evaluation.first_failures.model.failed.count;
    let first_failures = pluralize(first_failures, "first failure");
    let heading = format!("After a pass, where the {first_failures} are");
    lines.push(String::new());
    lines.push(painted(BOLD, heading));
    lines.extend(table_rows(&evaluation.first_failures));
    if let Some(caveat) = caveat {
        lines.push(painted(FAINT, caveat));
    }
    lines
}

fn table_headings() -> [String; 2] {
    let classes = format!(
        "{:NAME_WIDTH$}{:FIGURE_WIDTH$}{:>CLASS_WIDTH$}{:>CLASS_WIDTH$}",
        "", "", "failed builds", "passed builds"
    );
    let class_columns = CLASS_COLUMNS
        .map(|name| format!("{name:>FIGURE_WIDTH$}"))
        .concat();
    let columns = format!(
        "{:NAME_WIDTH$}{:>FIGURE_WIDTH$}{class_columns}{class_columns}",
        "", "AUC"
    );
    [painted(FAINT, classes), painted(BOLD, columns)]
}

fn table_rows(scores: &ScorePair) -> [String; 2] {
    [
        table_row("forewarn", &scores.model),
        table_row("same as previous", &scores.previous),
    ]
}

fn table_row(name: &str, scores: &Scores) -> String {
    let mut row = format!("{name:NAME_WIDTH$}{}", table_cell(scores.auc));
    for class in [&scores.failed, &scores.passed] {
        for figure in [class.precision, class.recall, class.f1, class.f2] {
            row += &table_cell(figure);
        }
    }
    row
}

fn table_cell(figure: Option<f64>) -> String {
    match figure {
        Some(figure) => format!("{figure:>FIGURE_WIDTH$.3}"),
        None => format!("{:>FIGURE_WIDTH$}", "-"),
    }
}

#[derive(Serialize)]
struct EvaluationJson {
    builds: usize,
    first_failures: ScorePairJson,
    #[serde(flatten)]
    overall: ScorePairJson,
    scored: usize,
}

#[derive(Serialize)]
struct ScorePairJson {
    model: ScoresJson,
    previous: ScoresJson,
}

#[derive(Serialize)]
struct ScoresJson {
    auc: Option<f64>,
    failed: ClassScoresJson,
    passed: ClassScoresJson,
}

#[derive(Serialize)]
struct ClassScoresJson {
    count: usize,
    f1: Option<f64>,
    f2: Option<f64>,
    precision: Option<f64>,
    recall: Option<f64>,
}

impl EvaluationJson {
    fn new(evaluation: &Evaluation) -> Self {
        Self {
            builds: evaluation.builds,
            first_failures: ScorePairJson::new(&evaluation.first_failures),
            overall: ScorePairJson::new(&evaluation.overall),
            scored: evaluation.scored,
        }
    }
}

impl ScorePairJson {
    fn new(scores: &ScorePair) -> Self {
        Self {
            model: ScoresJson::new(&scores.model),
            previous: ScoresJson::new(&scores.previous),
        }
    }
}

impl ScoresJson {
    fn new(scores: &Scores) -> Self {
        Self {
            auc: scores.auc,
            failed: ClassScoresJson::new(&scores.failed),
            passed: ClassScoresJson::new(&scores.passed),
        }
    }
}

impl ClassScoresJson {
    fn new(scores: &ClassScores) -> Self {
        Self {
            count: scores.count,
            f1: scores.f1,
            f2: scores.f2,
            precision: scores.precision,
            recall: scores.recall,
        }
    }
}
