//! Loads the recorded coverage and the diffs that show which changed methods each test ran.

use std::collections::BTreeMap;

use crate::change::{self, FileDiff, OutlineDetail};
use crate::domain::{Job, ObjectId, Result};
use crate::impact::{CoveredMethods, ListedTest};
use crate::store::{Record, RunOrigin, StoredRun};
use crate::workspace::{ChangeRange, Workspace};

/// A change, and the tests that ran its methods.
pub struct CoveredChange {
    pub methods: CoveredMethods,
    /// These are the range's own. If it has none, they are what changed since the tests last ran.
    pub diffs: Vec<FileDiff>,
}

pub fn find_covered_methods(
    workspace: &Workspace,
    range: &ChangeRange,
    tests: &[ListedTest],
    job: &Job,
) -> Result<CoveredChange> {
    let own_diffs = diffs_since(range.old_tree, range, job)?;
    let mut methods = CoveredMethods::new(tests);
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        let diffs = own_diffs;
        return Ok(CoveredChange { methods, diffs });
    };

    let objects = range.objects.open()?;
    let mut diffs_by_tree = BTreeMap::new();
    let mut diffs_since_last_run = Vec::new();
    for run in runs_with_footprints(&record)? {
        let tree = run.conditions.tree;
        let since_run = if tree == range.old_tree {
            Some(&own_diffs)
        } else {
            let compare = || diffs_since(tree, range, job).ok();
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

        // The range may start before the run, so its own changes count as well.
        let all_diffs: Vec<_> = since_run.iter().chain(&own_diffs).collect();
        let read_file = |path: &str| objects.file_in(tree, path);
        methods.add_run(tests, &record.observations(run.id)?, &all_diffs, read_file)?;
        if run.is_complete() {
            break;
        }
    }
    let diffs = if own_diffs.is_empty() {
        diffs_since_last_run
    } else {
        own_diffs
    };
    Ok(CoveredChange { methods, diffs })
}

/// The runs that have the coverage of single tests, newest first and without probes.
pub fn runs_with_footprints(record: &Record) -> Result<Vec<StoredRun>> {
    let mut runs = record.runs()?;
    runs.retain(|run| run.has_footprints && run.conditions.origin != RunOrigin::Probe);
    Ok(runs)
}

/// The diffs from a tree to the newer end of the range, with their methods.
pub fn diffs_since(old_tree: ObjectId, range: &ChangeRange, job: &Job) -> Result<Vec<FileDiff>> {
    let mut diffs = change::compare(&range.objects.open()?, old_tree, range.new_tree, job)?;
    let mut files: Vec<_> = diffs.iter_mut().collect();
    change::find_methods(&mut files, OutlineDetail::ChangedUnits, job)?;
    Ok(diffs)
}
