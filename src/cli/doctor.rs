//! `doctor`.

use serde_json::{Map, Value, json};

use super::console::{Console, DOUBTFUL, FAINT, GOOD, painted};
use crate::config::Torch;
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::ops::{self, Workspace};

pub fn run(
    workspace: &Result<Workspace>,
    torch: Result<Torch>,
    console: &mut Console,
) -> Result<()> {
    let findings = ops::doctor::examine(workspace, torch);
    let runner = findings.runner.map(|runner| match &*runner.directory {
        "" => runner.kind.into_str().to_owned(),
        directory => format!("{} in {directory}", runner.kind.into_str()),
    });
    let record = findings.runs.and_then(|runs| {
        let folder = workspace
            .as_ref()
            .map_err(Clone::clone)?
            .state_dir
            .display();
        Ok(format!("{} in {folder}", pluralize(runs, "test run")))
    });
    let tools = findings
        .tools
        .into_iter()
        .map(|tool| (tool.name, tool.found));
    let device = findings
        .torch
        .as_ref()
        .ok()
        .map(|(_, device)| device.clone());
    let torch = findings
        .torch
        .map(|(worker, device)| format!("{} on {device}", worker.display()));
    let rows: Vec<_> = [("runner", runner), ("record", record)]
        .into_iter()
        .chain(tools)
        .chain([("torch", torch)])
        .collect();

    let entry = |found: &Result<String>| match found {
        Ok(found) => json!({"available": true, "found": found}),
        Err(error) => json!({"available": false, "problem": error.message, "hint": error.hint}),
    };
    let mut json: Map<String, Value> = rows
        .iter()
        .map(|(name, found)| ((*name).into(), entry(found)))
        .collect();
    json["torch"]["device"] = device.into();
    let line = |(name, found): &(&str, Result<String>)| match found {
        Ok(found) => format!("{} {name:<9} {}", painted(GOOD, "✓"), printable(found)),
        Err(error) => format!(
            "{} {name:<9} {}",
            painted(DOUBTFUL, "✗"),
            painted(FAINT, printable(&error.one_line()))
        ),
    };
    console.result(&json, || rows.iter().map(line).collect())
}
