//! Will a push fail CI, and would batching builds pay? Takes values and returns values.

pub mod backtest;
pub mod calibration;
pub mod comparison;
mod predictor;
mod pushes;
mod signals;
mod simulator;

pub use predictor::{Forecast, forecast};
pub use pushes::of_pushes;
pub use signals::Push;
