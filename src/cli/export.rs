//! `export risk`.

use super::console::Console;
use crate::domain::time::days_between;
use crate::domain::{Context, Result};
use crate::history::KAMEI_NAMES;
use crate::ops::export::{self, Reviewed};
use crate::ops::{Workspace, index::Locking};

pub fn risk(workspace: &Workspace, console: &mut Console) -> Result<()> {
    let history = console.with_progress(|job| export::history(workspace, Locking::IfFree, job))?;
    let header = [
        &["commit", "time", "fix"][..],
        &KAMEI_NAMES,
        &["defective", "found_after_days", "fixed_by"],
    ]
    .concat();
    console.raw(&csv_bytes(
        &header,
        history
            .iter()
            .filter(|commit| commit.scored.is_some())
            .map(row),
    )?)
}

fn row(
    Reviewed {
        entry,
        fixed_by,
        found_at,
        ..
    }: &Reviewed,
) -> Vec<String> {
    let commit = &entry.commit;
    let mut cells = vec![
        commit.id.to_string(),
        commit.authored_at.to_string(),
        flag(commit.features.fix),
    ];
    cells.extend(commit.features.kamei().map(|value| value.to_string()));
    cells.push(flag(found_at.is_some()));
    // Rounded up, so that a replay never hears of a defect early.
    cells.push(found_at.map_or(String::new(), |found| {
        ((days_between(commit.authored_at, found) * 1e5).ceil() / 1e5).to_string()
    }));
    cells.push(
        fixed_by
            .iter()
            .map(|(_, fix)| fix.to_string())
            .collect::<Vec<_>>()
            .join(";"),
    );
    cells
}

pub(super) fn flag(on: bool) -> String {
    u8::from(on).to_string()
}

pub(super) fn csv_bytes(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = writer.write_record(header).and_then(|()| {
        rows.into_iter()
            .try_for_each(|row| writer.write_record(row))
    });
    written.or_environment("cannot write CSV")?;
    writer.into_inner().or_environment("cannot write CSV")
}
