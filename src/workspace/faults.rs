//! How fault-prone each file is, by the fixes among the newest commits. Needs no index.

use std::collections::HashMap;

use crate::domain::{CommitId, Job, Result};
use crate::git::Revisions;
use crate::history::fixes;
use crate::workspace::Workspace;

const COMMITS_READ: usize = 3000;
/// In commits.
const HALF_LIFE: f64 = 1000.0;
/// A fix of more files says little of any.
const SWEEPING: usize = 50;
/// So many recent fixes give a half.
const FIXES_FOR_HALF: f64 = 3.0;

pub fn by_path(
    workspace: &Workspace,
    tip: Option<CommitId>,
    job: &Job,
) -> Result<HashMap<String, f64>> {
    let (repository, mut fixed) = (&workspace.repository, HashMap::<String, f64>::new());
    let Some(tip) = tip else { return Ok(fixed) };
    let objects = repository.objects.open()?;
    let commits = repository.list(
        &Revisions {
            tips: vec![tip],
            hidden: Vec::new(),
        },
        Some(COMMITS_READ),
    )?;
    for (age, id) in commits.into_iter().enumerate() {
        job.check_cancelled()?;
        let commit = objects.commit(id)?;
        let is_fix = fixes::recognize(
            &commit.message,
            workspace.config.history.fix_pattern.as_ref(),
        )
        .is_some();
        let Some(parent) = commit.parents.first().filter(|_| is_fix) else {
            continue;
        };
        let changes = objects.changes_without_renames(objects.tree_of(*parent)?, commit.tree)?;
        for change in changes
            .iter()
            .filter(|change| change.old.is_some() && changes.len() <= SWEEPING)
        {
            *fixed.entry(change.path().into()).or_default() += 0.5_f64.powf(age as f64 / HALF_LIFE);
        }
    }
    fixed
        .values_mut()
        .for_each(|fixes| *fixes /= *fixes + FIXES_FOR_HALF);
    Ok(fixed)
}
