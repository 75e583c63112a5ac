//! How likely a commit is to need a fix, and whether to spend tests on it. Values in, values out:
//! the live index and `eval` drive the same predictor.

pub mod dqn;
mod example;
mod odasc;
mod predictor;
mod prior;
mod reasons;
mod recent;
pub mod replay;
mod selector;

pub use example::Example;
pub use predictor::{Assessment, Predictor, Settings, WINDOW};
pub use prior::{PastCommit, Prior};
pub use reasons::{THIN_HISTORY, missing_file, reasons};

pub use crate::config::{RiskModel, SelectorKind};
