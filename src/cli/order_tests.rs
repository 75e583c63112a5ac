//! `order tests`: prints the tests in order, as text, JSON, CSV or a runner's arguments.

use serde::Serialize;

use super::args::{Format, OrderTests};
use super::console::{Console, DOUBTFUL, FAINT, painted, write_out};
use super::export::csv_bytes;
use crate::domain::text::{escape_formula, list_with_or, percent, pluralize, printable};
use crate::domain::{Error, Result};
use crate::language::runner::Runner;
use crate::languages;
use crate::ops::order::{self, OrderRequest, OrderedTest};
use crate::workspace::Workspace;

/// Without `--limit`, the text shows this many automated tests. A manual plan is shown whole.
const TESTS_SHOWN: usize = 20;

/// The status column is left empty, for the tester to fill in and to import afterwards.
const CSV_COLUMNS: [&str; 7] = [
    "rank",
    "id",
    "title",
    "steps",
    "probability",
    "reasons",
    "status",
];

const NO_TESTS_MESSAGE: &str =
    "No test to order. `forewarn import` takes other runners' results, and --plan a manual plan.";

pub fn run(workspace: &Workspace, arguments: OrderTests, console: &mut Console) -> Result<()> {
    let request = OrderRequest {
        range: arguments.range.clone(),
        plan: arguments.plan.clone(),
        settings: arguments.ordering.settings(),
    };
    let order = console.with_progress(|job| order::tests(workspace, &request, job))?;
    let mut tests = order.tests;
    let has_tests = !tests.is_empty();
    if arguments.affected {
        tests.retain(|test| test.affected);
    }
    let total = tests.len();
    if let Some(limit) = arguments.limit {
        tests.truncate(limit);
    }

    if let Some(out) = &arguments.out {
        write_out(out, &request.plan, &csv(&tests)?)?;
    }
    if let Some(runner) = arguments.runner {
        return console.raw(argument_lines(runner, &tests)?.as_bytes());
    }
    if console.format == Format::Csv {
        return console.raw(&csv(&tests)?);
    }
    let mut shown = tests.len();
    if arguments.limit.is_none() && request.plan.is_none() {
        shown = shown.min(TESTS_SHOWN);
    }
    let json = OrderJson {
        tests: tests.iter().map(TestJson::new).collect(),
    };
    if has_tests && total == 0 {
        return console.result(&json, || vec!["The change affects no test.".into()]);
    }
    console.result(&json, || text_lines(&tests[..shown], total))
}

/// What `order tests` prints as JSON.
#[derive(Serialize)]
struct OrderJson<'a> {
    tests: Vec<TestJson<'a>>,
}

#[derive(Serialize)]
struct TestJson<'a> {
    id: &'a str,
    probability: f32,
    reasons: &'a [String],
    seconds: Option<f32>,
    flaky: bool,
    affected: bool,
}

impl<'a> TestJson<'a> {
    fn new(test: &'a OrderedTest) -> Self {
        Self {
            id: &test.id.0,
            probability: test.probability,
            reasons: &test.reasons,
            seconds: test.seconds,
            flaky: test.flaky,
            affected: test.affected,
        }
    }
}

/// `total` also counts the tests that are not shown.
fn text_lines(shown: &[OrderedTest], total: usize) -> Vec<String> {
    if total == 0 {
        return vec![NO_TESTS_MESSAGE.into()];
    }
    let mut lines = Vec::new();
    for test in shown {
        lines.push(heading_line(test));
        let reasons = printable(&test.reasons.join("; "));
        lines.push(format!("      {}", painted(FAINT, reasons)));
    }
    if total > shown.len() {
        let more = pluralize(total - shown.len(), "more test");
        lines.push(painted(FAINT, format_args!("and {more}; -n shows more")));
    }
    lines
}

fn heading_line(test: &OrderedTest) -> String {
    let chance = percent(test.probability.into());
    let mut line = format!("{chance:>4}  {}", printable(&test.id.0));
    if let Some(manual) = &test.manual {
        line += &format!("  {}", printable(&manual.title));
    }
    if test.flaky {
        line += &painted(DOUBTFUL, "  flaky");
    }
    line
}

fn csv(tests: &[OrderedTest]) -> Result<Vec<u8>> {
    let rows = (1..).zip(tests).map(|(rank, test)| csv_row(rank, test));
    csv_bytes(&CSV_COLUMNS, rows)
}

fn csv_row(rank: usize, test: &OrderedTest) -> Vec<String> {
    let manual = test.manual.as_deref();
    let cells: [&str; CSV_COLUMNS.len()] = [
        &rank.to_string(),
        &test.id.0,
        manual.map_or("", |manual| &manual.title),
        manual.map_or("", |manual| &manual.steps),
        &format!("{:.4}", test.probability),
        &test.reasons.join("; "),
        "",
    ];
    cells.map(escape_formula).into()
}

/// The arguments that make the runner run these tests, one on each line.
fn argument_lines(runner: &dyn Runner, tests: &[OrderedTest]) -> Result<String> {
    let ids: Vec<_> = tests.iter().map(|test| &test.id).collect();
    let Some(arguments) = runner.selection_arguments(&ids) else {
        let names: Vec<_> = languages::own_runners().map(Runner::name).collect();
        let message = format!("--for takes {}", list_with_or(&names));
        return Err(Error::input(message));
    };
    let lines = arguments.iter().map(|argument| printable(argument) + "\n");
    Ok(lines.collect())
}
