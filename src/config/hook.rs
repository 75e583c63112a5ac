//! The `[hook]` table.

use std::time::Duration;

use serde::Deserialize;

use super::values;
use crate::domain::RiskLevel;

/// What the pre-push hook does.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hook {
    pub gate: Gate,
    /// How long the hook waits for indexing before it gives provisional scores.
    #[serde(deserialize_with = "values::duration")]
    pub wait: Duration,
    /// The time for running tests. At zero, the hook only names them.
    #[serde(deserialize_with = "values::duration")]
    pub tests: Duration,
    /// A test that fails in that time stops the push.
    pub stop_on_failure: bool,
    /// The hook follows its own advice to generate tests, in the background.
    pub generate: bool,
}

impl Default for Hook {
    fn default() -> Self {
        Self {
            gate: Gate::Off,
            wait: Duration::from_secs(1),
            tests: Duration::ZERO,
            stop_on_failure: false,
            generate: false,
        }
    }
}

/// How risky a commit must be for the hook to stop its push.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    #[default]
    Off,
    Medium,
    High,
}

impl Gate {
    /// The lowest level that stops a push.
    pub fn level(self) -> Option<RiskLevel> {
        match self {
            Self::Off => None,
            Self::Medium => Some(RiskLevel::Medium),
            Self::High => Some(RiskLevel::High),
        }
    }
}
