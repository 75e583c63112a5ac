//! Use cases: open the workspace, load, compute, store. They print nothing and can be cancelled,
//! so the command line and the TUI share them.

mod advice;
pub mod changes;
pub mod check;
pub mod ci;
pub mod classes;
pub mod culprit;
pub mod doctor;
pub mod eval_risk;
pub mod eval_tests;
pub mod eval_triage;
pub mod export;
pub mod forget;
pub mod generate;
pub mod hook;
pub mod import;
pub mod insights;
pub mod order;
pub mod risk;
pub mod test;
pub mod triage;
pub mod view;
pub mod watch;

pub use crate::workspace::{
    Workspace, index, labels as label, risk_settings, selector, user_config,
};
