//! What the index holds of one commit.

use serde::{Deserialize, Serialize};

use crate::history::MinedCommit;
use crate::risk::{Assessment, Example};

/// A mined commit, with what the predictor said of it at its place in the stream.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IndexEntry {
    pub commit: MinedCommit,
    /// The time between the author dates of the previous scored commit and this one.
    pub seconds_since_previous: i64,
    /// A merge has none.
    pub assessment: Option<Assessment>,
}

impl IndexEntry {
    pub fn example(&self) -> Example {
        Example::of_commit(&self.commit, self.seconds_since_previous)
    }
}
