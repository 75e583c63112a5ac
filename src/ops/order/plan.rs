//! From an order to what the runner is told: what comes first, and what is left out.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Ordering, inventory};
use crate::domain::{Job, ObjectId, Result, TestId};
use crate::runner::{RunPlan, ShardAssignment};
use crate::store::Record;
use crate::test_order::selection;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

/// Runs that shard lengths are taken from, at most.
const RUNS_FOR_SHARDS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// From zero.
    pub index: usize,
    pub count: usize,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Choice {
    pub affected: bool,
    pub budget: Option<Duration>,
    pub shard: Option<Shard>,
}

#[derive(Default)]
pub struct Chosen {
    pub plan: RunPlan,
    pub unaffected: usize,
    /// The tests that are meant to run, and those that the budget has no room for.
    pub wanted: Vec<TestId>,
}

impl Ordering {
    pub fn choose(
        &self,
        workspace: &Workspace,
        span: &ChangeRange,
        choice: Choice,
        job: &Job,
    ) -> Result<Chosen> {
        let share = choice
            .shard
            .map(|shard| share(workspace, span, shard, job))
            .transpose()?;
        let ours = self
            .tests
            .iter()
            .filter(|test| share.as_ref().is_none_or(|share| share.has(&test.id)));
        let (wanted, unaffected): (Vec<_>, Vec<_>) =
            ours.partition(|test| test.affected || !choice.affected);
        let seconds = selection::durations(&self.history, wanted.iter().map(|test| &test.id));
        let fits = selection::within(
            &seconds,
            choice
                .budget
                .map_or(f32::INFINITY, |budget| budget.as_secs_f32()),
        );
        let those = |fit: bool| {
            wanted
                .iter()
                .zip(&fits)
                .filter(move |(_, fits)| **fits == fit)
                .map(|(test, _)| test.id.clone())
        };
        let leave_out = unaffected
            .iter()
            .map(|test| test.id.clone())
            .chain(those(false))
            .collect();
        let plan = RunPlan {
            order: those(true).collect(),
            leave_out,
            share,
            keeps_order: false,
        };
        Ok(Chosen {
            plan,
            unaffected: unaffected.len(),
            wanted: wanted.iter().map(|test| test.id.clone()).collect(),
        })
    }
}

/// The same for every shard of one round, even if they run in turn on one record.
fn share(
    workspace: &Workspace,
    span: &ChangeRange,
    shard: Shard,
    job: &Job,
) -> Result<ShardAssignment> {
    let known = lengths(workspace, span.new_tree)?;
    let inventory = inventory::Inventory::of(workspace, span, inventory::Care::Exact, job)?;
    let mut sorted: Vec<_> = known.values().copied().collect();
    sorted.sort_by(f32::total_cmp);
    let usual = sorted.get(sorted.len() / 2).copied().unwrap_or(1.0);
    let mut tests: BTreeMap<_, _> = inventory
        .tests(&Default::default())
        .into_iter()
        .map(|test| (test.id.0, usual))
        .collect();
    tests.extend(known);
    let shards = selection::shards(&tests.values().copied().collect::<Vec<_>>(), shard.count);
    Ok(ShardAssignment {
        index: shard.index,
        count: shard.count,
        dealt: tests.into_keys().zip(shards).collect(),
    })
}

/// Seconds by test function, from runs that are no part of this round.
fn lengths(workspace: &Workspace, tree: ObjectId) -> Result<BTreeMap<String, f32>> {
    let (mut lengths, Some(record)) = (
        BTreeMap::new(),
        Record::open_if_present(&workspace.state_dir)?,
    ) else {
        return Ok(BTreeMap::new());
    };
    let runs = record.runs()?;
    let earlier = runs.iter().filter(|run| {
        run.has_automated_results() && (run.conditions.is_full_run || run.conditions.tree != tree)
    });
    for run in earlier.take(RUNS_FOR_SHARDS) {
        let mut sums = BTreeMap::<String, f32>::new();
        record.results(run.id)?.iter().for_each(|result| {
            *sums
                .entry(result.id.without_parameters().into())
                .or_default() += result.seconds as f32 + 0.002
        });
        sums.extend(lengths);
        lengths = sums;
        if run.is_complete() {
            break;
        }
    }
    Ok(lengths)
}
