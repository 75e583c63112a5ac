//! The stored coverage that best describes a tree.

use std::collections::HashMap;

use super::{ChangeRange, Measured};
use crate::domain::text::pluralize;
use crate::domain::{Coverage, ObjectId, Result, Role, merge_coverage};
use crate::languages::role_of;
use crate::store::{Record, RunOrigin, StoredRun};
use crate::workspace::Workspace;

/// Older runs count only for the very tree that they ran on.
const RECENT_RUNS: usize = 20;

pub fn measured(workspace: &Workspace, span: &ChangeRange, tree: ObjectId) -> Result<Measured> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Measured::default());
    };
    let mut runs = record.runs()?;
    runs.retain(|run| {
        run.has_coverage
            && (run.conditions.origin != RunOrigin::Probe || run.conditions.is_full_run)
    });
    let mut fresh: Vec<_> = runs
        .iter()
        .filter(|run| run.conditions.tree == tree)
        .collect();

    // The code and test files that differ, for each recent tree that can still be read.
    let mut differences = HashMap::new();
    if !fresh.iter().any(|run| run.conditions.is_full_run) {
        let objects = span.objects.open()?;
        for run in runs
            .iter()
            .take(RECENT_RUNS)
            .filter(|run| run.conditions.tree != tree)
        {
            let differing = differences.entry(run.conditions.tree).or_insert_with(|| {
                let changes = objects
                    .changes_without_renames(run.conditions.tree, tree)
                    .ok()?;
                let paths = changes.into_iter().map(|change| change.path().to_owned());
                Some(
                    paths
                        .filter(|path| matches!(role_of(path), Role::Code | Role::Test))
                        .collect::<Vec<_>>(),
                )
            });
            fresh.extend(differing.as_ref().is_some_and(Vec::is_empty).then_some(run));
        }
    }
    if !fresh.is_empty() {
        let whole = fresh
            .iter()
            .filter(|run| run.conditions.is_full_run)
            .map(|run| &run.conditions.arguments);
        let whole_with = whole.min_by_key(|arguments| arguments.len()).cloned();
        return Ok(Measured {
            coverage: union(&record, &fresh)?,
            whole_with,
            ..Measured::default()
        });
    }

    let readable = runs.iter().filter_map(|run| {
        Some((
            run.conditions.tree,
            differences.get(&run.conditions.tree)?.as_ref()?,
        ))
    });
    let Some((nearest, differing)) = readable.min_by_key(|(_, differing)| differing.len()) else {
        return Ok(Measured::default());
    };
    let mut coverage = union(
        &record,
        &runs
            .iter()
            .filter(|run| run.conditions.tree == nearest)
            .collect::<Vec<_>>(),
    )?;
    differing
        .iter()
        .for_each(|path| drop(coverage.remove(path)));
    let others = if differing.len() > 1 {
        format!(" and {}", pluralize(differing.len() - 1, "other file"))
    } else {
        String::new()
    };
    let stale = format!(
        "it was recorded with another version of {}{others}",
        differing[0]
    );
    Ok(Measured {
        coverage,
        stale: Some(stale),
        ..Measured::default()
    })
}

/// Shards and partial runs add up. A run of ours replaces earlier ones that were made the same way.
fn union(record: &Record, newest_first: &[&StoredRun]) -> Result<Coverage> {
    let (mut coverage, mut replaced) = (Coverage::new(), Vec::new());
    for run in newest_first {
        if run.conditions.origin != RunOrigin::Import {
            if replaced.contains(&&run.conditions.arguments) {
                continue;
            }
            replaced.extend(
                run.conditions
                    .is_full_run
                    .then_some(&run.conditions.arguments),
            );
        }
        merge_coverage(&mut coverage, record.coverage(run.id)?);
    }
    Ok(coverage)
}
