//! The order that the runner is asked to keep, and the tests that it is asked to leave out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::domain::TestId;

/// A test that the plan does not know is new, and runs first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct RunPlan {
    pub order: Vec<TestId>,
    pub leave_out: Vec<TestId>,
    pub share: Option<ShardAssignment>,
    /// The runner keeps its own order, and `order` only says what runs.
    pub keeps_order: bool,
}

/// One shard's part. A test function that was not dealt goes by the CRC-32 of its id.
#[derive(Debug, Clone, Serialize)]
pub struct ShardAssignment {
    pub index: usize,
    pub count: usize,
    /// The shard of each id without parameters.
    pub dealt: BTreeMap<String, usize>,
}

impl RunPlan {
    pub fn selects(&self) -> bool {
        !self.leave_out.is_empty() || self.share.as_ref().is_some_and(|share| share.count > 1)
    }
}

impl ShardAssignment {
    pub fn has(&self, test: &TestId) -> bool {
        let (function, mut checksum) = (test.without_parameters(), flate2::Crc::new());
        checksum.update(function.as_bytes());
        self.dealt
            .get(function)
            .copied()
            .unwrap_or(checksum.sum() as usize % self.count)
            == self.index
    }
}
