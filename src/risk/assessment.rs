//! What the predictor says of one commit.

use serde::{Deserialize, Serialize};

use crate::domain::{Advice, RiskLevel};

/// A commit's risk, and whether generating tests for it is advised.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// The chance that a fix will be traced to the commit within three years.
    pub probability: f32,
    pub level: RiskLevel,
    pub advice: Advice,
    /// The share of commits that turn out defective in this history.
    pub base_rate: f32,
    /// Whether the score owes more to the prior than it would in a longer history.
    pub thin_history: bool,
}

impl Assessment {
    /// Whether the commit is predicted to be defective.
    pub fn is_flagged(&self) -> bool {
        self.level > RiskLevel::Low
    }

    pub fn advises_tests(&self) -> bool {
        self.advice == Advice::GenerateTests
    }
}
