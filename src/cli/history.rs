//! The commands `index`, which brings the index level with HEAD, and `label`, which records that a
//! commit is defective or clean.

use serde::Serialize;

use super::console::Console;
use crate::domain::text::{pluralize, printable};
use crate::domain::{CommitLabel, Result};
use crate::ops::{self, Workspace};

#[derive(Serialize)]
struct IndexJson {
    commits: usize,
    new: usize,
}

#[derive(Serialize)]
struct LabelJson {
    commit: String,
    label: Option<&'static str>,
}

/// When the hook starts this in the background, the DQN selector is not trained.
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
    let json = IndexJson {
        commits: counts.commits,
        new: counts.new,
    };
    let commits = pluralize(counts.commits, "commit");
    let line = format!("Indexed {commits} ({} new).", counts.new);
    console.result(&json, || vec![line])
}

/// A `label` of `None` withdraws the commit's label.
pub fn label(
    workspace: &Workspace,
    revision: &str,
    label: Option<CommitLabel>,
    console: &mut Console,
) -> Result<()> {
    let id = workspace.repository.resolve(revision)?;
    let subject = ops::label::record(workspace, id, label)?;
    let json = LabelJson {
        commit: id.to_string(),
        label: label.map(|label| label.into_str()),
    };
    let action = match label {
        Some(label) => format!("Labelled {}:", label.into_str()),
        None => "Withdrew the label of".into(),
    };
    let line = format!("{action} {} {}", id.short(), printable(&subject));
    console.result(&json, || vec![line])
}
