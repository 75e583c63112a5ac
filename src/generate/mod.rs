//! Decides which methods to generate tests for, and which of the generated tests to believe. This
//! module takes values and returns values: it starts no generator, and runs no test itself.
//!
//! The oracle is the commit's parent. Tests are written for the parent's code, and one that passes
//! there but fails on the commit shows that behaviour has changed.

mod callers;
mod difference;
mod filter;
#[cfg(test)]
mod filter_tests;
mod lines_to_reach;
mod location;
mod ranking;
mod run_results;
mod schedule;
mod targets;
mod test_files;

pub use difference::describe_finding;
pub use filter::{TestFilter, TestedVersion, VersionRunner};
pub use lines_to_reach::ChangeToReach;
pub use location::locate_tests;
pub use ranking::{fewest_covering, shortlist};
pub use run_results::RunResults;
pub use schedule::{round_tag, search_time};
pub use targets::{ChosenTarget, TargetChoice, choose_targets};
pub use test_files::{TestChoices, as_test_file, choices_behind, with_chosen_tests};
