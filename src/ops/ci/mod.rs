//! Loads CI builds, predicts the next one, and simulates batching.

mod builds;
mod predict;
mod simulate;

pub use builds::{builds_in_file, on_record};
pub use predict::{Predicted, of_push, predict};
pub use simulate::{backtest, calibrate, read_calibration, simulate};
