//! Imports test results from a table: a tester's sheet, or an export with many runs.

use std::path::{Path, PathBuf};

use super::imported::{ImportCounts, ImportedFile};
use super::target::ImportTarget;
use crate::domain::{CommitId, Context, Observations, Outcome, Result};
use crate::language::placing::TestCounts;
use crate::reports::ReportKind;
use crate::reports::manual::{ResultRun, read_results};
use crate::store::{Record, RunConditions, RunOrigin, digest};
use crate::workspace::{TestedCode, Workspace};

/// A table that has been read, and is ready to be stored.
pub(super) struct TableImport {
    path: PathBuf,
    runs: Vec<TableRun>,
    warnings: Vec<String>,
}

/// One of the runs in a table.
struct TableRun {
    conditions: RunConditions,
    observations: Observations,
    /// A digest of this run alone, so that a sheet that has grown adds only its new runs.
    digest: String,
}

impl TableImport {
    pub fn read(workspace: &Workspace, path: &Path, target: ImportTarget) -> Result<Self> {
        let results = read_results(path)?;
        let mut runs = Vec::new();
        for run in results.runs {
            // A commit in the table outranks the one that the import is for.
            let run_target = match &run.commit {
                Some(revision) => {
                    let resolved = workspace.repository.resolve(revision);
                    ImportTarget {
                        code: TestedCode::of_commit(workspace, resolved.or_input(path.display())?)?,
                        is_named_by_user: true,
                    }
                }
                None => target,
            };
            runs.push(TableRun::new(run, run_target));
        }

        let mut warnings = Vec::new();
        if !results.unknown_statuses.is_empty() {
            let statuses = Vec::from_iter(results.unknown_statuses).join(", ");
            warnings.push(format!("these statuses are taken as not run: {statuses}"));
        }
        Ok(Self {
            path: path.into(),
            runs,
            warnings,
        })
    }

    /// Adds the runs that are not on record yet.
    pub fn store(self, record: &Record) -> Result<ImportedFile> {
        let mut has_new_run = false;
        let mut counts = TestCounts::default();
        for run in &self.runs {
            if record.runs_imported_from(&run.digest)?.is_empty() {
                let digests = std::slice::from_ref(&run.digest);
                record.add_run(&run.conditions, &run.observations, digests)?;
                has_new_run = true;
            }
            counts.tests += run.observations.results.len();
            counts.failed += run.observations.count(Outcome::Fail);
            counts.skipped += run.observations.count(Outcome::Skip);
        }
        Ok(ImportedFile {
            path: self.path,
            kind: ReportKind::ResultsTable,
            counts: ImportCounts::Tests(counts),
            is_duplicate: !has_new_run && !self.runs.is_empty(),
            matched: 0,
            unmatched: Vec::new(),
            warnings: self.warnings,
        })
    }
}

impl TableRun {
    fn new(run: ResultRun, target: ImportTarget) -> Self {
        // The same sheet is the same run wherever HEAD has moved, unless a commit is named.
        let named_commit = if target.is_named_by_user {
            target.code.commit
        } else {
            None
        };
        Self {
            conditions: target.code.partial_run_conditions(RunOrigin::Manual),
            digest: digest_of_run(&run, named_commit),
            observations: Observations {
                results: run.results,
                ..Observations::default()
            },
        }
    }
}

/// The record keeps this digest, so what goes into it must never change.
fn digest_of_run(run: &ResultRun, commit: Option<CommitId>) -> String {
    let mut outcomes: Vec<_> = run
        .results
        .iter()
        .map(|result| (&result.id, result.outcome as u8))
        .collect();
    outcomes.sort();
    format!("{:016x}", digest(&(&run.name, commit, outcomes)))
}
