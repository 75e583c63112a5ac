//! Loads the recorded coverage and the diffs from which a change's impact is judged.

use std::collections::BTreeMap;

use crate::change::{self, FileDiff, OutlineDetail};
use crate::domain::{Job, ObjectId, Result};
use crate::impact::{Impact, Inventory, ListedTest, Reach};
use crate::store::{Record, RunOrigin, StoredRun};
use crate::workspace::{ChangeRange, Workspace};

/// A change, and the tests that it can affect.
pub struct AssessedChange {
    pub impact: Impact,
    /// These are the range's own. If it has none, they are what changed since the tests last ran.
    pub diffs: Vec<FileDiff>,
}

/// Holds the change against recorded coverage, from the newest run back to the last complete one.
pub fn assess(
    workspace: &Workspace,
    range: &ChangeRange,
    inventory: &Inventory,
    tests: &[ListedTest],
    job: &Job,
) -> Result<AssessedChange> {
    let record = Record::open_if_present(&workspace.state_dir)?;
    let mut runs = match &record {
        Some(record) => record.runs()?,
        None => Vec::new(),
    };
    runs.retain(|run| run.has_footprints);
    // Whole outlines take longer, and are needed only to hold coverage against.
    let detail = if runs.is_empty() {
        OutlineDetail::ChangedUnits
    } else {
        OutlineDetail::AllUnits
    };
    let own_diffs = diffs_since(range.old_tree, range, detail, job)?;
    let mut impact = Impact::new(tests);
    let Some(record) = record else {
        let diffs = own_diffs;
        return Ok(AssessedChange { impact, diffs });
    };

    let objects = range.objects.open()?;
    let mut diffs_by_tree = BTreeMap::new();
    let mut diffs_since_last_run = Vec::new();
    for run in runs.iter().filter(|run| !is_probe(run)) {
        let tree = run.conditions.tree;
        let since_run = if tree == range.old_tree {
            Some(&own_diffs)
        } else {
            let compare = || diffs_since(tree, range, detail, job).ok();
            diffs_by_tree.entry(tree).or_insert_with(compare).as_ref()
        };
        job.check_cancelled()?;
        // A tree that git has dropped cannot be compared, and its coverage is of no use.
        let Some(since_run) = since_run else {
            continue;
        };
        if own_diffs.is_empty() && diffs_since_last_run.is_empty() {
            diffs_since_last_run.clone_from(since_run);
        }

        let observations = record.observations(run.id)?;
        // The range may start before the run, so its own changes count as well.
        let all_diffs = since_run.iter().chain(&own_diffs);
        let read_file = |path: &str| objects.file_in(tree, path);
        let reach = Reach::of(all_diffs, &observations.outside_tests, inventory, read_file)?;
        impact.add_run(tests, &observations, &reach);
        if run.is_complete() {
            break;
        }
    }
    let diffs = if own_diffs.is_empty() {
        diffs_since_last_run
    } else {
        own_diffs
    };
    Ok(AssessedChange { impact, diffs })
}

fn is_probe(run: &StoredRun) -> bool {
    run.conditions.origin == RunOrigin::Probe
}

/// The diffs from a tree to the newer end of the range, with their methods.
fn diffs_since(
    old_tree: ObjectId,
    range: &ChangeRange,
    detail: OutlineDetail,
    job: &Job,
) -> Result<Vec<FileDiff>> {
    let mut diffs = change::compare(&range.objects.open()?, old_tree, range.new_tree, job)?;
    let mut files: Vec<_> = diffs.iter_mut().collect();
    change::find_methods(&mut files, detail, job)?;
    Ok(diffs)
}
