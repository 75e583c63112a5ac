//! Decides which tests a change can affect. When coverage cannot tell, the test counts as affected.
//!
//! 1. An [`Inventory`] holds the source files of a tree and their imports.
//! 2. [`list_tests`] finds the tests there, from the source and from past runs.
//! 3. For each recorded run with coverage, [`Reach`] says how far the changes since then reach into
//!    the code that the run saw, and [`Impact`] judges the run's tests by that.
//! 4. [`link_tests`] says how each test is tied to the change, which helps to order them.
//!
//! Everything here takes values and returns values. It runs none of the project's code.

mod assessment;
mod changed_code;
#[cfg(test)]
mod fixtures;
mod inventory;
mod links;
mod listing;
mod reach;
mod shared_work;

pub use assessment::Impact;
pub use inventory::{Inventory, inventoried_files};
pub use links::link_tests;
pub use listing::{ListedTest, RecordedTest, list_tests};
pub use reach::Reach;
