//! `index` and `label`.

use serde_json::json;

use super::console::Console;
use crate::domain::text::{pluralize, printable};
use crate::domain::{CommitLabel, Result};
use crate::ops::{self, Workspace};

pub fn index(
    workspace: &Workspace,
    rebuild: bool,
    for_hook: bool,
    console: &mut Console,
) -> Result<()> {
    let counts = console.with_progress(|job| ops::index::update(workspace, rebuild, job))?;
    if !for_hook {
        console.with_progress(|job| ops::selector::train(workspace, job))?;
    }
    console.result(
        &json!({"commits": counts.commits, "new": counts.new}),
        || {
            vec![format!(
                "Indexed {} ({} new).",
                pluralize(counts.commits, "commit"),
                counts.new
            )]
        },
    )
}

pub fn label(
    workspace: &Workspace,
    revision: &str,
    verdict: Option<CommitLabel>,
    console: &mut Console,
) -> Result<()> {
    let id = workspace.repository.resolve(revision)?;
    let subject = ops::label::record(workspace, id, verdict)?;
    console.result(
        &json!({"commit": id.to_string(), "label": verdict.map(CommitLabel::into_str)}),
        || {
            let done = verdict.map_or("Withdrew the label of".into(), |verdict| {
                format!("Labelled {}:", verdict.into_str())
            });
            vec![format!("{done} {} {}", id.short(), printable(&subject))]
        },
    )
}
