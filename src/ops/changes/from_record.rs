//! Loads the stored coverage that best describes a tree.

use super::left_out_tests;
use super::tree_coverage::TreeCoverage;
use crate::coverage::select_runs;
use crate::domain::{Coverage, Job, ObjectId, Result, Role, merge_coverage};
use crate::git::{ObjectStore, Objects};
use crate::languages::role_of;
use crate::store::Record;
use crate::workspace::Workspace;

pub(super) fn load(
    workspace: &Workspace,
    objects: &ObjectStore,
    tree: ObjectId,
    job: &Job,
) -> Result<TreeCoverage> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(TreeCoverage::default());
    };
    let runs = record.runs()?;
    let objects = objects.open()?;
    let selection = select_runs(&runs, tree, |other| differing_code(&objects, other, tree));

    let mut files = Coverage::new();
    for run in &selection.runs {
        merge_coverage(&mut files, record.coverage(run.id)?);
    }
    let runs = &selection.runs;
    if let Some(newest) = runs.first()
        && !runs.iter().any(|run| run.conditions.is_full_run)
    {
        let tested_tree = newest.conditions.tree;
        left_out_tests::add_their_lines(&mut files, runs, &record, &objects, tested_tree, job)?;
    }
    for path in &selection.outdated_files {
        files.remove(path);
    }
    Ok(TreeCoverage {
        files,
        stale_reason: selection.stale_reason(),
        full_run_arguments: selection.full_run_arguments.map(<[String]>::to_vec),
        notes: Vec::new(),
    })
}

/// The code and test files that differ, or `None` if a tree can no longer be read.
fn differing_code(objects: &Objects, old: ObjectId, new: ObjectId) -> Option<Vec<String>> {
    let changes = objects.changes_without_renames(old, new).ok()?;
    let paths = changes
        .iter()
        .map(|change| change.path())
        .filter(|path| matches!(role_of(path), Role::Code | Role::Test));
    Some(paths.map(String::from).collect())
}
