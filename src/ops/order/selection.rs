//! Turns an order into what the runner is told: which tests come first, and which are left out.

use std::collections::HashSet;
use std::time::Duration;

use super::ordered::TestOrder;
use crate::domain::{Job, ObjectId, Result, TestId};
use crate::impact::list_tests;
use crate::language::runner::{RunPlan, ShardAssignment};
use crate::store::Record;
use crate::test_order::selection::{self, SecondsByFunction};
use crate::workspace::inventory::{InventoryAccuracy, load_inventory};
use crate::workspace::{ChangeRange, Workspace};

/// The durations by which shards are balanced come from at most this many runs.
const RUNS_FOR_SHARDS: usize = 16;

/// One of several parts into which the tests are split, each for its own machine.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// This is counted from zero.
    pub index: usize,
    pub count: usize,
}

/// The rules by which tests are left out of a run.
#[derive(Debug, Clone, Copy, Default)]
pub struct SelectionRules {
    /// Whether to run only the tests that the change can affect.
    pub affected_only: bool,
    /// How long the tests may take in all.
    pub budget: Option<Duration>,
    pub shard: Option<Shard>,
}

/// The tests that the rules picked.
#[derive(Default)]
pub struct SelectedTests {
    pub plan: RunPlan,
    /// The tests that were left out because the change cannot affect them.
    pub unaffected: Vec<TestId>,
    /// The tests that are meant to run, and those that the budget has no room for.
    pub wanted: Vec<TestId>,
    /// Why no test was left out as unaffected, though that was asked for.
    pub why_all: Option<String>,
}

impl TestOrder {
    /// Takes this shard's tests, then the affected ones among those, and then those that fit.
    pub fn select(
        &self,
        workspace: &Workspace,
        range: &ChangeRange,
        rules: SelectionRules,
        job: &Job,
    ) -> Result<SelectedTests> {
        let mut plan = RunPlan::default();
        if let Some(shard) = rules.shard {
            plan.share = Some(assign_shards(workspace, range, shard, job)?);
        }

        let mut unaffected = Vec::new();
        let mut wanted = Vec::new();
        for test in &self.tests {
            let is_unaffected = rules.affected_only && !test.affected;
            match (plan.is_in_shard(&test.id), is_unaffected) {
                (false, _) => {}
                (true, true) => unaffected.push(test.id.clone()),
                (true, false) => wanted.push(test.id.clone()),
            }
        }

        let budget_seconds = match rules.budget {
            Some(budget) => budget.as_secs_f32(),
            None => f32::INFINITY,
        };
        let durations = selection::durations(&self.history, wanted.iter());
        let fitting = selection::fit_into_budget(&durations, budget_seconds);
        let mut over_budget = HashSet::new();
        for (test, fits) in wanted.iter().zip(fitting) {
            if !fits {
                over_budget.insert(test);
            }
        }
        // The tests of other shards are planned too, since one may be declared to go with ours.
        for test in &self.tests {
            if (rules.affected_only && !test.affected) || over_budget.contains(&test.id) {
                plan.leave_out.push(test.id.clone());
            } else {
                plan.order.push(test.id.clone());
            }
        }
        Ok(SelectedTests {
            plan,
            unaffected,
            wanted,
            why_all: self
                .why_all_affected
                .clone()
                .filter(|_| rules.affected_only),
        })
    }
}

/// Every shard of one round must deal the tests in the same way, and the source is all that their
/// machines are sure to share. So the record is used only where the settings ask for it.
fn assign_shards(
    workspace: &Workspace,
    range: &ChangeRange,
    shard: Shard,
    job: &Job,
) -> Result<ShardAssignment> {
    let timed = if workspace.config.test.shard_by_duration {
        durations_before_round(workspace, range.new_tree)?
    } else {
        SecondsByFunction::new()
    };
    let inventory = load_inventory(workspace, range, InventoryAccuracy::Exact, job)?;
    let in_source = list_tests(&inventory, &[]).into_iter().map(|test| test.id);
    Ok(ShardAssignment {
        index: shard.index,
        count: shard.count,
        dealt: selection::deal_shards(timed, in_source, shard.count),
    })
}

/// The latest duration of each test function. A partial run of `tree` may be a shard of this round,
/// and is passed over.
fn durations_before_round(workspace: &Workspace, tree: ObjectId) -> Result<SecondsByFunction> {
    let mut durations = SecondsByFunction::new();
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(durations);
    };
    let mut runs = record.runs()?;
    runs.retain(|run| {
        let may_be_shard = run.conditions.tree == tree && !run.conditions.is_full_run;
        run.has_automated_results() && !may_be_shard
    });
    for run in runs.iter().take(RUNS_FOR_SHARDS) {
        for (function, seconds) in selection::seconds_by_function(&record.results(run.id)?) {
            durations.entry(function).or_insert(seconds);
        }
        if run.is_complete() {
            break;
        }
    }
    Ok(durations)
}
