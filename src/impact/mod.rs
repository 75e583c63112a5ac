//! Decides which tests a change can affect. What was not seen counts as affected.
//!
//! 1. An [`Inventory`] holds the source files of a tree and their imports.
//! 2. [`list_tests`] finds the tests there, from the source and from past runs.
//! 3. For each [`WatchedRun`], [`follow_change`] finds what was edited since (`edits.rs`), and all
//!    that mentions it (`spread.rs`). The result is a [`Reach`].
//! 4. [`Impact`] clears the tests that used nothing within that reach.
//! 5. [`link_tests`] says how each test is tied to the change, which helps to order them.
//!
//! Everything here takes values and returns values. It runs none of the project's code.

mod always_run;
#[cfg(test)]
mod annotated_project;
mod assessment;
mod changed_names;
mod covered_methods;
mod edits;
#[cfg(test)]
mod fixtures;
mod inventory;
#[cfg(test)]
mod java_cases;
mod links;
mod listing;
mod parsed_tree;
#[cfg(test)]
mod python_cases;
mod reach;
mod source_edit;
mod spread;
mod watched_run;

pub use always_run::TestPattern;
pub use assessment::Impact;
pub use covered_methods::CoveredMethods;
pub use edits::follow_change;
pub use inventory::{Inventory, inventoried_files};
pub use links::link_tests;
pub use listing::{ListedTest, RecordedTest, list_tests};
pub use parsed_tree::ParsedTree;
pub use reach::Reach;
pub use watched_run::WatchedRun;
