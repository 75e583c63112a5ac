//! Test results from a table: a tester's sheet, or an export with many runs.

use std::path::{Path, PathBuf};

use super::Imported;
use crate::coverage::Counts;
use crate::domain::{Context, Observations, Outcome, Result};
use crate::reports::Kind;
use crate::reports::manual::read_results;
use crate::store::{Record, RunConditions, RunOrigin, digest};
use crate::workspace::Workspace;
use crate::workspace::recording_runner::TestedCode;

pub struct TableImport {
    path: PathBuf,
    /// Each with a digest of its content, so that a sheet that has grown adds only its new runs.
    runs: Vec<(RunConditions, Observations, String)>,
    warnings: Vec<String>,
}

impl TableImport {
    pub fn read(
        workspace: &Workspace,
        path: &Path,
        subject: TestedCode,
        is_given: bool,
    ) -> Result<Self> {
        let (read, mut runs) = (read_results(path)?, Vec::new());
        for run in read.runs {
            let named = run
                .commit
                .as_deref()
                .map(|commit| {
                    workspace
                        .repository
                        .resolve(commit)
                        .or_input(path.display())
                })
                .transpose()?;
            let subject = named.map_or(Ok(subject), |commit| {
                TestedCode::of_commit(workspace, commit)
            })?;
            let mut rows: Vec<_> = run
                .results
                .iter()
                .map(|result| (&result.id, result.outcome as u8))
                .collect();
            rows.sort();
            let commit = subject.commit.filter(|_| is_given || named.is_some());
            let digest = format!("{:016x}", digest(&(&run.name, commit, rows)));
            runs.push((
                subject.setting(RunOrigin::Manual),
                Observations {
                    results: run.results,
                    ..Observations::default()
                },
                digest,
            ));
        }
        let unknown: Vec<_> = read.unknown_statuses.into_iter().collect();
        let warning = (!unknown.is_empty()).then(|| {
            format!(
                "these statuses are taken as not run: {}",
                unknown.join(", ")
            )
        });
        Ok(Self {
            path: path.into(),
            runs,
            warnings: Vec::from_iter(warning),
        })
    }

    pub fn store(self, record: &Record) -> Result<Imported> {
        let mut duplicate = !self.runs.is_empty();
        for (setting, seen, digest) in &self.runs {
            if record.runs_from(digest)?.is_empty() {
                record.add_run(setting, seen, std::slice::from_ref(digest))?;
                duplicate = false;
            }
        }
        let [passed, failed, skipped] = [Outcome::Pass, Outcome::Fail, Outcome::Skip]
            .map(|outcome| self.runs.iter().map(|run| run.1.count(outcome)).sum());
        let counts = Counts::Tests {
            tests: passed + failed + skipped,
            failed,
            skipped,
            broken_suites: 0,
        };
        Ok(Imported {
            path: self.path,
            kind: Kind::Results,
            counts,
            duplicate,
            matched: 0,
            unmatched: Vec::new(),
            warnings: self.warnings,
        })
    }
}
