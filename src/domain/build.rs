//! A run of continuous integration that has ended.

use serde::{Deserialize, Serialize};

use super::CommitId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildOutcome {
    Passed,
    Failed,
    /// Or skipped. Like an error, it says nothing of the code.
    Cancelled,
    /// The service or its set-up failed.
    Errored,
}

impl BuildOutcome {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::Cancelled, Self::Errored];

    pub fn into_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Errored => "errored",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Build {
    /// `github`, `gitlab` or `table`. An id is unique within its source.
    pub source: String,
    pub id: String,
    pub attempt: u32,
    /// Where a push starts several.
    pub workflow: String,
    pub commit: Option<CommitId>,
    pub branch: String,
    /// For a pull request, of its target.
    pub is_main: Option<bool>,
    pub is_pull_request: bool,
    pub started_at: i64,
    pub seconds: f64,
    pub outcome: BuildOutcome,
    pub change: Option<BuiltChange>,
}

/// The record stores this as JSON, so fields may only be added.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BuiltChange {
    pub commits: f32,
    pub code_lines: f32,
    pub other_lines: f32,
    pub files: f32,
    /// The chance that one of the commits is defective.
    pub risk: Option<f32>,
}

impl Build {
    pub fn finished_at(&self) -> f64 {
        self.started_at as f64 + self.seconds
    }

    pub fn failed(&self) -> bool {
        self.outcome == BuildOutcome::Failed
    }
}
