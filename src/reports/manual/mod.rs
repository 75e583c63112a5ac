//! Reads manual test plans and their results, as TestRail, Xray and spreadsheets export them.

mod plan;
mod results;
mod test_id;

pub use plan::{ManualTest, read_plan};
pub use results::{ResultRun, read_results};

pub(super) use test_id::TEST_ID;
