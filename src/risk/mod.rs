//! Predicts how likely a commit is to need a fix, and whether to spend generated tests on it.
//!
//! Everything here takes values and returns values, so the live index and the backtest drive the
//! same [`Predictor`]. To give the model a new input, add an entry to the table in `inputs.rs`.

mod assessment;
pub mod backtest;
mod coefficients;
pub mod data_set;
pub mod dqn;
mod example;
mod inputs;
mod odasc;
mod paper_inputs;
mod predictor;
mod prior;
pub mod prior_fitting;
mod reasons;
mod recent_scores;
mod replay;
mod selector;
mod settings;
mod starting_point;
mod tree_prior;
pub mod trend;

pub use assessment::Assessment;
pub use example::{Example, is_sure_fix};
pub use predictor::Predictor;
pub use prior::built_in_model_identity;
pub use reasons::{THIN_HISTORY_NOTE, describe_missing_file, reasons};
pub use settings::{RiskSettings, TRAINING_WINDOW};

pub use crate::config::{RiskModel, SelectorKind};
