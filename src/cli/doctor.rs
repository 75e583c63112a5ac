//! Prints what `doctor` found, one row for each thing that this project can use. The JSON also has
//! the tools of other languages and runners.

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
    is_needed: bool,
    /// What it would add, if it is missing.
    benefit: Option<&'static str>,
    /// The folder of the project that it is for, if the repository has several.
    project: Option<String>,
    /// Only the worker's row has this.
    worker: Option<WorkerJson>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    available: bool,
    needed: bool,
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
    // Where several projects have a tool of one name, the one that lacks it stands.
    let mut ranked: Vec<_> = rows.iter().collect();
    ranked.sort_by_key(|row| (row.is_needed, row.found.is_err()));
    let json: BTreeMap<_, _> = ranked.iter().map(|row| (row.name, row.json())).collect();
    let needed = rows.iter().filter(|row| row.is_needed);
    console.result(&json, || needed.flat_map(Row::lines).collect())
}

fn rows(diagnosis: Diagnosis) -> Vec<Row> {
    let runner = diagnosis.runners.map(|runners| runners.join(", "));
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
    for finding in diagnosis.tools {
        rows.push(Row {
            is_needed: finding.is_needed,
            benefit: Some(finding.tool.benefit),
            project: finding.project,
            ..Row::new(finding.tool.name, finding.tool.found)
        });
    }
    rows.push(Row {
        benefit: Some("add the neural methods, which no command uses by default"),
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
            is_needed: true,
            benefit: None,
            project: None,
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
            needed: self.is_needed,
            worker: self.worker.as_ref(),
            detail,
        }
    }

    fn lines(&self) -> Vec<String> {
        let name = self.name;
        let project = match self.project.as_deref() {
            None | Some("") => String::new(),
            Some(folder) => format!("for {}: ", printable(folder)),
        };
        let error = match &self.found {
            Ok(found) => {
                let mark = painted(GOOD, "✓");
                return vec![format!("{mark} {name:<9} {project}{}", printable(found))];
            }
            Err(error) => error,
        };
        let mark = painted(DOUBTFUL, "✗");
        let problem = painted(FAINT, printable(&error.one_line()));
        let mut lines = vec![format!("{mark} {name:<9} {project}{problem}")];
        if let Some(benefit) = self.benefit {
            lines.push(format!("{:<11} it would {benefit}", ""));
        }
        lines
    }
}
