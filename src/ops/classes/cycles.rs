//! Finds the dependency cycles that a change adds, for `check` and `diff`.

use std::path::Path;

use crate::change::FileDiff;
use crate::deps::classes::{self, ChangedSource, ChangedSources, NewCycle};
use crate::domain::{Job, Result};
use crate::workspace::wirings::{Wirings, class_files};
use crate::workspace::{ChangeRange, Workspace};

/// Gives `None` if the tree has more than `most_files` files of classes.
pub fn added_by<'a>(
    workspace: &Workspace,
    range: &ChangeRange,
    diffs: impl Iterator<Item = &'a FileDiff>,
    most_files: usize,
    job: &Job,
) -> Result<Option<Vec<NewCycle>>> {
    let everywhere = Path::new("");
    let mut changed = ChangedSources::new();
    for diff in diffs.filter(|diff| classes::is_production_source(&diff.path, everywhere)) {
        let source = ChangedSource {
            old_path: diff.old_path(),
            changed_lines: diff.changed_lines(),
        };
        if !source.changed_lines.is_empty() {
            changed.insert(&diff.path, source);
        }
    }
    if changed.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let objects = range.objects.open()?;
    let new_files = class_files(&objects, range.new_tree, everywhere)?;
    if new_files.len() > most_files {
        return Ok(None);
    }

    let mut wirings = Wirings::load(workspace);
    let new = wirings.graph_of(new_files, &objects, job)?;
    let mut cycles = Vec::new();
    if classes::has_cycle_through(&new, &changed) {
        let old_files = class_files(&objects, range.old_tree, everywhere)?;
        let old = wirings.graph_of(old_files, &objects, job)?;
        cycles = classes::new_cycles(&old, &new, &changed);
    }
    wirings.save();
    Ok(Some(cycles))
}
