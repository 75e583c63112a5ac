//! The order that a runner is asked to keep, and the tests that it is asked to leave out.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::keyword;
use super::options::RunOptions;
use crate::domain::{Result, TestId};

/// Which tests run, and in what order. The tests that the plan does not name run first, in the
/// runner's own order. The lists name the tests of every shard, and `share` alone divides them.
///
/// A runner's plugin may read this as JSON, so the names of the fields are shared with it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct RunPlan {
    pub order: Vec<TestId>,
    pub leave_out: Vec<TestId>,
    pub share: Option<ShardAssignment>,
    /// The runner keeps its own order, and `order` only says what runs.
    pub keeps_order: bool,
    /// Every suite is known to load, so one whose tests are all left out need not be loaded.
    pub all_suites_load: bool,
    pub options: RunOptions,
}

/// Says which tests belong to one shard.
#[derive(Debug, Clone, Serialize)]
pub struct ShardAssignment {
    /// The shard that runs, counted from zero.
    pub index: usize,
    /// How many shards there are.
    pub count: usize,
    /// The shard of each known test function, by its id without parameters.
    pub dealt: BTreeMap<String, usize>,
}

impl RunPlan {
    /// Whether some tests are left out.
    pub fn selects(&self) -> bool {
        let is_sharded = self.share.as_ref().is_some_and(|share| share.count > 1);
        is_sharded || !self.leave_out.is_empty() || self.options.keyword.is_some()
    }

    /// The suites that the plan knows, and of which it runs nothing.
    pub fn idle_suites(&self) -> BTreeSet<&str> {
        let mut suites: BTreeSet<_> = self.leave_out.iter().map(TestId::suite).collect();
        for test in &self.order {
            suites.remove(test.suite());
        }
        suites
    }

    /// Leaves out the tests that the keyword does not match, in place of having the runner do so.
    pub fn apply_keyword(&mut self) -> Result<()> {
        let Some(expression) = self.options.keyword.take() else {
            return Ok(());
        };
        for test in std::mem::take(&mut self.order) {
            if keyword::matches(&expression, &test)? {
                self.order.push(test);
            } else {
                self.leave_out.push(test);
            }
        }
        Ok(())
    }

    /// Whether the run can differ from one that the runner makes by itself.
    pub fn interferes(&self) -> bool {
        self.selects() || !(self.keeps_order || self.order.is_empty())
    }

    /// Whether the test belongs to the shard that runs.
    pub fn is_in_shard(&self, test: &TestId) -> bool {
        self.share.as_ref().is_none_or(|share| share.has(test))
    }

    /// Has these suites run whole, before all others and in the runner's own order.
    pub fn leave_to_runner(&mut self, suites: &BTreeSet<String>) {
        let is_in_suites = |test: &TestId| suites.contains(test.suite());
        if let Some(share) = &mut self.share {
            for test in self.order.iter().chain(&self.leave_out) {
                if is_in_suites(test) {
                    let function = test.without_parameters().into();
                    share.dealt.insert(function, share.index);
                }
            }
        }
        self.order.retain(|test| !is_in_suites(test));
        self.leave_out.retain(|test| !is_in_suites(test));
    }
}

impl ShardAssignment {
    /// Whether the test runs in this shard. A function that was not dealt goes by the CRC-32 of
    /// its id, which every machine computes alike.
    pub fn has(&self, test: &TestId) -> bool {
        let function = test.without_parameters();
        if let Some(&shard) = self.dealt.get(function) {
            return shard == self.index;
        }
        let mut checksum = flate2::Crc::new();
        checksum.update(function.as_bytes());
        checksum.sum() as usize % self.count == self.index
    }
}
