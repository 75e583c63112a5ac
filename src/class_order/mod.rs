//! Finds the order in which to integrate classes so that the stubs to write cost least.
//!
//! That is a minimum-weight feedback arc set. This module takes values and returns values, and the
//! learning solvers reach their worker through a [`Trainer`] that the caller passes in.

mod census;
mod cycles;
mod deadline;
pub mod drawings;
mod edges;
mod exact;
pub mod graph_file;
mod greedy;
mod learned;
mod moves;
mod plan;
mod problem;
#[cfg(test)]
mod random_problems;
mod settings;
mod solution;
mod solver;
mod system;
pub mod verify;
mod violated_cycles;

pub use learned::Trainer;
pub use plan::Plan;
pub use settings::{Settings, Solver};
pub use solver::solve;
pub use system::ClassSystem;
