//! What forewarn says of a commit, and what people say back.

use serde::{Deserialize, Serialize};

use super::{CommitId, PatchId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Low,
    Medium,
    High,
}

impl Level {
    pub fn word(self) -> &'static str {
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
    pub fn word(self) -> &'static str {
        match self {
            Self::GenerateTests => "generate-tests",
            Self::Skip => "skip",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Verdict {
    Defective,
    Clean,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Defective => "defective",
            Self::Clean => "clean",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Label {
    pub commit: CommitId,
    pub patch: Option<PatchId>,
    /// `None` withdraws the earlier label.
    pub verdict: Option<Verdict>,
    pub recorded_at: i64,
}
