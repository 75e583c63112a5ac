//! Loads CI builds, predicts the next one, and simulates batching.

mod builds;
mod predict;
mod simulate;

pub use builds::{builds_in_file, builds_on_record};
pub use predict::{BuildPrediction, predict, predict_push};
pub use simulate::{backtest, calibrate, read_calibration, simulate};
