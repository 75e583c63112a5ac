//! Use cases: open the workspace, load, compute, store. They print nothing and can be cancelled,
//! so the command line and the TUI share them.

pub mod eval_risk;
pub mod export;
pub mod hook;
pub mod index;
pub mod label;
pub mod patch;
pub mod risk;
mod workspace;

pub use workspace::{Workspace, risk_settings};
