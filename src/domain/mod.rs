//! The values that every part shares. This module knows nothing of repositories, files, terminals
//! or languages.

mod branches;
mod build;
mod changed_path;
mod coverage;
mod error;
mod generation;
mod ids;
mod job;
mod lines;
mod observations;
mod risk;
mod role;
mod testing;
pub mod text;
pub mod time;
mod usage;

pub use branches::{Branches, Way};
pub use build::{Build, BuildOutcome, BuiltChange};
pub use changed_path::{ChangedPath, PathChange};
pub use coverage::{Coverage, ExecutedLines, FileCoverage, Footprint, merge_coverage};
pub use error::{Context, Error, ErrorKind, Result};
pub use generation::{
    BehaviourDifference, Expectation, GeneratedFile, GeneratedTest, GenerationResult,
    GenerationVerdict, ReachedMethod, Severity, WrittenTest,
};
pub use ids::{CommitId, ObjectId, PatchId};
pub use job::{Job, Progress};
pub use lines::LineSet;
pub use observations::Observations;
pub use risk::{Advice, CommitLabel, Feedback, RiskLevel};
pub use role::Role;
pub use testing::{Failure, Frame, Outcome, TestId, TestResult};
pub use usage::{Installation, RunUsage, SharedWork, Surroundings, Usage};
