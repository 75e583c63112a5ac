//! `eval risk` and `eval prior`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::EvalRisk;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use super::export::{csv_bytes, flag};
use crate::backend::Backend;
use crate::config::{Config, Torch};
use crate::domain::text::{escape_formula, pluralize};
use crate::domain::{Advice, Result, RiskLevel};
use crate::learn::metrics::Quality;
use crate::ops::eval_risk::{self, Backtest, DataSet};
use crate::ops::{Workspace, risk_settings};
use crate::risk::{Assessment, RiskModel, SelectorKind, Settings};

/// With fewer defects than this, the figures are mostly chance.
const FEW_DEFECTS: usize = 30;

pub fn run(arguments: &EvalRisk, torch: &Torch, console: &mut Console) -> Result<()> {
    let (backtest, peer, reads_truth) = console.with_progress(|job| {
        let (data, mut config) = match &arguments.stream {
            Some(path) => (DataSet::read(path)?, Config::default()),
            None => {
                let workspace = Workspace::open(Path::new("."))?;
                (DataSet::of_repository(&workspace, job)?, workspace.config)
            }
        };
        arguments.predicting.apply(&mut config);
        config.risk.test_share = arguments.test_share.or(config.risk.test_share);
        let reads_truth = matches!(config.risk.model, RiskModel::Humla | RiskModel::EcoHumla);
        let (settings, backend) = (risk_settings(&config), &mut Backend::new(torch, None, job));
        let backtest = data.backtest(&settings, backend, job)?;
        let as_many = Settings {
            strategy: SelectorKind::default(),
            test_share: backtest.share_tested,
            ..settings
        };
        let peer = (settings.strategy == SelectorKind::Dqn)
            .then(|| data.backtest(&as_many, backend, job))
            .transpose()?;
        Ok((backtest, peer, reads_truth))
    })?;
    if let Some(out) = &arguments.out {
        let rows = backtest.predictions.iter().map(prediction_row);
        let bytes = csv_bytes(&["commit", "probability", "predicted", "tested"], rows)?;
        write_out(out, &arguments.stream, &bytes)?;
    }
    let mut json = as_json(&backtest, reads_truth);
    if let Some(Backtest {
        share_tested,
        defects_tested,
        fdr,
        ..
    }) = peer
    {
        json["default_selector"] =
            json!({"share_tested": share_tested, "defects_tested": defects_tested, "fdr": fdr});
    }
    console.result(&json, || as_text(&backtest, peer.as_ref(), reads_truth))
}

pub fn fit_prior(repositories: &[PathBuf], console: &mut Console) -> Result<()> {
    let prior = console.with_progress(|job| eval_risk::fit_prior(repositories, job))?;
    console.json(&prior)
}

fn prediction_row((id, said): &(String, Assessment)) -> Vec<String> {
    vec![
        escape_formula(id),
        said.probability.to_string(),
        flag(said.level > RiskLevel::Low),
        flag(said.advice == Advice::GenerateTests),
    ]
}

fn as_json(backtest: &Backtest, reads_truth: bool) -> Value {
    let quality = |q: &Quality| json!({"g_mean": q.g_mean, "mcc": q.mcc, "auc": q.auc, "precision": q.precision, "recall": q.recall, "share_flagged": q.share_flagged});
    let levels = backtest
        .levels
        .map(|(level, share, rate)| json!({"level": level.into_str(), "share": share, "defective": rate}));
    json!({
        "commits": backtest.judged,
        "defective": backtest.defective,
        "warm_up": backtest.warm_up,
        "model": quality(&backtest.model),
        "lines_added": quality(&backtest.lines_added),
        "brier": backtest.brier,
        "calibration_error": backtest.calibration_error,
        "levels": levels,
        "share_tested": backtest.share_tested,
        "defects_tested": backtest.defects_tested,
        "fdr": backtest.fdr,
        "reads_truth": reads_truth,
    })
}

fn as_text(backtest: &Backtest, peer: Option<&Backtest>, reads_truth: bool) -> Vec<String> {
    let figure = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.3}"));
    let share =
        |value: Option<f64>| value.map_or("-".into(), |value| format!("{:.0}%", value * 100.0));
    let row = |name: &str, cells: &[String]| {
        cells.iter().fold(format!("{name:<12}"), |row, cell| {
            format!("{row}{cell:>11}")
        })
    };
    let heading = |cells: &[&str]| {
        painted(
            BOLD,
            row(
                "",
                &cells.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ),
        )
    };
    let quality = |name, q: &Quality| {
        row(
            name,
            &[
                figure(q.g_mean),
                figure(q.mcc),
                figure(q.auc),
                share(q.precision),
                share(q.recall),
                share(q.share_flagged),
            ],
        )
    };
    let warm_up = if backtest.warm_up > 0 {
        format!(", after a warm-up of {}", backtest.warm_up)
    } else {
        String::new()
    };
    let mut lines = vec![
        format!(
            "{}{warm_up}; {} turned out defective.",
            pluralize(backtest.judged, "commit"),
            backtest.defective
        ),
        if reads_truth {
            "A simulated inspector reads the truth about flagged commits, and tells the model."
                .into()
        } else {
            "Each was scored only from what was known at the time.".into()
        },
        String::new(),
        heading(&["G-mean", "MCC", "AUC", "precision", "recall", "flagged"]),
        quality("forewarn", &backtest.model),
        quality("lines added", &backtest.lines_added),
        String::new(),
        heading(&["commits", "defective"]),
    ];
    lines.extend(
        backtest
            .levels
            .map(|(level, given, rate)| row(level.into_str(), &[share(given), share(rate)])),
    );
    lines.push(String::new());
    lines.push(format!(
        "Calibration error {}, Brier score {}.",
        figure(backtest.calibration_error),
        figure(backtest.brier)
    ));
    let (tested, defects) = (share(backtest.share_tested), share(backtest.defects_tested));
    lines.push(format!(
        "Tests were advised for {tested} of commits, which held {defects} of the defects."
    ));
    lines.extend(backtest.fdr.map(|fdr| {
        format!(
            "Those tests found {} of all defects (FDR {fdr:.3}).",
            share(Some(fdr))
        )
    }));
    lines.extend(peer.map(|peer| {
        let fdr = peer
            .fdr
            .map(|fdr| format!(" (FDR {fdr:.3})"))
            .unwrap_or_default();
        let (tested, defects) = (share(peer.share_tested), share(peer.defects_tested));
        format!("The default selector, testing {tested}, chose {defects} of the defects{fdr}.")
    }));
    if backtest.defective < FEW_DEFECTS {
        lines.push(painted(
            FAINT,
            "So few defects are known that these figures say little.",
        ));
    }
    lines
}
