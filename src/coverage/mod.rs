//! Covered lines: which of the changed lines ran, and where else coverage was gained or lost.
//! Runs nothing and stores nothing.

mod changed_file;
mod changed_statements;
mod delta;
mod patch_totals;
mod run_selection;

pub use changed_file::{ChangedFile, CoveredTree, is_source_file, lay_over_change};
pub use delta::CoverageDelta;
pub use patch_totals::PatchTotals;
pub use run_selection::select_runs;

use std::path::Path;

use crate::domain::{Job, Result};
use crate::git::Sources;
use crate::language::placing::{PlacedReport, place_report};
use crate::languages;

/// Reads the report at `path`, which may be of any language, and places it among `sources`.
pub fn read_report(path: &Path, sources: &Sources, job: &Job) -> Result<PlacedReport> {
    place_report(path, sources, languages::ALL, job)
}
