//! The Tests tab, which lists the tests in the order to run them, with their results as they come.
//!
//! With a manual plan, it lists the plan's tests instead, for the user to tick off.

mod rows;
mod tab;

pub use tab::TestsTab;
