//! Imports a history of CI builds.

use std::path::Path;

use super::imported::{BuildCounts, ImportCounts, ImportedFile};
use crate::domain::text::pluralize;
use crate::domain::{BuildOutcome, CommitId, Result};
use crate::reports::ReportKind;
use crate::reports::builds::{self, BuildsInFile};
use crate::store::Record;
use crate::workspace::Workspace;

/// Git abbreviates the id of a commit to no fewer digits than this, unless it is told to.
const MIN_ABBREVIATED_ID_LENGTH: usize = 7;

/// Returns `None` if the file is something other than a history of builds.
pub(super) fn read(workspace: &Workspace, path: &Path) -> Result<Option<BuildsInFile>> {
    builds::read(path, &|abbreviation| full_id(workspace, abbreviation))
}

fn full_id(workspace: &Workspace, abbreviation: &str) -> Option<CommitId> {
    let is_hexadecimal = abbreviation.chars().all(|digit| digit.is_ascii_hexdigit());
    if !is_hexadecimal || abbreviation.len() < MIN_ABBREVIATED_ID_LENGTH {
        return None;
    }
    workspace.repository.resolve(abbreviation).ok()
}

/// Adds the builds that are not on record yet.
pub(super) fn store(
    workspace: &Workspace,
    record: &Record,
    path: &Path,
    history: BuildsInFile,
) -> Result<ImportedFile> {
    let builds = history.builds;
    let new = record.add_builds(&builds)?;

    let objects = workspace.repository.objects.open()?;
    let commits: Vec<_> = builds.iter().filter_map(|build| build.commit).collect();
    let matched = commits
        .iter()
        .filter(|commit| objects.tree_of(**commit).is_ok())
        .count();
    let mut warnings = Vec::new();
    if matched == 0 && !commits.is_empty() {
        warnings.push("none of the commits that were built is in this repository".into());
    }
    if history.guessed_durations > 0 {
        let builds = pluralize(history.guessed_durations, "build");
        warnings.push(format!(
            "the usual duration stands in for that of {builds}, updated long after the end"
        ));
    }

    let count = |outcome| {
        builds
            .iter()
            .filter(|build| build.outcome == outcome)
            .count()
    };
    Ok(ImportedFile {
        path: path.into(),
        kind: ReportKind::Builds,
        counts: ImportCounts::Builds(BuildCounts {
            builds: builds.len(),
            passed: count(BuildOutcome::Passed),
            failed: count(BuildOutcome::Failed),
            cancelled: count(BuildOutcome::Cancelled),
            errored: count(BuildOutcome::Errored),
            left_out: history.left_out,
            new,
        }),
        is_duplicate: new == 0 && !builds.is_empty(),
        matched,
        unmatched: Vec::new(),
        warnings,
    })
}
