//! `forget`: takes a run of tests off the record, such as one that was made with a wrong setup.

use crate::domain::{Error, Result};
pub use crate::store::StoredRun;
use crate::store::{Record, RunOrigin};
use crate::workspace::Workspace;

/// The runs that the user made or imported, newest first.
pub fn users_runs(workspace: &Workspace) -> Result<Vec<StoredRun>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Vec::new());
    };
    let mut runs = record.runs()?;
    runs.retain(|run| run.conditions.origin != RunOrigin::Probe);
    Ok(runs)
}

/// Forgets the run with this number, or else the newest that no tester entered by hand. The probes that followed it go too, since
/// they were made to explain it and had the same setup.
pub fn forget(workspace: &Workspace, number: Option<i64>) -> Result<StoredRun> {
    let runs = users_runs(workspace)?;
    let is_wanted = |run: &StoredRun| match number {
        Some(number) => run.id == number,
        None => run.conditions.origin != RunOrigin::Manual,
    };
    let Some(index) = runs.iter().position(is_wanted) else {
        return Err(match number {
            Some(number) => Error::input(format!("there is no run {number}"))
                .hint("`forewarn forget --list` shows the runs"),
            None => Error::input("no run is on record"),
        });
    };
    // The newer runs come before it in the list.
    let next_id = runs[..index].last().map_or(i64::MAX, |next| next.id);
    let record = Record::open(&workspace.state_dir)?;
    let ids = record.runs()?.into_iter().map(|run| run.id);
    let forgotten: Vec<_> = ids
        .filter(|id| (runs[index].id..next_id).contains(id))
        .collect();
    record.delete_runs(&forgotten)?;
    Ok(runs[index].clone())
}
