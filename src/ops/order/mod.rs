//! `order tests`: loads what is known of the tests and the change, and has the tests ordered.

mod affected;
pub mod audit;
mod automated;
mod covered;
mod integration;
pub mod loading;
pub mod manual;
pub mod named;
mod ordered;
pub mod recheck;
pub mod remembered;
mod selection;

use std::path::PathBuf;

pub use affected::runs_that_still_hold;
pub use automated::{tests_of_range, warm_source_cache};
pub use ordered::{OrderedTest, TestOrder};
pub use selection::{SelectedTests, SelectionRules, Shard};

use crate::domain::{Job, Result};
use crate::test_order::OrderSettings;
pub use crate::workspace::inventory::InventoryAccuracy;
pub use crate::workspace::test_history::update_test_history;
use crate::workspace::{ChangeRange, Workspace};

/// Says which tests to order, and for which change.
#[derive(Clone, Default)]
pub struct OrderRequest {
    /// With none, the change leads from the branch's merge base to the working tree.
    pub range: Option<String>,
    /// A plan of manual tests, to be ordered in place of the tests in the code.
    pub plan: Option<PathBuf>,
    pub settings: OrderSettings,
}

pub fn tests(workspace: &Workspace, request: &OrderRequest, job: &Job) -> Result<TestOrder> {
    let range = ChangeRange::resolve(workspace, request.range.as_deref())?;
    match &request.plan {
        Some(plan) => {
            let range_is_named = request.range.is_some();
            manual::order_plan(
                workspace,
                plan,
                range,
                range_is_named,
                request.settings,
                job,
            )
        }
        None => tests_of_range(
            workspace,
            &range,
            &[],
            request.settings,
            InventoryAccuracy::Exact,
            job,
        ),
    }
}
