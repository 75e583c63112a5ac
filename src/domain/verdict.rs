//! What forewarn says of a commit, and what people say back.

use serde::{Deserialize, Serialize};

use super::{CommitId, PatchId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RiskLevel {
    Low,
    Medium,
    High,
}

impl RiskLevel {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Advice {
    GenerateTests,
    Skip,
}

impl Advice {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::GenerateTests => "generate-tests",
            Self::Skip => "skip",
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::GenerateTests => "generate tests",
            Self::Skip => "skip test generation",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum CommitLabel {
    Defective,
    Clean,
}

impl CommitLabel {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Defective => "defective",
            Self::Clean => "clean",
        }
    }
}

/// Something learned of a commit, and of any other with the same change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Feedback<T> {
    pub commit: CommitId,
    pub patch: Option<PatchId>,
    pub value: T,
    pub recorded_at: i64,
}
