//! `eval tests`.

use serde_json::{Map, Value, json};

use super::args::EvalTests;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use crate::backend::Backend;
use crate::config::{Torch, read_text};
use crate::domain::text::pluralize;
use crate::domain::{Context, Error, Result};
use crate::ops::{self, Workspace};
use crate::test_order::backtest::{self, ORDERS};

const MEASURES: [&str; 4] = ["apfd", "apfdc", "new_apfd", "new_apfdc"];

pub fn run(arguments: &EvalTests, torch: &Torch, console: &mut Console) -> Result<()> {
    let (runs, backtest) = console.with_progress(|job| {
        let runs = match &arguments.data_set {
            Some(folder) => ops::eval_tests::data_set(folder)?,
            None => ops::order::recorded_runs(&Workspace::open(".".as_ref())?, job)?,
        };
        if runs.is_empty() {
            return Err(Error::input("no test run is on record")
                .hint("run `forewarn test` or `forewarn import`, or name a data set"));
        }
        backtest::run(
            &runs,
            arguments.ordering.settings(),
            &mut Backend::new(torch, None, job),
            job,
        )
        .map(|backtest| (runs, backtest))
    })?;
    if let Some(out) = &arguments.out {
        let line = |(run, order): (&backtest::RecordedRun, &Vec<usize>)| {
            format!(
                "{}\n",
                json!({"run": run.name, "order": order.iter().map(|place| &run.results[*place].id).collect::<Vec<_>>()})
            )
        };
        let inputs: Vec<_> = arguments
            .data_set
            .iter()
            .flat_map(|folder| {
                ["runs.csv", "runs.csv.gz", "changes.csv", "changes.csv.gz"]
                    .map(|name| folder.join(name))
            })
            .collect();
        write_out(
            out,
            &inputs,
            runs.iter()
                .zip(&backtest.orders)
                .map(line)
                .collect::<String>()
                .as_bytes(),
        )?;
    }
    let measures = |order: usize| {
        MEASURES
            .iter()
            .zip(backtest.means(order))
            .map(|(name, mean)| ((*name).into(), json!(mean)))
            .collect::<Map<_, _>>()
    };
    let baselines: Map<_, _> = (1..ORDERS.len())
        .map(|order| (ORDERS[order].into(), Value::from(measures(order))))
        .collect();
    let mut report = measures(0);
    report.extend([
        ("runs".into(), runs.len().into()),
        ("scored_runs".into(), backtest.scored_runs().into()),
        ("baselines".into(), baselines.into()),
    ]);
    console.result(&report, || {
        if backtest.scored_runs() == 0 {
            return vec![format!(
                "None of the newest 30% of {} failed, so there is nothing to score.",
                pluralize(runs.len(), "run")
            )];
        }
        let row = |order: usize| {
            let means = backtest
                .means(order)
                .map(|mean| mean.map_or(format!("{:>11}", "-"), |mean| format!("{mean:>11.3}")));
            format!("{:<18}{}", ORDERS[order], means.concat())
        };
        let heading = painted(
            BOLD,
            format_args!(
                "{:<18}{:>11}{:>11}{:>11}{:>11}",
                "order", "APFD", "APFDc", "new APFD", "new APFDc"
            ),
        );
        let scope = painted(
            FAINT,
            format_args!(
                "means over {} among the newest 30% of {}",
                pluralize(backtest.scored_runs(), "failing run"),
                runs.len()
            ),
        );
        [heading]
            .into_iter()
            .chain((0..ORDERS.len()).map(row))
            .chain([scope])
            .collect()
    })
}

/// For comparing the vectors with another implementation's.
pub fn embed(file: &std::path::Path, torch: &Torch, console: &mut Console) -> Result<()> {
    let texts: Vec<String> = serde_json::from_str(&read_text(file)?)
        .or_input("the texts must be a JSON list of strings")?;
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let vectors = console.with_progress(|job| Backend::new(torch, None, job).embed(&texts))?;
    console.json(&vectors)
}
