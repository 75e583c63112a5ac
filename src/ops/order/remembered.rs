//! Keeps the runner's own order for the tests that were found to depend on it.

use std::collections::{BTreeSet, HashSet};

use crate::domain::{Result, TestId};
use crate::language::runner::{FinishedRun, RunPlan};
use crate::store::Record;
use crate::workspace::Workspace;

/// Leaves to the runner the suites that the planned tests are known to need.
pub fn keep_runner_order(workspace: &Workspace, plan: &mut RunPlan) -> Result<()> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(());
    };
    let mut dependences = record.order_dependences()?;
    if dependences.is_empty() {
        return Ok(());
    }
    let planned: HashSet<&TestId> = plan.order.iter().collect();
    let mut suites = BTreeSet::new();
    // A suite that comes along may hold a test that has needs of its own.
    loop {
        let will_run = |test: &TestId| {
            (planned.contains(test) && plan.is_in_shard(test)) || suites.contains(test.suite())
        };
        let Some(test) = dependences.keys().find(|test| will_run(test)).cloned() else {
            break;
        };
        suites.extend(dependences.remove(&test).unwrap_or_default());
    }
    plan.leave_to_runner(&suites);
    Ok(())
}

/// Drops the results of the tests that ran in this shard only because one of its own needs them.
/// Their own shard reports them.
pub fn hide_borrowed_tests(as_dealt: &RunPlan, as_run: &RunPlan, finished: &mut FinishedRun) {
    finished.observations.results.retain(|result| {
        let is_borrowed = as_run.is_in_shard(&result.id) && !as_dealt.is_in_shard(&result.id);
        result.is_failure() || !is_borrowed
    });
}
