//! The code that imported results are taken to describe.

use crate::workspace::TestedCode;

#[derive(Clone, Copy)]
pub(super) struct ImportTarget {
    pub code: TestedCode,
    /// Whether the user named a commit. If not, the code is the working tree as it is.
    pub is_named_by_user: bool,
}
