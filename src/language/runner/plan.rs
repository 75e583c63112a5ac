//! The order that a runner is asked to keep, and the tests that it is asked to leave out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::domain::TestId;

/// Which tests run, and in what order. A test that the plan does not know is new, and runs first.
///
/// A runner's plugin may read this as JSON, so the names of the fields are shared with it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct RunPlan {
    pub order: Vec<TestId>,
    pub leave_out: Vec<TestId>,
    pub share: Option<ShardAssignment>,
    /// The runner keeps its own order, and `order` only says what runs.
    pub keeps_order: bool,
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
        is_sharded || !self.leave_out.is_empty()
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
