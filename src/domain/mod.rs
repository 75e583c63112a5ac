//! Values that every part shares. Knows nothing of git, disk or terminal.

mod build;
mod coverage;
mod error;
mod ids;
mod job;
mod lines;
mod role;
mod testing;
pub mod text;
pub mod time;
mod trial;
mod verdict;

pub use build::{Build, BuiltChange, Ending};
pub use coverage::{Branches, Coverage, FileCoverage, Footprint, Touched, merge_coverage};
pub use error::{Context, Error, ErrorKind, Result};
pub use ids::{CommitId, ObjectId, PatchId};
pub use job::{Job, Progress};
pub use lines::LineSet;
pub use role::Role;
pub use testing::{Failure, Frame, Observations, Outcome, TestId, TestResult};
pub use trial::{Difference, Finding, Generated, GeneratedFile, GeneratedTest};
pub use verdict::{Advice, Feedback, Level, Verdict};
