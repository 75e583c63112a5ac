//! The open repository: its index, its record, its caches, and test runs that are recorded.

pub mod faults;
pub mod index;
pub mod labels;
mod leftovers;
mod open;
pub mod overlay;
pub mod recording_runner;
pub mod selector;
mod span;

pub use open::{Workspace, risk_settings};
pub use span::ChangeRange;
