//! Prints what `doctor` found, one row for each thing that forewarn can use.

use std::collections::BTreeMap;

use serde::Serialize;

use super::console::{Console, DOUBTFUL, FAINT, GOOD, painted};
use crate::config::Torch;
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::ops::doctor::Diagnosis;
use crate::ops::{self, Workspace};

/// One thing that was looked for.
struct Row {
    name: &'static str,
    found: Result<String>,
    /// Only the worker's row has this.
    worker: Option<WorkerJson>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    available: bool,
    #[serde(flatten)]
    worker: Option<&'a WorkerJson>,
    #[serde(flatten)]
    detail: DetailJson<'a>,
}

#[derive(Serialize)]
struct WorkerJson {
    device: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum DetailJson<'a> {
    Found {
        found: &'a str,
    },
    Missing {
        hint: Option<&'a str>,
        problem: &'a str,
    },
}

pub fn run(
    workspace: &Result<Workspace>,
    torch: Result<Torch>,
    console: &mut Console,
) -> Result<()> {
    let rows = rows(ops::doctor::examine(workspace, torch));
    let json: BTreeMap<_, _> = rows.iter().map(|row| (row.name, row.json())).collect();
    console.result(&json, || rows.iter().map(Row::line).collect())
}

fn rows(diagnosis: Diagnosis) -> Vec<Row> {
    let runner = diagnosis
        .runner
        .map(|runner| match runner.directory.as_str() {
            "" => runner.name.to_owned(),
            directory => format!("{} in {directory}", runner.name),
        });
    let record = diagnosis.record.map(|record| {
        format!(
            "{} in {}",
            pluralize(record.run_count, "test run"),
            record.folder.display()
        )
    });
    let device = diagnosis
        .worker
        .as_ref()
        .ok()
        .map(|worker| worker.device.clone());
    let worker = diagnosis
        .worker
        .map(|worker| format!("{} on {}", worker.program.display(), worker.device));

    let mut rows = vec![Row::new("runner", runner), Row::new("record", record)];
    for tool in diagnosis.tools {
        rows.push(Row::new(tool.name, tool.found));
    }
    rows.push(Row {
        worker: Some(WorkerJson { device }),
        ..Row::new("torch", worker)
    });
    rows
}

impl Row {
    fn new(name: &'static str, found: Result<String>) -> Self {
        Self {
            name,
            found,
            worker: None,
        }
    }

    fn json(&self) -> RowJson<'_> {
        let detail = match &self.found {
            Ok(found) => DetailJson::Found { found },
            Err(error) => DetailJson::Missing {
                hint: error.hint.as_deref(),
                problem: &error.message,
            },
        };
        RowJson {
            available: self.found.is_ok(),
            worker: self.worker.as_ref(),
            detail,
        }
    }

    fn line(&self) -> String {
        let name = self.name;
        match &self.found {
            Ok(found) => format!("{} {name:<9} {}", painted(GOOD, "✓"), printable(found)),
            Err(error) => {
                let problem = painted(FAINT, printable(&error.one_line()));
                format!("{} {name:<9} {problem}", painted(DOUBTFUL, "✗"))
            }
        }
    }
}
