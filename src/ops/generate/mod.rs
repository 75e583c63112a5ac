//! Generates tests for a commit's parent, runs them on the commit, and records what they find.

mod files;
mod recording;
mod report;
mod search;
mod target_search;

pub use files::{save, test_lines, write_copy};
pub use recording::{lock_for_hook, recall, run};
pub use report::GenerationReport;
