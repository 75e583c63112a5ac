//! Knows when every suite is sure to load, so that a run need not load those that it leaves out.
//!
//! A run that loads every suite also meets any broken import. That stays settled for as long as
//! only the insides of methods change.

use super::covered::diffs_since;
use crate::change::{ChangeKind, FileDiff, FileStatus};
use crate::domain::{Job, ObjectId};
use crate::store::derived;
use crate::syntax::UnitKind;
use crate::workspace::{ChangeRange, Workspace};

/// Holds the tree on which every suite last loaded.
const LOADED_FILE: &str = "cache.loaded";
const LOADED_VERSION: u64 = 1;

pub fn all_suites_load(workspace: &Workspace, range: &ChangeRange, job: &Job) -> bool {
    let file = workspace.state_dir.join(LOADED_FILE);
    let Some(tree) = derived::load::<ObjectId>(&file, LOADED_VERSION) else {
        return false;
    };
    diffs_since(tree, range, job).is_ok_and(|diffs| diffs.iter().all(changes_only_insides))
}

pub fn note_that_all_suites_load(workspace: &Workspace, tree: ObjectId) {
    let file = workspace.state_dir.join(LOADED_FILE);
    derived::save(&file, LOADED_VERSION, &tree);
}

fn changes_only_insides(diff: &FileDiff) -> bool {
    let Some(outline) = &diff.new.outline else {
        return false;
    };
    diff.status == FileStatus::Modified
        && diff.methods.iter().all(|method| {
            let unit = method.unit.map(|unit| &outline.units[unit]);
            matches!(method.kind, ChangeKind::Edited | ChangeKind::Reformatted)
                && unit.is_some_and(|unit| unit.kind == UnitKind::Method)
        })
}
