//! Coverage from report files, checked against the code that it is said to describe.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{ChangeRange, Measured};
use crate::coverage::{Sources, place};
use crate::domain::{Error, FileCoverage, Job, ObjectId, Result, merge_coverage};
use crate::reports::ReportKind;

pub fn measured(
    root: &Path,
    reports: &[PathBuf],
    span: &ChangeRange,
    tree: ObjectId,
    job: &Job,
) -> Result<Measured> {
    let (sources, mut measured) = (Sources::of(&span.objects, tree, root)?, Measured::default());
    let changes = span
        .objects
        .open()?
        .changes_without_renames(span.old_tree, span.new_tree)?;
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    for report in reports {
        let placed = place(report, &sources, job)?;
        if placed.kind == ReportKind::Junit {
            return Err(Error::input(format!(
                "{} has test results, and no coverage",
                report.display()
            )));
        }
        measured.notes.extend(
            placed
                .warnings()
                .into_iter()
                .map(|warning| format!("{}: {warning}", report.display())),
        );
        for (path, file) in changes
            .iter()
            .filter_map(|change| placed.observations.coverage.get_key_value(change.path()))
        {
            let is_on_disk = span.tip.is_none() && tree == span.new_tree;
            if !fits(file, &sources.read(path).unwrap_or_default()) {
                measured.stale = Some(format!(
                    "the lines in {} do not fit {path}",
                    report.display()
                ));
            } else if is_on_disk && modified(&root.join(path)) > modified(report) {
                measured.stale = Some(format!("{path} is newer than {}", report.display()));
            }
        }
        merge_coverage(&mut measured.coverage, placed.observations.coverage);
    }
    Ok(measured)
}

/// A line past the end cannot have been code. Some tools list blank lines, so those prove nothing.
fn fits(coverage: &FileCoverage, source: &[u8]) -> bool {
    coverage
        .executable
        .iter()
        .next_back()
        .is_none_or(|last| last as usize <= source.lines().count().max(1))
}
