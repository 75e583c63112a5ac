//! Covered lines: placing reports in the repository, and laying coverage over a change.
//! Runs nothing and stores nothing.

mod delta;

pub use delta::Delta;

use std::path::Path;

use crate::domain::{Job, Result};
use crate::language::placing::{PlacedReport, place_report};
use crate::languages;

/// Reads the report at `path`, which may be of any language, and places it among `sources`.
pub fn place(path: &Path, sources: &Sources, job: &Job) -> Result<PlacedReport> {
    place_report(path, sources, languages::ALL, job)
}

// SCAFFOLD: remove when unused.
pub use crate::git::Sources;

// SCAFFOLD: remove when unused.
#[path = "../languages/python/coverage/statements.rs"]
#[allow(clippy::duplicate_mod)]
mod scaffold;
pub use scaffold::PythonTraces;

// SCAFFOLD: remove when unused.
pub fn frames(trace: &str, sources: &Sources) -> Vec<crate::domain::Frame> {
    crate::language::placing::frames_in_trace(trace, sources, languages::ALL)
}
