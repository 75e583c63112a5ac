//! Generates tests for a change, runs them on both of its sides, and records what they find.

mod amplification;
mod files;
mod recording;
mod report;
mod search;
mod search_log;
mod settings;
mod target_search;
mod verification;

pub use files::{save, save_one, test_lines, write_copy};
pub use recording::{lock_for_hook, mark_as_meant, recall, run, run_unrecorded};
pub use report::GenerationReport;
pub use settings::Aim;
