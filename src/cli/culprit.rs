//! `culprit`: prints the commits that made tests fail, as text or as JSON.

use serde::Serialize;

use super::args;
use super::console::{BAD, Console, DOUBTFUL, FAINT, painted, warn};
use crate::domain::text::{pluralize, printable};
use crate::domain::{CommitId, Result};
use crate::ops::culprit::{self, Culprit, CulpritReport, CulpritRequest};
use crate::ops::triage::test_names;
use crate::workspace::Workspace;

/// The text names this many of the tests that a commit broke.
const TESTS_SHOWN: usize = 10;

pub fn run(
    mut workspace: Workspace,
    arguments: args::Culprit,
    console: &mut Console,
) -> Result<()> {
    arguments.running.apply(&mut workspace);
    let request = CulpritRequest {
        range: arguments.range,
        tests: test_names(&workspace, &arguments.tests),
        strategy: arguments.strategy,
        runner_arguments: arguments.running.arguments,
    };
    let report = console.with_children(|job| culprit::find(&workspace, &request, job))?;
    for note in &report.notes {
        warn(note);
    }
    let json = SearchJson {
        culprits: report.culprits.iter().map(CulpritJson::new).collect(),
        notes: &report.notes,
        runs: report.run_count,
    };
    console.result(&json, || text_lines(&report))
}

/// What `culprit` prints as JSON.
#[derive(Serialize)]
struct SearchJson<'a> {
    culprits: Vec<CulpritJson<'a>>,
    notes: &'a [String],
    runs: usize,
}

#[derive(Serialize)]
struct CulpritJson<'a> {
    commit: String,
    labelled: bool,
    subject: &'a str,
    tests: Vec<&'a str>,
    unbuilt: Vec<String>,
}

impl<'a> CulpritJson<'a> {
    fn new(culprit: &'a Culprit) -> Self {
        Self {
            commit: culprit.commit.to_string(),
            labelled: culprit.labelled,
            subject: &culprit.subject,
            tests: culprit.tests.iter().map(|test| test.0.as_str()).collect(),
            unbuilt: culprit.unbuilt.iter().map(CommitId::to_string).collect(),
        }
    }
}

fn text_lines(report: &CulpritReport) -> Vec<String> {
    let mut lines: Vec<_> = report.culprits.iter().flat_map(culprit_lines).collect();
    let culprits = pluralize(report.culprits.len(), "culprit");
    let runs = pluralize(report.run_count, "test run");
    lines.push(painted(FAINT, format_args!("{culprits} in {runs}")));
    lines
}

fn culprit_lines(culprit: &Culprit) -> Vec<String> {
    let commit = painted(BAD, culprit.commit.short());
    let mut heading = format!("{commit}  {}", printable(&culprit.subject));
    if culprit.labelled {
        heading += &painted(FAINT, "  (labelled defective)");
    }

    let mut lines = vec![heading];
    for test in culprit.tests.iter().take(TESTS_SHOWN) {
        lines.push(format!("    breaks {}", printable(&test.0)));
    }
    if culprit.tests.len() > TESTS_SHOWN {
        let more = culprit.tests.len() - TESTS_SHOWN;
        lines.push(format!("    and {more} more"));
    }
    if !culprit.unbuilt.is_empty() {
        let unbuilt: Vec<_> = culprit.unbuilt.iter().map(CommitId::short).collect();
        let unbuilt = unbuilt.join(", ");
        let doubt = format!("    or one just before it that does not build: {unbuilt}");
        lines.push(painted(DOUBTFUL, doubt));
    }
    lines
}
