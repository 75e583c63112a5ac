//! Answers two questions about continuous integration: will the next push fail, and would it pay
//! to batch builds? This module takes values and returns values.
//!
//! - [`forecast`] predicts one build from those before it, and [`backtest`] scores such
//!   predictions on a whole history.
//! - A [`calibration`] describes a team's CI in a few numbers, from which [`comparison`] simulates
//!   each batching policy.
//!
//! The simulation is that of Liu et al., "The Why, When, What, and How About Predictive Continuous
//! Integration" (IEEE TSE 2023).

mod arrivals;
pub mod backtest;
pub mod calibration;
pub mod comparison;
mod forecast;
mod history;
mod inputs;
mod pending_build;
mod predictor;
mod pushes;
mod recommendation;
mod savings;
mod scores;
mod simulator;

pub use forecast::{Forecast, forecast};
pub use pending_build::PendingBuild;
pub use pushes::one_build_per_push;
pub use recommendation::Recommendation;
pub use savings::{Saving, Savings};
pub use scores::{ClassScores, ScorePair, Scores};
