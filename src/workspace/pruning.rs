//! Keeps the stored data from growing without end.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::open::Workspace;
use crate::domain::{Result, time};
use crate::store::Record;

/// Drops old coverage, and the snapshots of uncommitted work that only it needed.
pub fn prune(workspace: &Workspace, record: &Record) -> Result<()> {
    record.prune_coverage(workspace.config.test.keep_coverage.get())?;
    let limit = age_limit_of_kept_objects(record)?;
    for entry in walkdir::WalkDir::new(workspace.kept_objects())
        .into_iter()
        .flatten()
    {
        let Ok(metadata) = entry.metadata() else {
            continue;
        };
        if metadata.is_file() && metadata.modified().is_ok_and(|modified| modified < limit) {
            // Another process may have removed it first.
            let _ = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// No run that is still of use needs an object that was last touched before this time.
fn age_limit_of_kept_objects(record: &Record) -> Result<SystemTime> {
    let runs = record.runs()?;
    let dirty_runs_newest_first = runs
        .iter()
        .filter(|run| run.conditions.has_uncommitted_work);
    let oldest_needed = dirty_runs_newest_first
        .enumerate()
        .filter(|(age, run)| *age == 0 || run.has_coverage || run.has_footprints)
        .map(|(_, run)| run.conditions.recorded_at)
        .min()
        .unwrap_or_else(time::now);
    // Git touches every object of a snapshot as it is taken, which is less than a day before its
    // run is recorded.
    let seconds = (oldest_needed - time::DAY).max(0).cast_unsigned();
    Ok(UNIX_EPOCH + Duration::from_secs(seconds))
}
