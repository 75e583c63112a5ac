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

pub use build::{Build, BuildOutcome, BuiltChange};
pub use coverage::{Branches, Coverage, ExecutedLines, FileCoverage, Footprint, merge_coverage};
pub use error::{Context, Error, ErrorKind, Result};
pub use ids::{CommitId, ObjectId, PatchId};
pub use job::{Job, Progress};
pub use lines::LineSet;
pub use role::Role;
pub use testing::{Failure, Frame, Observations, Outcome, TestId, TestResult};
pub use trial::{
    BehaviourDifference, GeneratedFile, GeneratedTest, GenerationResult, GenerationVerdict,
};
pub use verdict::{Advice, CommitLabel, Feedback, RiskLevel};
