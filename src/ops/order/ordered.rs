//! An order of tests, as the command line and the TUI show it.

use crate::domain::{Outcome, TestId};
use crate::reports::manual::ManualTest;
use crate::test_order::{Candidate, RankedTest, TestHistory};

/// This many of a test's latest outcomes are shown.
const RECENT_OUTCOMES_SHOWN: u32 = 10;

/// Tests in the order in which they should run.
pub struct TestOrder {
    pub tests: Vec<OrderedTest>,
    /// Why every test counts as affected, if they do.
    pub why_all_affected: Option<String>,
    /// What the order was learned from, which also says how long each test takes.
    pub(super) history: TestHistory,
}

/// One test in an order.
#[derive(Clone)]
pub struct OrderedTest {
    pub id: TestId,
    /// Its chance of failing.
    pub probability: f32,
    pub reasons: Vec<String>,
    /// How long it usually takes.
    pub seconds: Option<f32>,
    pub flaky: bool,
    /// Its latest outcomes, oldest first.
    pub recent_outcomes: Vec<Outcome>,
    /// Whether the change may matter to it, or it is failing.
    pub affected: bool,
    /// Why not all that it uses was seen, in words that follow its name.
    pub blind_spot: Option<String>,
    /// Whether its code, its coverage or its imports tie it to the change, or it is failing.
    pub is_linked: bool,
    pub location: Option<SourceLocation>,
    /// The title and steps of a manual test.
    pub manual: Option<Box<ManualTest>>,
}

/// Where a test is defined.
#[derive(Clone)]
pub struct SourceLocation {
    pub path: String,
    pub line: u32,
}

impl OrderedTest {
    /// Fills in what is known of automated and manual tests alike.
    pub(super) fn new(ranked: RankedTest, candidate: &Candidate, history: &TestHistory) -> Self {
        let record = history.track_record(&candidate.id);
        Self {
            id: candidate.id.clone(),
            probability: ranked.probability,
            reasons: ranked.reasons,
            seconds: record.seconds,
            flaky: record.is_flaky(),
            recent_outcomes: record.recent_outcomes(RECENT_OUTCOMES_SHOWN),
            affected: record.failed_last(),
            blind_spot: None,
            is_linked: record.failed_last() || candidate.is_linked_to_change(),
            location: None,
            manual: None,
        }
    }
}
