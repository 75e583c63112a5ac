//! `eval builds`.

use serde_json::json;

use super::args::EvalBuilds;
use super::console::{BOLD, Console, FAINT, painted, write_out};
use super::export::csv_bytes;
use crate::ci::backtest::{self, ClassScores, Scores};
use crate::domain::Result;
use crate::domain::text::{escape_formula, pluralize};
use crate::ops::Workspace;

pub fn run(
    workspace: impl Fn() -> Result<Workspace>,
    arguments: &EvalBuilds,
    console: &mut Console,
) -> Result<()> {
    let (builds, backtest) = console.with_progress(|job| {
        let builds = super::ci::builds(arguments.builds.as_deref(), workspace, job)?;
        backtest::run(&builds, job).map(|backtest| (builds, backtest))
    })?;
    if let Some(out) = &arguments.out {
        let rows = builds[backtest.warm_up..].iter().zip(&backtest.predictions);
        let rows = rows.map(|(build, [ours, _])| {
            vec![escape_formula(&build.id), (ours.score as f32).to_string()]
        });
        write_out(
            out,
            &arguments.builds,
            &csv_bytes(&["build", "probability"], rows)?,
        )?;
    }
    let (all, first) = (backtest.scores(false), backtest.scores(true));
    let both = |[ours, previous]: &[Scores; 2]| json!({"model": ours, "previous": previous});
    let mut report = json!({"builds": builds.len(), "scored": backtest.scored().len(), "first_failures": both(&first)});
    [report["model"], report["previous"]] = all.each_ref().map(|scores| json!(scores));
    console.result(&report, || {
        let columns = ["prec.", "recall", "F1", "F2"]
            .map(|name| format!("{name:>7}"))
            .concat();
        let (scored, failed) = (
            pluralize(backtest.scored().len(), "build"),
            all[0].failed.count,
        );
        let lines = [
            format!("The newest {scored} of {}; {failed} failed.", builds.len()),
            "Each was predicted only from builds that had finished.".into(),
            String::new(),
            painted(
                FAINT,
                format_args!("{:23}{:>28}{:>28}", "", "failed builds", "passed builds"),
            ),
            painted(
                BOLD,
                format_args!("{:16}{:>7}{columns}{columns}", "", "AUC"),
            ),
            row("forewarn", &all[0]),
            row("same as previous", &all[1]),
            String::new(),
            painted(
                BOLD,
                format_args!(
                    "After a pass, where the {} are",
                    pluralize(first[0].failed.count, "first failure")
                ),
            ),
            row("forewarn", &first[0]),
            row("same as previous", &first[1]),
        ];
        lines
            .into_iter()
            .chain(backtest.caveat().map(|caveat| painted(FAINT, caveat)))
            .collect()
    })
}

fn row(name: &str, scores: &Scores) -> String {
    let of_class = |class: &ClassScores| [class.precision, class.recall, class.f1, class.f2];
    let figures = [scores.auc]
        .into_iter()
        .chain(of_class(&scores.failed))
        .chain(of_class(&scores.passed));
    let cells = figures
        .map(|figure| figure.map_or(format!("{:>7}", "-"), |figure| format!("{figure:>7.3}")));
    format!("{name:16}{}", cells.collect::<String>())
}
