//! A commit, decoded.

use serde::{Deserialize, Serialize};

use crate::domain::{CommitId, ObjectId};

/// The author of a commit.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub email: String,
}

/// A commit with its text in UTF-8, and its times in seconds since the Unix epoch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Commit {
    pub id: CommitId,
    pub tree: ObjectId,
    pub parents: Vec<CommitId>,
    /// Whether it has parents that this shallow clone lacks, in which case `parents` is empty.
    pub at_shallow_edge: bool,
    pub author: Person,
    pub authored_at: i64,
    pub committed_at: i64,
    pub message: String,
}

impl Commit {
    /// The first paragraph of the message on one line, as git shows it.
    pub fn subject(&self) -> String {
        let lines = self.message.trim_start().lines().map(str::trim_end);
        let first_paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        first_paragraph.join(" ")
    }
}
