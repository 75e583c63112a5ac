//! A run of continuous integration that has ended.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::CommitId;

/// How a build ended. The record stores these by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum BuildOutcome {
    Passed,
    Failed,
    /// It was cancelled or skipped. Like an error, that says nothing of the code.
    Cancelled,
    /// The service or its set-up failed.
    Errored,
}

impl BuildOutcome {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::Cancelled, Self::Errored];
}

/// One attempt at a build, as a CI service reported it.
#[derive(Debug, Clone, PartialEq)]
pub struct Build {
    /// Where the build was imported from: `github`, `gitlab` or `table`. An id is unique within
    /// its source.
    pub source: String,
    pub id: String,
    pub attempt: u32,
    /// Tells apart the builds that one push starts.
    pub workflow: String,
    pub commit: Option<CommitId>,
    pub branch: String,
    /// Whether the branch is the main one, if that is known. For a pull request, this describes the
    /// branch that it targets.
    pub is_main: Option<bool>,
    pub is_pull_request: bool,
    pub started_at: i64,
    pub seconds: f64,
    pub outcome: BuildOutcome,
    pub change: Option<BuiltChange>,
}

/// The size and risk of the commits that a build was the first to include.
///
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
