//! The difference between two trees, as lines and as methods. Knows nothing of tests.

mod file;
mod methods;
mod outlines;
mod undo;

pub use file::{FileDiff, FileStatus, FileVersion, compare};
pub use methods::{ChangeKind, MethodChange, find_methods};
pub use outlines::Detail;
