//! The `export risk` command, which prints the mined history as CSV, and the CSV writing that other
//! commands share with it.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::console::Console;
use crate::domain::time::days_between;
use crate::domain::{Context, Result};
use crate::ops::Workspace;
use crate::ops::export::{self, ReviewedCommit};
use crate::ops::index::Locking;

/// Days are written to five decimals, which is about a second.
const STEPS_PER_DAY: f64 = 1e5;
const CANNOT_WRITE: &str = "cannot write CSV";

pub fn risk(workspace: &Workspace, console: &mut Console) -> Result<()> {
    let history = console.with_progress(|job| export::history(workspace, Locking::IfFree, job))?;
    let without_merges = history.iter().filter(|commit| commit.scored.is_some());
    console.raw(&csv_of_rows(without_merges.map(ExportRow::from))?)
}

/// A row of `export risk`. The features have Kamei's names, which docs/risk.md explains.
#[derive(Serialize)]
struct ExportRow {
    commit: String,
    time: i64,
    fix: u8,
    ns: CsvNumber<f32>,
    nd: CsvNumber<f32>,
    nf: CsvNumber<f32>,
    entropy: CsvNumber<f32>,
    la: CsvNumber<f32>,
    ld: CsvNumber<f32>,
    lt: CsvNumber<f32>,
    ndev: CsvNumber<f32>,
    age: CsvNumber<f32>,
    nuc: CsvNumber<f32>,
    exp: CsvNumber<f32>,
    rexp: CsvNumber<f32>,
    sexp: CsvNumber<f32>,
    defective: u8,
    found_after_days: Option<CsvNumber<f64>>,
    fixed_by: String,
}

impl From<&ReviewedCommit> for ExportRow {
    fn from(reviewed: &ReviewedCommit) -> Self {
        let commit = &reviewed.entry.commit;
        let features = &commit.features;
        let fix_ids: Vec<_> = reviewed
            .fixes
            .iter()
            .map(|fix| fix.id.to_string())
            .collect();
        Self {
            commit: commit.id.to_string(),
            time: commit.authored_at,
            fix: features.is_fix.into(),
            ns: CsvNumber(features.subsystems),
            nd: CsvNumber(features.folders),
            nf: CsvNumber(features.files),
            entropy: CsvNumber(features.entropy),
            la: CsvNumber(features.lines_added),
            ld: CsvNumber(features.lines_deleted),
            lt: CsvNumber(features.lines_before),
            ndev: CsvNumber(features.earlier_authors),
            age: CsvNumber(features.days_unchanged),
            nuc: CsvNumber(features.earlier_changes),
            exp: CsvNumber(features.experience),
            rexp: CsvNumber(features.recent_experience),
            sexp: CsvNumber(features.subsystem_experience),
            defective: reviewed.defect_found_at.is_some().into(),
            found_after_days: found_after_days(reviewed).map(CsvNumber),
            fixed_by: fix_ids.join(";"),
        }
    }
}

/// This is rounded up, so that a replay of the export never hears of a defect early.
fn found_after_days(reviewed: &ReviewedCommit) -> Option<f64> {
    let days = days_between(reviewed.entry.commit.authored_at, reviewed.defect_found_at?);
    Some((days * STEPS_PER_DAY).ceil() / STEPS_PER_DAY)
}

/// A number that is written as `3` and not as `3.0`, and never with an exponent.
pub(super) struct CsvNumber<T>(pub T);

impl<T: Display> Serialize for CsvNumber<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// Writes structs as CSV, with the names of their fields as the header. Without a row there is no
/// header either.
pub(super) fn csv_of_rows(rows: impl IntoIterator<Item = impl Serialize>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.serialize(row).or_environment(CANNOT_WRITE)?;
    }
    writer.into_inner().or_environment(CANNOT_WRITE)
}

/// Writes rows of text as CSV, below a header that is written even if there are none.
pub(super) fn csv_bytes(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).or_environment(CANNOT_WRITE)?;
    for row in rows {
        writer.write_record(row).or_environment(CANNOT_WRITE)?;
    }
    writer.into_inner().or_environment(CANNOT_WRITE)
}
