//! The commands `ci predict` and `ci simulate`.

mod builds;
mod predict;
mod simulate;
mod simulation_json;

pub use builds::load_builds;
pub use predict::{PredictionJson, predict, prediction_json};
pub use simulate::simulate;
