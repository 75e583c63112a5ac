//! Git, behind our own types. Objects are read straight from the object database. Refs, the index
//! and the working tree go through the `git` program, which knows every storage format.
//!
//! Knows nothing of risk, tests or languages, and never changes the user's refs, index or files.

mod checkout;
mod command;
mod commit;
mod discovery;
mod file_change;
mod filters;
mod large_files;
mod line_diff;
mod line_history;
mod log;
mod mailmap;
mod merge_base;
mod object_store;
mod objects;
mod patch;
mod patterns;
mod renames;
mod repository;
mod revisions;
mod snapshot;
mod sources;
mod tree_diff;
mod work_tree;

pub use checkout::Checkout;
pub use commit::{Commit, Person};
pub use file_change::{Blob, FileChange};
pub use line_diff::{DiffSide, Hunk, LineDiff, line_hash};
pub use log::LogEntry;
pub use mailmap::Mailmap;
pub use object_store::ObjectStore;
pub use objects::{FileContent, MAX_TEXT_BYTES, Objects};
pub use patch::unified_diff;
pub use patterns::PathPatterns;
pub use repository::Repository;
pub use revisions::Revisions;
pub use snapshot::{Snapshot, Uncommitted};
pub use sources::{Sources, normalized_path};
