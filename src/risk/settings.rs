//! The choices that decide how commits are scored and selected for tests.

use serde::Serialize;

use crate::config::{RiskModel, SelectorKind};

/// How many of the latest commits the models learn from.
pub const TRAINING_WINDOW: usize = 6000;
const DEFAULT_TEST_SHARE: f64 = 0.2;

/// The user's choice of model and selector. Stored scores apply only while it stays the same.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct RiskSettings {
    pub model: RiskModel,
    pub selector: SelectorKind,
    /// The share of commits that may get generated tests. Without one, the DQN tests as many as
    /// it likes, and the other selectors keep to a default.
    pub test_share: Option<f64>,
    /// A commit with no known defect counts as clean after this many days.
    pub waiting_days: u16,
    /// The features and the labels come from a data file, and not from our own mining.
    pub reads_data_file: bool,
}

impl RiskSettings {
    /// Whether the model learns from a person's look at flagged commits. In a backtest that person
    /// is simulated, and reads the truth.
    pub fn uses_inspector(&self) -> bool {
        matches!(self.model, RiskModel::Humla | RiskModel::EcoHumla)
    }

    pub fn uses_dqn(&self) -> bool {
        self.selector == SelectorKind::Dqn
    }

    pub(super) fn test_share_or_default(&self) -> f64 {
        self.test_share.unwrap_or(DEFAULT_TEST_SHARE)
    }
}
