//! `eval tests`: prints how early our order finds past failures, beside some baselines.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use strum::VariantArray;

use super::args::EvalTests;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use crate::config::Torch;
use crate::domain::Result;
use crate::domain::text::pluralize;
use crate::ops::eval_tests::{self, ReplayedHistory};
use crate::store::AuditTally;
use crate::test_order::backtest::{ComparedOrder, DetectionScores};

/// The widths of the table's first column, and of each of the others.
const NAME_COLUMNS: usize = 18;
const SCORE_COLUMNS: usize = 11;

pub fn run(arguments: &EvalTests, torch: &Torch, console: &mut Console) -> Result<()> {
    let data_set = arguments.data_set.as_deref();
    let settings = arguments.ordering.settings();
    let replayed =
        console.with_progress(|job| eval_tests::replay(data_set, settings, torch, job))?;
    if let Some(out) = &arguments.out {
        let inputs = data_set.map(eval_tests::data_set_paths).unwrap_or_default();
        write_out(out, &inputs, json_lines(&replayed).as_bytes())?;
    }
    console.result(&BacktestJson::new(&replayed), || text_lines(&replayed))
}

/// Prints the sentence model's vector for each text in a file.
pub fn embed(file: &Path, torch: &Torch, console: &mut Console) -> Result<()> {
    let vectors = console.with_progress(|job| eval_tests::embed_texts(file, torch, job))?;
    console.json(&vectors)
}

/// What `eval tests` prints as JSON. The scores of our own order lie at the top level.
#[derive(Serialize)]
struct BacktestJson {
    affected: Option<AuditsJson>,
    apfd: Option<f64>,
    apfdc: Option<f64>,
    baselines: BTreeMap<&'static str, ScoresJson>,
    new_apfd: Option<f64>,
    new_apfdc: Option<f64>,
    runs: usize,
    scored_runs: usize,
}

/// The sums over the full runs of which `--affected` would have left out any test.
#[derive(Serialize)]
struct AuditsJson {
    runs: u32,
    tests: u32,
    left_out: u32,
    failures: u32,
    missed: u32,
}

#[derive(Serialize)]
struct ScoresJson {
    apfd: Option<f64>,
    apfdc: Option<f64>,
    new_apfd: Option<f64>,
    new_apfdc: Option<f64>,
}

impl BacktestJson {
    fn new(replayed: &ReplayedHistory) -> Self {
        let backtest = &replayed.backtest;
        let mut baselines = BTreeMap::new();
        for &order in ComparedOrder::VARIANTS {
            if order != ComparedOrder::Forewarn {
                let scores = ScoresJson::new(backtest.mean_scores(order));
                baselines.insert(order.into_str(), scores);
            }
        }
        let ours = backtest.mean_scores(ComparedOrder::Forewarn);
        Self {
            affected: replayed.audits.as_ref().map(AuditsJson::new),
            apfd: ours.apfd,
            apfdc: ours.apfdc,
            baselines,
            new_apfd: ours.new_apfd,
            new_apfdc: ours.new_apfdc,
            runs: replayed.runs.len(),
            scored_runs: backtest.scored_runs(),
        }
    }
}

impl AuditsJson {
    fn new(tally: &AuditTally) -> Self {
        Self {
            runs: tally.run_count,
            tests: tally.test_count,
            left_out: tally.left_out_count,
            failures: tally.failure_count,
            missed: tally.missed_count,
        }
    }
}

impl ScoresJson {
    fn new(scores: DetectionScores) -> Self {
        Self {
            apfd: scores.apfd,
            apfdc: scores.apfdc,
            new_apfd: scores.new_apfd,
            new_apfdc: scores.new_apfdc,
        }
    }
}

/// One line of the file that `--out` names.
#[derive(Serialize)]
struct RunOrderJson<'a> {
    order: Vec<&'a str>,
    run: &'a str,
}

fn json_lines(replayed: &ReplayedHistory) -> String {
    let mut lines = String::new();
    for (run, order) in replayed.runs.iter().zip(&replayed.backtest.orders) {
        let id_of = |&index: &usize| run.results[index].id.0.as_str();
        let json = RunOrderJson {
            order: order.iter().map(id_of).collect(),
            run: &run.name,
        };
        lines += &serde_json::to_string(&json).expect("plain values serialize");
        lines.push('\n');
    }
    lines
}

fn text_lines(replayed: &ReplayedHistory) -> Vec<String> {
    let mut lines = order_lines(replayed);
    if let Some(tally) = &replayed.audits
        && tally.run_count > 0
    {
        lines.push(format!(
            "In {}, `--affected` would have left out {} of {} and missed {} of {}.",
            pluralize(tally.run_count as usize, "full run"),
            tally.left_out_count,
            pluralize(tally.test_count as usize, "test"),
            tally.missed_count,
            pluralize(tally.failure_count as usize, "failure"),
        ));
    }
    lines
}

fn order_lines(replayed: &ReplayedHistory) -> Vec<String> {
    let backtest = &replayed.backtest;
    let run_count = replayed.runs.len();
    if backtest.scored_runs() == 0 {
        return vec![format!(
            "None of the newest 30% of {} failed, so there is nothing to score.",
            pluralize(run_count, "run")
        )];
    }

    let headings = ["APFD", "APFDc", "new APFD", "new APFDc"].map(String::from);
    let mut lines = vec![painted(BOLD, table_row("order", &headings))];
    for &order in ComparedOrder::VARIANTS {
        let scores = backtest.mean_scores(order);
        let cells = [scores.apfd, scores.apfdc, scores.new_apfd, scores.new_apfdc];
        lines.push(table_row(order.into_str(), &cells.map(score_cell)));
    }
    let scored = pluralize(backtest.scored_runs(), "failing run");
    let scope = format!("means over {scored} among the newest 30% of {run_count}");
    lines.push(painted(FAINT, scope));
    lines
}

fn score_cell(score: Option<f64>) -> String {
    match score {
        Some(score) => format!("{score:.3}"),
        None => "-".into(),
    }
}

fn table_row(name: &str, cells: &[String]) -> String {
    let mut row = format!("{name:<NAME_COLUMNS$}");
    for cell in cells {
        row += &format!("{cell:>SCORE_COLUMNS$}");
    }
    row
}
