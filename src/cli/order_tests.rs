//! `order tests`.

use std::collections::HashSet;

use serde::Serialize;

use super::args::{Format, OrderTests};
use super::console::{Console, DOUBTFUL, FAINT, painted, write_out};
use super::export::csv_bytes;
use crate::config::RunnerKind;
use crate::domain::text::{escape_formula, percent, pluralize, printable};
use crate::domain::{Error, Result, TestId};
use crate::ops::Workspace;
use crate::ops::order::{self, Ordered, Question};

const SHOWN: usize = 20;

#[derive(Serialize)]
struct Row<'a> {
    id: &'a TestId,
    probability: f32,
    reasons: &'a [String],
    seconds: Option<f32>,
    flaky: bool,
    affected: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    tests: Vec<Row<'a>>,
}

pub fn run(workspace: &Workspace, arguments: OrderTests, console: &mut Console) -> Result<()> {
    let question = Question {
        range: arguments.range,
        plan: arguments.plan,
        settings: arguments.ordering.settings(),
    };
    let mut tests = console
        .with_progress(|job| order::tests(workspace, &question, job))?
        .tests;
    tests.retain(|test| test.affected || !arguments.affected);
    let total = tests.len();
    tests.truncate(arguments.limit.unwrap_or(total));
    if let Some(out) = &arguments.out {
        write_out(out, &question.plan, &csv(&tests)?)?;
    }
    match (arguments.runner, console.format) {
        (Some(runner), _) => console.raw(for_runner(runner, &tests)?.as_bytes()),
        (None, Format::Csv) => console.raw(&csv(&tests)?),
        _ => {
            let rows = tests.iter().map(
                |Ordered {
                     id,
                     probability,
                     reasons,
                     seconds,
                     flaky,
                     affected,
                     ..
                 }| Row {
                    id,
                    probability: *probability,
                    reasons,
                    seconds: *seconds,
                    flaky: *flaky,
                    affected: *affected,
                },
            );
            let shown = arguments
                .limit
                .or(question.plan.as_ref().map(|_| total))
                .unwrap_or(SHOWN)
                .min(tests.len());
            console.result(
                &Report {
                    tests: rows.collect(),
                },
                || lines(&tests[..shown], total),
            )
        }
    }
}

fn lines(tests: &[Ordered], total: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for test in tests {
        let title = test
            .manual
            .as_ref()
            .map(|manual| format!("  {}", printable(&manual.title)))
            .unwrap_or_default();
        let flaky = if test.flaky {
            painted(DOUBTFUL, "  flaky")
        } else {
            String::new()
        };
        lines.push(format!(
            "{:>4}  {}{title}{flaky}",
            percent(test.probability.into()),
            printable(&test.id.0)
        ));
        lines.push(format!(
            "      {}",
            painted(FAINT, printable(&test.reasons.join("; ")))
        ));
    }
    lines.extend((total > tests.len()).then(|| {
        painted(
            FAINT,
            format_args!(
                "and {}; -n shows more",
                pluralize(total - tests.len(), "more test")
            ),
        )
    }));
    lines.extend(
        (total == 0).then(|| {
            "No test to order. `forewarn import` takes other runners' results, and --plan a manual plan.".into()
        }),
    );
    lines
}

/// The status column is for the tester to fill in, and to import afterwards.
fn csv(tests: &[Ordered]) -> Result<Vec<u8>> {
    let row = |(rank, test): (usize, &Ordered)| {
        let (title, steps) = test
            .manual
            .as_ref()
            .map_or(("", ""), |manual| (&manual.title, &manual.steps));
        let cells = [
            &rank.to_string(),
            &test.id.0,
            title,
            steps,
            &format!("{:.4}", test.probability),
            &test.reasons.join("; "),
            "",
        ];
        cells.map(escape_formula).to_vec()
    };
    csv_bytes(
        &[
            "rank",
            "id",
            "title",
            "steps",
            "probability",
            "reasons",
            "status",
        ],
        (1..).zip(tests).map(row),
    )
}

/// One argument a line.
fn for_runner(runner: RunnerKind, tests: &[Ordered]) -> Result<String> {
    let mut seen = HashSet::new();
    let functions = tests
        .iter()
        .map(|test| test.id.without_parameters())
        .filter(|function| seen.insert(*function));
    let arguments: Vec<String> = match runner {
        RunnerKind::Pytest => tests.iter().map(|test| test.id.0.clone()).collect(),
        RunnerKind::Maven if tests.is_empty() => Vec::new(),
        RunnerKind::Maven => vec![format!(
            "-Dtest={}",
            functions.collect::<Vec<_>>().join(",")
        )],
        RunnerKind::Gradle => functions
            .map(|function| format!("--tests={}", function.replace('#', ".")))
            .collect(),
        RunnerKind::Command => return Err(Error::input("--for takes pytest, maven or gradle")),
    };
    Ok(arguments
        .iter()
        .map(|argument| printable(argument) + "\n")
        .collect())
}
