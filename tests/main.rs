//! Drives the built program as users do, with real git, real test runners and real terminals.
//!
//! The tests are grouped by what a user does. `scripts/test` runs the quick ones. Those marked
//! `#[ignore = "needs ..."]` are heavy, and `scripts/test --all` runs them too. `projects/` holds
//! the projects that the tests run forewarn on.

mod support;

mod affected;
mod check;
mod ci;
mod classes;
mod diff;
mod generate;
mod hook;
mod import;
mod packaging;
mod project;
mod release;
mod risk;
mod run;
mod safety;
mod snapshots;
mod test_order;
mod torch;
mod triage;
mod tui;
