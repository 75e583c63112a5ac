//! The ids of commits and changes, as separate types so that a mix-up does not compile.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Context, Error};

/// The id of a tree or a blob, in SHA-1 or SHA-256.
pub type ObjectId = gix_hash::ObjectId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CommitId(pub ObjectId);

impl CommitId {
    /// The first eight hex digits, by which output names a commit.
    pub fn short(&self) -> String {
        self.0.to_hex_with_len(8).to_string()
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for CommitId {
    type Err = Error;

    fn from_str(hex: &str) -> Result<Self, Error> {
        let id = ObjectId::from_hex(hex.as_bytes())
            .or_input(format_args!("`{hex}` is not a full commit id"))?;
        Ok(Self(id))
    }
}

/// Names a change by its content alone, so it is the same after a rebase or cherry-pick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PatchId(pub u64);
