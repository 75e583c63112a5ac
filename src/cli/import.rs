//! `import`.

use serde::Serialize;

use super::args;
use super::console::{Console, FAINT, painted, warn};
use crate::coverage::Counts;
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::ops::import::Imported;
use crate::ops::{self, Workspace};

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    kind: &'static str,
    #[serde(flatten)]
    counts: Counts,
    duplicate: bool,
    matched: usize,
    unmatched: &'a [String],
}

pub fn run(workspace: &Workspace, arguments: &args::Import, console: &mut Console) -> Result<()> {
    let reports = console.with_progress(|job| {
        ops::import::reports(
            workspace,
            &arguments.files,
            arguments.commit.as_deref(),
            job,
        )
    })?;
    for report in &reports {
        report
            .warnings
            .iter()
            .for_each(|warning| warn(&format!("{}: {warning}", report.path.display())));
    }
    let root = workspace.repository.root();
    let row = |report: &'_ Imported| {
        let absolute = report.path.canonicalize().unwrap_or_default();
        let path = absolute
            .strip_prefix(root)
            .unwrap_or(&report.path)
            .display()
            .to_string();
        let Imported {
            kind,
            counts,
            duplicate,
            matched,
            ..
        } = *report;
        Row {
            path,
            kind: kind.into_str(),
            counts,
            duplicate,
            matched,
            unmatched: &[],
        }
    };
    let rows: Vec<_> = reports
        .iter()
        .map(|report| Row {
            unmatched: &report.unmatched,
            ..row(report)
        })
        .collect();
    console.result(&serde_json::json!({"reports": rows}), || {
        rows.iter().map(line).collect()
    })
}

fn line(row: &Row) -> String {
    let counts = match row.counts {
        Counts::Tests {
            tests,
            failed,
            skipped,
            broken_suites,
        } => {
            let broken = if broken_suites > 0 {
                format!("; {} failed to load", pluralize(broken_suites, "suite"))
            } else {
                String::new()
            };
            format!(
                "{}, {failed} failed, {skipped} skipped{broken}",
                pluralize(tests, "test")
            )
        }
        Counts::Builds {
            builds,
            failed,
            cancelled,
            errored,
            left_out,
            new,
            ..
        } => {
            let rest = (left_out > 0).then(|| {
                format!("; left out {left_out} that had not ended, or that no push started")
            });
            let endings = format!("{failed} failed, {cancelled} cancelled, {errored} errored");
            format!(
                "{builds} in all, {endings}; {new} new, {} of commits that are here{}",
                row.matched,
                rest.unwrap_or_default()
            )
        }
        Counts::Lines {
            files,
            lines,
            covered,
        } => {
            format!(
                "{covered} of {} covered in {}",
                pluralize(lines, "line"),
                pluralize(files, "file")
            )
        }
    };
    let again = if row.duplicate {
        painted(FAINT, " (imported before, and counted once)")
    } else {
        String::new()
    };
    format!("{}: {}, {counts}{again}", printable(&row.path), row.kind)
}
