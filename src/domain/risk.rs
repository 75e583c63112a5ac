//! What forewarn says of a commit, and what people say back.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{CommitId, PatchId};

/// How a commit's risk compares with that of the commits before it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum RiskLevel {
    Low,
    Medium,
    High,
}

/// Whether generating tests for a commit is worth the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Advice {
    GenerateTests,
    Skip,
}

impl Advice {
    /// The advice as it is written in a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::GenerateTests => "generate tests",
            Self::Skip => "skip test generation",
        }
    }
}

/// What a commit turned out to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum CommitLabel {
    Defective,
    Clean,
}

/// Something that was learned of a commit, such as its label. It holds for any other commit with
/// the same change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Feedback<T> {
    pub commit: CommitId,
    pub patch: Option<PatchId>,
    pub value: T,
    /// Only the scores of commits that come after this time may use it.
    pub recorded_at: i64,
}
