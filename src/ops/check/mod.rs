//! `check`: says whether a change is ready to push, as far as a budget of time allows.

mod behaviour;
mod items;
mod lasting;
mod report;
mod standing;
mod steps;
mod testing;

pub use behaviour::{BehaviourChange, recorded_changes};
pub use items::{Item, ItemKind};
pub use report::{CheckReport, CheckRequest};
pub use standing::{BranchState, RecordedTests, branch_state};
pub use steps::{run, run_on};
