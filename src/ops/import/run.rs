//! Gathers the reports of test and coverage tools into one run, counting each report once.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use std::time::UNIX_EPOCH;

use xxhash_rust::xxh3::Xxh3;

use super::imported::ImportedFile;
use super::target::ImportTarget;
use crate::domain::{Context, Observations, Result};
use crate::language::placing::PlacedReport;
use crate::store::{Record, RunConditions, RunOrigin, StoredRun};
use crate::workspace::{Workspace, prune};

/// The run that the reports of one import make up.
pub(super) struct ImportedRun<'a> {
    record: &'a Record,
    target: ImportTarget,
    /// The runs that were on record before this import.
    earlier_runs: Vec<StoredRun>,
    observations: Observations,
    /// The digests of the reports in `observations`.
    digests: Vec<String>,
}

impl<'a> ImportedRun<'a> {
    pub fn new(record: &'a Record, target: ImportTarget) -> Result<Self> {
        Ok(Self {
            record,
            target,
            earlier_runs: record.runs()?,
            observations: Observations::default(),
            digests: Vec::new(),
        })
    }

    /// Adds the report that was read from `path`, unless it has been imported before.
    pub fn add(&mut self, path: &Path, report: PlacedReport) -> Result<ImportedFile> {
        let fingerprint =
            Fingerprint::of(path).or_input(format_args!("cannot read {}", path.display()))?;
        let is_duplicate = self.is_duplicate(&fingerprint)?;
        let imported = ImportedFile {
            path: path.into(),
            kind: report.kind,
            counts: report.counts.into(),
            is_duplicate,
            matched: report.observations.coverage.len(),
            warnings: report.warnings(),
            unmatched: [report.unmatched, report.ambiguous].concat(),
        };
        if !is_duplicate {
            self.observations.add(report.observations);
            self.digests.push(fingerprint.digest);
        }
        Ok(imported)
    }

    pub fn test_count(&self) -> usize {
        self.observations.results.len()
    }

    /// Adds the run to the record, unless it is empty.
    pub fn store(self, workspace: &Workspace) -> Result<()> {
        if self.observations.results.is_empty() && self.observations.coverage.is_empty() {
            return Ok(());
        }
        let conditions = RunConditions {
            is_full_run: true,
            ..self.target.code.partial_run_conditions(RunOrigin::Import)
        };
        self.record
            .add_run(&conditions, &self.observations, &self.digests)?;
        prune(workspace, self.record)?;
        Ok(())
    }

    fn is_duplicate(&self, fingerprint: &Fingerprint) -> Result<bool> {
        if self.digests.contains(&fingerprint.digest) {
            return Ok(true);
        }
        let runs_with_report = self.record.runs_imported_from(&fingerprint.digest)?;
        Ok(self.earlier_runs.iter().any(|run| {
            runs_with_report.contains(&run.id) && self.is_same_run(&run.conditions, fingerprint)
        }))
    }

    /// Whether a report with the same bytes as one in an earlier run comes from that very run.
    /// Other code can give the same report, but only by writing it again.
    fn is_same_run(&self, earlier: &RunConditions, fingerprint: &Fingerprint) -> bool {
        if earlier.tree == self.target.code.tree {
            return true;
        }
        !self.target.is_named_by_user && fingerprint.written_at <= earlier.recorded_at
    }
}

/// What tells one report from another.
struct Fingerprint {
    /// The digest of the file's bytes.
    digest: String,
    /// When the file was last written, in seconds since the Unix epoch.
    written_at: i64,
}

impl Fingerprint {
    fn of(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let modified = file.metadata()?.modified()?;
        let since_epoch = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut hasher = Xxh3::new();
        io::copy(&mut BufReader::new(file), &mut hasher)?;
        Ok(Self {
            digest: format!("{:032x}", hasher.digest128()),
            written_at: since_epoch.as_secs().cast_signed(),
        })
    }
}
