//! The `[risk]` table.

use serde::{Deserialize, Serialize};

use super::values;

/// How commits are scored, and which of them get generated tests.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Risk {
    pub model: RiskModel,
    pub selector: SelectorKind,
    /// The share of commits that may get generated tests.
    #[serde(deserialize_with = "values::optional_share")]
    pub test_share: Option<f64>,
    /// After this many days with no fix, a commit counts as clean.
    pub waiting_days: u16,
}

impl Default for Risk {
    fn default() -> Self {
        Self {
            model: RiskModel::default(),
            selector: SelectorKind::default(),
            test_share: None,
            waiting_days: 15,
        }
    }
}

/// The model that scores commits. The comments on its values are their `--help` text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum RiskModel {
    /// Built-in trees, with a correction that it learns from the history
    #[default]
    Boosted,
    /// Starts from a linear prior and learns from the history
    Logistic,
    /// That linear prior, which learns nothing
    Prior,
    /// Ranks commits by lines added alone
    LinesAdded,
    /// Ranks commits by lines of production code added alone
    CodeAdded,
    /// Bagged Hoeffding trees that learn from fixes and the waiting time
    Odasc,
    /// ODaSC that also learns from a person's look at flagged commits
    Humla,
    /// HumLa that asks the more often, the surer it is
    EcoHumla,
    /// ODaSC that also learns from what generated tests find
    Auditee,
}

impl RiskModel {
    /// Whether this is ODaSC or one of the models that build on it.
    pub fn is_odasc(self) -> bool {
        matches!(
            self,
            Self::Odasc | Self::Humla | Self::EcoHumla | Self::Auditee
        )
    }
}

/// The rule that picks commits for test generation. The comments on its values are their `--help`
/// text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SelectorKind {
    /// Risk, times the chance that tests find something, learned from earlier test runs
    #[default]
    Adaptive,
    /// The riskiest commits
    Risk,
    /// Every commit predicted defective, whatever the budget (the paper's static selector)
    #[value(alias = "predicted")]
    Threshold,
    /// The paper's deep Q-network; needs the libtorch worker
    Dqn,
    /// No commit
    None,
}
