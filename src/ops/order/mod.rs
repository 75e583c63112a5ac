//! `order tests`: loads what is known of the tests and the change, and has the tests ordered.

mod affected;
mod automated;
pub mod manual;
mod ordered;
mod selection;

use std::path::PathBuf;

pub use automated::{of_span, prepare};
pub use ordered::{Ordered, Ordering};
pub use selection::{Choice, Chosen, Shard};

use crate::domain::{Job, Result};
use crate::test_order::Settings;
pub use crate::workspace::inventory::Care;
pub use crate::workspace::test_history::catch_up;
use crate::workspace::{ChangeRange, Workspace};

/// Says which tests to order, and for which change.
#[derive(Clone, Default)]
pub struct Question {
    /// With none, the change leads from the branch's merge base to the working tree.
    pub range: Option<String>,
    /// A plan of manual tests, to be ordered in place of the tests in the code.
    pub plan: Option<PathBuf>,
    pub settings: Settings,
}

pub fn tests(workspace: &Workspace, request: &Question, job: &Job) -> Result<Ordering> {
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
        None => of_span(workspace, &range, request.settings, Care::Exact, job),
    }
}
