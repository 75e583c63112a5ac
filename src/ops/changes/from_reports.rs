//! Loads coverage from report files, and checks it against the code that it is said to describe.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;

use super::tree_coverage::TreeCoverage;
use crate::coverage::read_report;
use crate::domain::{Error, FileCoverage, Job, ObjectId, Result, merge_coverage};
use crate::git::Sources;
use crate::reports::ReportKind;
use crate::workspace::ChangeRange;

/// Loads the coverage of `tree`, which is one end of `range`. `root` is that of the repository.
pub(super) fn load(
    reports: &[PathBuf],
    root: &Path,
    range: &ChangeRange,
    tree: ObjectId,
    job: &Job,
) -> Result<TreeCoverage> {
    let sources = Sources::of(&range.objects, tree, root)?;
    let objects = range.objects.open()?;
    let changes = objects.changes_without_renames(range.old_tree, range.new_tree)?;
    let is_working_tree = range.tip.is_none() && tree == range.new_tree;

    let mut coverage = TreeCoverage::default();
    for report_path in reports {
        let report_name = report_path.display();
        let report = read_report(report_path, &sources, job)?;
        if report.kind == ReportKind::Junit {
            let message = format!("{report_name} has test results, and no coverage");
            return Err(Error::input(message));
        }
        for warning in report.warnings() {
            coverage.notes.push(format!("{report_name}: {warning}"));
        }
        for change in &changes {
            let path = change.path();
            let Some(file) = report.observations.coverage.get(path) else {
                continue;
            };
            if !fits_source(file, &sources.read(path).unwrap_or_default()) {
                let reason = format!("the lines in {report_name} do not fit {path}");
                coverage.stale_reason = Some(reason);
            } else if is_working_tree && written_at(&root.join(path)) > written_at(report_path) {
                coverage.stale_reason = Some(format!("{path} is newer than {report_name}"));
            }
        }
        merge_coverage(&mut coverage.files, report.observations.coverage);
    }
    Ok(coverage)
}

/// A line past the end of the source cannot have been code. A blank line proves nothing, since
/// some tools list those.
fn fits_source(coverage: &FileCoverage, source: &[u8]) -> bool {
    let last_line = coverage.executable.iter().next_back().unwrap_or(0);
    last_line as usize <= source.lines().count().max(1)
}

fn written_at(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
