//! The numbers that describe a team's CI to the simulator. They are estimated from builds or read
//! from a file, and can then be altered to ask "what if". All times are in minutes.

mod estimate;
mod file;
mod limits;
mod numbers;
mod what_if;

pub use numbers::{Calibration, Durations, PredictionChances, Spread};
pub use what_if::WhatIf;
