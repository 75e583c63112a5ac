//! What a file is for.

use serde::{Deserialize, Serialize};

/// The part that a file plays in its project, as far as its path shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Production code. Unknown kinds of file count as this, so that any language works.
    Code,
    Test,
    Docs,
    /// Build files, settings and structured data.
    Config,
    /// Binary, generated, vendored, lock and bulk data files. Nobody wrote these by hand.
    Ignored,
}
