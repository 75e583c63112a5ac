//! Git, behind our own types. Objects are read straight from the object database; refs, the index
//! and the working tree go through the `git` program, which knows every storage format.
//! Knows nothing of risk or tests, and never changes the user's refs, index or files.

mod checkout;
mod line_diff;
mod mailmap;
mod mainline;
mod objects;
mod patterns;
mod renames;
mod repository;
mod revisions;
mod snapshot;
mod sources;
mod tree_diff;

pub use checkout::Checkout;
pub use line_diff::{Hunk, LineDiff, line_hash};
pub use mailmap::Mailmap;
pub use objects::{Commit, Content, MAX_TEXT_BYTES, ObjectStore, Objects, Person};
pub use patterns::PathPatterns;
pub use repository::Repository;
pub use revisions::{LogEntry, Revisions};
pub use snapshot::{Snapshot, Uncommitted};
pub use sources::{Sources, normalized_path};
pub use tree_diff::{Blob, FileChange};
