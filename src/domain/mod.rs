//! Values that every part shares. Knows nothing of git, disk or terminal.

mod error;
mod ids;
mod job;
mod role;
pub mod text;
pub mod time;
mod verdict;

pub use error::{Context, Error, ErrorKind, Result};
pub use ids::{CommitId, ObjectId, PatchId};
pub use job::{Job, Progress};
pub use role::Role;
pub use verdict::{Advice, Label, Level, Verdict};
