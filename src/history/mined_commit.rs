//! What mining finds out about one commit.

use serde::{Deserialize, Serialize};

use super::features::Features;
use super::missing_files::MissingFile;
use crate::domain::{CommitId, PatchId};

/// Decides whether a commit is scored, and whether it is learned from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommitKind {
    Ordinary,
    /// Code that was written elsewhere arrives all at once. It is scored, but not learned from.
    Import,
    /// The oldest commit of a shallow clone. What it changed cannot be known.
    ShallowEdge,
    /// A merge is not scored.
    Merge,
}

/// A commit as measured against the commits before it in its stream.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MinedCommit {
    pub id: CommitId,
    pub patch: Option<PatchId>,
    pub kind: CommitKind,
    pub subject: String,
    pub authored_at: i64,
    /// The commit date, but never later than `stream_time`. The wait for a fix counts from here.
    pub committed_at: i64,
    pub stream_time: i64,
    /// When it became known which commits this one indicts.
    pub landed_at: i64,
    pub features: Features,
    /// It changes code or tests in a language whose tests forewarn can run.
    pub changes_known_language: bool,
    /// This is `None` if the commit changes no production code.
    pub riskiest_file: Option<RiskiestFile>,
    pub missing_files: Vec<MissingFile>,
    /// The stream positions of the commits that this fix shows to be defective.
    pub indicted_positions: Vec<u32>,
}

impl MinedCommit {
    /// Drops the facts that may be wrong if the commit was mined out of its place in the stream.
    pub fn drop_order_dependent_facts(&mut self) {
        self.missing_files.clear();
        self.features.experience = self.features.experience.max(1.0);
        if let Some(file) = &mut self.riskiest_file {
            file.recent_fixes = 0;
        }
    }
}

/// The changed code file that best explains a commit's risk.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RiskiestFile {
    pub path: String,
    pub code_added: u32,
    pub code_deleted: u32,
    pub is_new: bool,
    /// How many fixes it had in the year before the commit.
    pub recent_fixes: u32,
}
