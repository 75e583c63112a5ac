//! The commands `eval risk`, which prints a backtest of the risk predictor, and `eval prior`, which
//! prints a new prior.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::EvalRisk;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use super::export::{CsvNumber, csv_of_rows};
use crate::backend::Backend;
use crate::config::{Config, Torch};
use crate::domain::text::{escape_formula, pluralize};
use crate::domain::{Job, Result};
use crate::learn::metrics::Quality;
use crate::ops::eval_risk::{self, RiskEvaluation};
use crate::ops::{Workspace, risk_settings};
use crate::risk::backtest::{AssessedCommit, Backtest, LevelFigures, SelectionFigures};
use crate::risk::prior_fitting;

/// With fewer defects than this, the figures are mostly chance.
const FEW_DEFECTS: usize = 30;

pub fn run(arguments: &EvalRisk, torch: &Torch, console: &mut Console) -> Result<()> {
    let evaluation = console.with_progress(|job| evaluate(arguments, torch, job))?;
    if let Some(out) = &arguments.out {
        let rows = evaluation.backtest.assessed.iter().map(PredictionRow::from);
        write_out(out, &arguments.stream, &csv_of_rows(rows)?)?;
    }
    console.result(&EvaluationJson::from(&evaluation), || text(&evaluation))
}

/// With `trees` it fits the default model's prior, and otherwise the linear one.
pub fn fit_prior(repositories: &[PathBuf], trees: bool, console: &mut Console) -> Result<()> {
    let histories = console.with_progress(|job| eval_risk::observe(repositories, job))?;
    if trees {
        // Nobody reads trees, and with a number to a line they would take thousands.
        let prior = prior_fitting::fit_trees(&histories);
        return console.lines(&[serde_json::to_string(&prior).expect("a prior serializes")]);
    }
    console.json(&prior_fitting::fit(&histories))
}

/// A data file is judged under the default config, and a repository under its own.
fn evaluate(arguments: &EvalRisk, torch: &Torch, job: &Job) -> Result<RiskEvaluation> {
    let mut config = Config::default();
    let data = match &arguments.stream {
        Some(path) => eval_risk::read_data_file(path)?,
        None => {
            let workspace = Workspace::open(Path::new("."))?;
            config = workspace.config.clone();
            eval_risk::read_repository(&workspace, job)?
        }
    };
    arguments.predicting.apply(&mut config);
    config.risk.test_share = arguments.test_share.or(config.risk.test_share);
    let mut backend = Backend::new(torch, None, job);
    eval_risk::evaluate(&data, &risk_settings(&config), &mut backend, job)
}

/// A row of the CSV file that `--out` writes.
#[derive(Serialize)]
struct PredictionRow {
    commit: String,
    probability: CsvNumber<f32>,
    predicted: u8,
    tested: u8,
}

impl From<&AssessedCommit> for PredictionRow {
    fn from(commit: &AssessedCommit) -> Self {
        Self {
            commit: escape_formula(&commit.id),
            probability: CsvNumber(commit.assessment.probability),
            predicted: commit.assessment.is_flagged().into(),
            tested: commit.assessment.advises_tests().into(),
        }
    }
}

/// What `eval risk` prints as JSON. Here and in its parts, the keys are in alphabetical order.
#[derive(Serialize)]
struct EvaluationJson {
    brier: Option<f64>,
    calibration_error: Option<f64>,
    code_added: QualityJson,
    commits: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    default_selector: Option<SelectionJson>,
    defective: usize,
    defects_tested: Option<f64>,
    fdr: Option<f64>,
    levels: [LevelJson; 3],
    lines_added: QualityJson,
    model: QualityJson,
    reads_truth: bool,
    share_tested: Option<f64>,
    warm_up: usize,
}

#[derive(Serialize)]
struct SelectionJson {
    defects_tested: Option<f64>,
    fdr: Option<f64>,
    share_tested: Option<f64>,
}

#[derive(Serialize)]
struct LevelJson {
    defective: Option<f64>,
    level: &'static str,
    share: Option<f64>,
}

#[derive(Serialize)]
struct QualityJson {
    auc: Option<f64>,
    g_mean: Option<f64>,
    mcc: Option<f64>,
    precision: Option<f64>,
    recall: Option<f64>,
    share_flagged: Option<f64>,
    share_in_top_tenth: Option<f64>,
}

impl From<&RiskEvaluation> for EvaluationJson {
    fn from(evaluation: &RiskEvaluation) -> Self {
        let backtest = &evaluation.backtest;
        Self {
            brier: backtest.brier,
            calibration_error: backtest.calibration_error,
            code_added: backtest.code_added.into(),
            commits: backtest.judged.len(),
            default_selector: evaluation.default_selector.map(SelectionJson::from),
            defective: backtest.defective,
            defects_tested: backtest.selection.defects_tested,
            fdr: backtest.selection.fault_detection_rate,
            levels: backtest.levels.map(LevelJson::from),
            lines_added: backtest.lines_added.into(),
            model: backtest.model.into(),
            reads_truth: evaluation.reads_truth,
            share_tested: backtest.selection.share_tested,
            warm_up: backtest.warm_up,
        }
    }
}

impl From<SelectionFigures> for SelectionJson {
    fn from(figures: SelectionFigures) -> Self {
        Self {
            defects_tested: figures.defects_tested,
            fdr: figures.fault_detection_rate,
            share_tested: figures.share_tested,
        }
    }
}

impl From<LevelFigures> for LevelJson {
    fn from(figures: LevelFigures) -> Self {
        Self {
            defective: figures.share_defective,
            level: figures.level.into_str(),
            share: figures.share_of_commits,
        }
    }
}

impl From<Quality> for QualityJson {
    fn from(quality: Quality) -> Self {
        Self {
            auc: quality.auc,
            g_mean: quality.g_mean,
            mcc: quality.mcc,
            precision: quality.precision,
            recall: quality.recall,
            share_flagged: quality.share_flagged,
            share_in_top_tenth: quality.share_in_top_tenth,
        }
    }
}

fn text(evaluation: &RiskEvaluation) -> Vec<String> {
    let backtest = &evaluation.backtest;
    let what_was_known = if evaluation.reads_truth {
        "A simulated inspector reads the truth about flagged commits, and tells the model."
    } else {
        "Each was scored only from what was known at the time."
    };
    let mut lines = Vec::from_iter(backtest.headline().map(|text| painted(BOLD, text)));
    lines.extend([opening_line(backtest), what_was_known.into(), String::new()]);
    lines.extend(quality_table(backtest));
    lines.push(String::new());
    lines.extend(level_table(backtest));
    lines.push(String::new());
    lines.push(format!(
        "Calibration error {}, Brier score {}.",
        three_decimals(backtest.calibration_error),
        three_decimals(backtest.brier)
    ));
    lines.extend(selection_lines(&backtest.selection));
    if let Some(figures) = &evaluation.default_selector {
        lines.push(default_selector_line(figures));
    }
    if backtest.defective < FEW_DEFECTS {
        let warning = "So few defects are known that these figures say little.";
        lines.push(painted(FAINT, warning));
    }
    lines
}

fn opening_line(backtest: &Backtest) -> String {
    let mut commits = pluralize(backtest.judged.len(), "commit");
    if backtest.warm_up > 0 {
        commits += &format!(", after a warm-up of {}", backtest.warm_up);
    }
    format!("{commits}; {} turned out defective.", backtest.defective)
}

fn quality_table(backtest: &Backtest) -> Vec<String> {
    let headings = ["G-mean", "MCC", "AUC", "precision", "recall", "flagged"];
    vec![
        painted(BOLD, table_row("", &headings)),
        quality_row("forewarn", &backtest.model),
        quality_row("code added", &backtest.code_added),
        quality_row("lines added", &backtest.lines_added),
    ]
}

fn quality_row(name: &str, quality: &Quality) -> String {
    let cells = [
        three_decimals(quality.g_mean),
        three_decimals(quality.mcc),
        three_decimals(quality.auc),
        whole_percent(quality.precision),
        whole_percent(quality.recall),
        whole_percent(quality.share_flagged),
    ];
    table_row(name, &cells)
}

fn level_table(backtest: &Backtest) -> Vec<String> {
    let mut rows = vec![painted(BOLD, table_row("", &["commits", "defective"]))];
    for figures in &backtest.levels {
        let cells = [figures.share_of_commits, figures.share_defective].map(whole_percent);
        rows.push(table_row(figures.level.into_str(), &cells));
    }
    rows
}

fn table_row(name: &str, cells: &[impl AsRef<str>]) -> String {
    let mut row = format!("{name:<12}");
    for cell in cells {
        row += &format!("{:>11}", cell.as_ref());
    }
    row
}

fn selection_lines(figures: &SelectionFigures) -> Vec<String> {
    let tested = whole_percent(figures.share_tested);
    let defects = whole_percent(figures.defects_tested);
    let mut lines = vec![format!(
        "Tests were advised for {tested} of commits, which held {defects} of the defects."
    )];
    if let Some(rate) = figures.fault_detection_rate {
        let found = whole_percent(Some(rate));
        lines.push(format!(
            "Those tests found {found} of all defects (FDR {rate:.3})."
        ));
    }
    lines
}

fn default_selector_line(figures: &SelectionFigures) -> String {
    let tested = whole_percent(figures.share_tested);
    let defects = whole_percent(figures.defects_tested);
    let found = match figures.fault_detection_rate {
        Some(rate) => format!(" (FDR {rate:.3})"),
        None => String::new(),
    };
    format!("The default selector, testing {tested}, chose {defects} of the defects{found}.")
}

fn three_decimals(figure: Option<f64>) -> String {
    match figure {
        Some(figure) => format!("{figure:.3}"),
        None => "-".into(),
    }
}

fn whole_percent(share: Option<f64>) -> String {
    match share {
        Some(share) => format!("{:.0}%", share * 100.0),
        None => "-".into(),
    }
}
