//! Use cases: open the workspace, load, compute, store. They print nothing and can be cancelled,
//! so the command line and the TUI share them.

pub mod changes;
pub mod ci;
pub mod classes;
pub mod culprit;
pub mod doctor;
pub mod eval_risk;
pub mod eval_tests;
pub mod eval_triage;
pub mod export;
mod faults;
pub mod generate;
pub mod hook;
pub mod import;
pub mod index;
pub mod insights;
mod lab;
pub mod label;
pub mod order;
mod overlay;
pub mod risk;
pub mod selector;
pub mod test;
pub mod triage;
mod workspace;

pub use workspace::{Workspace, risk_settings};
