//! Loads what a change touched, and what of it the tests ran. The steps are separate so that the
//! lines can be shown before the methods and the coverage are known.

mod from_record;
mod from_reports;
mod left_out_tests;
mod new_tree;
mod tree_coverage;

pub use crate::coverage::ChangedFile;
pub use crate::workspace::ChangeRange;

use std::path::{Path, PathBuf};

use new_tree::NewTree;
use tree_coverage::TreeCoverage;

use crate::change;
use crate::coverage::{PatchTotals, lay_over_change};
use crate::deps::classes::NewCycle;
use crate::domain::text::pluralize;
use crate::domain::{Job, Result};
use crate::ops::classes::cycles;
use crate::workspace::Workspace;

const UNMEASURED_FILES_NAMED: usize = 3;

/// A change, file by file.
#[derive(Clone)]
pub struct Changes {
    pub range: ChangeRange,
    /// The changed files by path, and then the unchanged ones whose coverage moved.
    pub files: Vec<ChangedFile>,
    /// Whether any coverage was found for the end of the change, even if it is stale.
    pub has_coverage: bool,
    /// Whether that coverage is from stored runs that left tests out.
    pub is_from_partial_runs: bool,
    /// Why the coverage may not describe this code.
    pub stale_reason: Option<String>,
    /// Whether there was coverage from before the change to compare with.
    pub has_base_coverage: bool,
    /// Warnings about the reports that were read.
    pub notes: Vec<String>,
    /// The dependency cycles that the change adds, if they were looked for.
    pub new_cycles: Option<Vec<NewCycle>>,
}

/// Coverage reports that the user gave, to use in place of stored runs.
#[derive(Default)]
pub struct CoverageReports {
    /// The reports for the end of the change.
    pub after: Vec<PathBuf>,
    /// The reports for its start.
    pub before: Vec<PathBuf>,
}

impl Changes {
    /// Compares the lines alone, which is quick.
    pub fn of_lines(range: ChangeRange, job: &Job) -> Result<Self> {
        let objects = range.objects.open()?;
        let diffs = change::compare(&objects, range.old_tree, range.new_tree, job)?;
        Ok(Self {
            range,
            files: diffs.into_iter().map(ChangedFile::from).collect(),
            has_coverage: false,
            is_from_partial_runs: false,
            stale_reason: None,
            has_base_coverage: false,
            notes: Vec::new(),
            new_cycles: None,
        })
    }

    /// Adds the methods that changed.
    pub fn with_methods(mut self, job: &Job) -> Result<Self> {
        let mut diffs: Vec<_> = self.files.iter_mut().map(|file| &mut file.diff).collect();
        change::find_methods(&mut diffs, change::OutlineDetail::ChangedUnits, job)?;
        Ok(self)
    }

    /// Adds the new dependency cycles, unless the tree has more than `most_files` files of classes.
    pub fn with_cycles(
        mut self,
        workspace: &Workspace,
        most_files: usize,
        job: &Job,
    ) -> Result<Self> {
        let diffs = self.files.iter().map(|file| &file.diff);
        self.new_cycles = cycles::added_by(workspace, &self.range, diffs, most_files, job)?;
        Ok(self)
    }

    /// Adds coverage, from the `reports` if there are any and otherwise from the record.
    pub fn with_coverage(
        mut self,
        workspace: &Workspace,
        reports: &CoverageReports,
        job: &Job,
    ) -> Result<Self> {
        let root = workspace.repository.root();
        self.remove_report_files(reports, root);
        let range = &self.range;
        let after = if reports.after.is_empty() {
            from_record::load(workspace, &range.objects, range.new_tree, job)?
        } else {
            from_reports::load(&reports.after, root, range, range.new_tree, job)?
        };
        let before = if reports.before.is_empty() {
            comparable_base_coverage(workspace, range, &after, job)?
        } else {
            from_reports::load(&reports.before, root, range, range.old_tree, job)?
        };

        let new_tree = NewTree::of(workspace, range);
        let files = lay_over_change(self.files, &before.files, &after.files, &new_tree)?;
        Ok(Self {
            files,
            has_coverage: !after.files.is_empty() || after.stale_reason.is_some(),
            is_from_partial_runs: reports.after.is_empty() && after.full_run_arguments.is_none(),
            has_base_coverage: !before.files.is_empty(),
            stale_reason: after.stale_reason.or(before.stale_reason),
            notes: [after.notes, before.notes].concat(),
            range: self.range,
            new_cycles: self.new_cycles,
        })
    }

    pub fn totals(&self) -> PatchTotals {
        PatchTotals::of(&self.files)
    }

    /// The paths of the files that have new code and no coverage.
    pub fn unmeasured_paths(&self) -> Vec<&str> {
        let files = self.files.iter().filter(|file| file.is_unmeasured);
        files.map(|file| file.diff.path.as_str()).collect()
    }

    /// Says why the change does not pass `--fail-under`, or returns `None` if it does.
    pub fn shortfall(&self, required_percent: f64) -> Option<String> {
        let totals = self.totals();
        if totals
            .percent()
            .is_some_and(|percent| percent < required_percent)
        {
            return Some(format!("{} is under {required_percent}%", totals.summary()));
        }
        // Knowing nothing of a file is no reason to pass it.
        let unmeasured = self.unmeasured_paths();
        if unmeasured.is_empty() || required_percent <= 0.0 {
            return None;
        }
        let named = &unmeasured[..unmeasured.len().min(UNMEASURED_FILES_NAMED)];
        let ellipsis = if named.len() < unmeasured.len() {
            ", …"
        } else {
            ""
        };
        Some(format!(
            "--fail-under is not met: there is no coverage of {} ({}{ellipsis}); \
             list any that need none under diff.exclude",
            pluralize(unmeasured.len(), "changed file"),
            named.join(", ")
        ))
    }

    /// The patch coverage in a phrase.
    pub fn summary(&self) -> String {
        self.totals().summary()
    }

    /// A report that lies in the working tree, untracked, is no part of the change.
    fn remove_report_files(&mut self, reports: &CoverageReports, root: &Path) {
        let all_reports = reports.after.iter().chain(&reports.before);
        let report_paths: Vec<_> = all_reports
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        self.files
            .retain(|file| !report_paths.contains(&root.join(&file.diff.path)));
    }
}

/// The stored coverage of the start of the change, if it and `after` both come from full runs with
/// the same arguments. Otherwise a line would seem lost only because its test did not run.
fn comparable_base_coverage(
    workspace: &Workspace,
    range: &ChangeRange,
    after: &TreeCoverage,
    job: &Job,
) -> Result<TreeCoverage> {
    if after.full_run_arguments.is_some() {
        let before = from_record::load(workspace, &range.objects, range.old_tree, job)?;
        if before.full_run_arguments == after.full_run_arguments {
            return Ok(before);
        }
    }
    Ok(TreeCoverage::default())
}
