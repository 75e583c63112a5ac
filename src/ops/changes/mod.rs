//! What a change touched, and what of it the tests ran.

mod given;
mod stored;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use crate::workspace::ChangeRange;

use crate::change::FileStatus;
use crate::change::{self, FileDiff};
use crate::coverage::Delta;
use crate::domain::text::extension;
use crate::domain::{Coverage, FileCoverage, Job, Result, Role};
use crate::languages::role_of;
use crate::workspace::Workspace;

/// Besides those that the coverage itself has.
const SOURCE_EXTENSIONS: &str =
    "py java kt groovy scala js jsx mjs ts tsx vue c cc cpp cs go rs rb php swift dart";

#[derive(Clone)]
pub struct Changes {
    pub span: ChangeRange,
    /// The changed ones by path, and then unchanged ones whose coverage moved.
    pub files: Vec<ChangedFile>,
    pub has_coverage: bool,
    /// Why the coverage may not describe this code.
    pub stale: Option<String>,
    /// There was coverage from before the change to compare with.
    pub has_base_coverage: bool,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct ChangedFile {
    pub diff: FileDiff,
    pub coverage: Option<FileCoverage>,
    pub delta: Delta,
    /// It has new code, and no data says whether that ran.
    pub unmeasured: bool,
}

/// Report files to use in place of stored runs.
#[derive(Default)]
pub struct Given {
    pub after: Vec<PathBuf>,
    pub before: Vec<PathBuf>,
}

#[derive(Default)]
struct Measured {
    coverage: Coverage,
    stale: Option<String>,
    /// The runner's arguments, if no test was left out. Only runs that agree on them can be compared.
    whole_with: Option<Vec<String>>,
    notes: Vec<String>,
}

impl Changes {
    /// Lines alone, which is quick.
    pub fn of_lines(span: ChangeRange, job: &Job) -> Result<Self> {
        let diffs = change::compare(&span.objects.open()?, span.old_tree, span.new_tree, job)?;
        let files = diffs.into_iter().map(ChangedFile::from).collect();
        Ok(Self {
            span,
            files,
            has_coverage: false,
            stale: None,
            has_base_coverage: false,
            notes: Vec::new(),
        })
    }

    pub fn with_methods(mut self, job: &Job) -> Result<Self> {
        let mut diffs: Vec<_> = self.files.iter_mut().map(|file| &mut file.diff).collect();
        change::find_methods(&mut diffs, change::Detail::Changes, job)?;
        Ok(self)
    }

    pub fn with_coverage(
        mut self,
        workspace: &Workspace,
        given: &Given,
        job: &Job,
    ) -> Result<Self> {
        let root = workspace.repository.root();
        let reports: Vec<_> = given
            .after
            .iter()
            .chain(&given.before)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        self.files
            .retain(|file| !reports.contains(&root.join(&file.diff.path)));
        let after = match &given.after[..] {
            [] => stored::measured(workspace, &self.span, self.span.new_tree)?,
            reports => given::measured(root, reports, &self.span, self.span.new_tree, job)?,
        };
        let before = match (&given.before[..], &given.after[..]) {
            ([], []) if after.stale.is_none() && after.whole_with.is_some() => {
                let before = stored::measured(workspace, &self.span, self.span.old_tree)?;
                if before.stale.is_none() && before.whole_with == after.whole_with {
                    before
                } else {
                    Measured::default()
                }
            }
            ([], _) => Measured::default(),
            (reports, _) => given::measured(root, reports, &self.span, self.span.old_tree, job)?,
        };
        self.lay_over(&before.coverage, &after.coverage)?;
        self.has_coverage = !after.coverage.is_empty() || after.stale.is_some();
        self.has_base_coverage = !before.coverage.is_empty();
        self.stale = after.stale.or(before.stale);
        self.notes = [after.notes, before.notes].concat();
        Ok(self)
    }

    fn lay_over(&mut self, before: &Coverage, after: &Coverage) -> Result<()> {
        let kinds: BTreeSet<_> = after
            .keys()
            .map(|path| extension(path))
            .chain(SOURCE_EXTENSIONS.split(' ').map(Into::into))
            .collect();
        for file in self
            .files
            .iter_mut()
            .filter(|file| file.diff.status != FileStatus::Deleted)
        {
            let diff = &file.diff;
            file.coverage = after.get(&diff.path).cloned();
            file.delta = file
                .coverage
                .as_ref()
                .map(|after| Delta::of(Some(diff), before.get(diff.old_path()), after))
                .unwrap_or_default();
            let is_source =
                role_of(&diff.path) == Role::Code && kinds.contains(&extension(&diff.path));
            file.unmeasured = file.coverage.is_none()
                && is_source
                && (!diff.hunks.is_empty() || diff.note.is_some());
        }
        let changed: BTreeSet<_> = self
            .files
            .iter()
            .map(|file| file.diff.path.clone())
            .collect();
        let objects = self.span.objects.open()?;
        for (path, coverage) in after
            .iter()
            .filter(|(path, _)| !changed.contains(*path) && before.contains_key(*path))
        {
            let delta = Delta::of(None, before.get(path), coverage);
            if delta.has_moved() {
                let text = objects
                    .file_in(self.span.new_tree, path)?
                    .unwrap_or_default();
                let diff = FileDiff {
                    status: FileStatus::Unchanged,
                    ..FileDiff::between(path, text.clone(), text)
                };
                self.files.push(ChangedFile {
                    diff,
                    coverage: Some(coverage.clone()),
                    delta,
                    unmeasured: false,
                });
            }
        }
        Ok(())
    }

    /// Changed lines that ran, and that could have.
    pub fn line_counts(&self) -> (usize, usize) {
        let covered = self.files.iter().map(|file| file.delta.covered.len()).sum();
        (
            covered,
            covered
                + self
                    .files
                    .iter()
                    .map(|file| file.delta.uncovered.len())
                    .sum::<usize>(),
        )
    }

    /// In percent. `None` if no changed line is known to be able to run.
    pub fn patch_coverage(&self) -> Option<f64> {
        let (covered, executable) = self.line_counts();
        (executable > 0).then(|| 100.0 * covered as f64 / executable as f64)
    }

    pub fn unmeasured(&self) -> Vec<&str> {
        self.files
            .iter()
            .filter(|file| file.unmeasured)
            .map(|file| file.diff.path.as_str())
            .collect()
    }

    /// `patch coverage 75.0% (3 of 4 changed lines)`. Rounded down, so that 100% means all.
    pub fn summary(&self) -> String {
        let (covered, executable) = self.line_counts();
        match self.patch_coverage() {
            Some(percent) => format!(
                "patch coverage {:.1}% ({covered} of {executable} changed lines)",
                (percent * 10.0).floor() / 10.0
            ),
            None if self.unmeasured().is_empty() => "no changed line needs coverage".into(),
            None => "no coverage of the changed code".into(),
        }
    }
}

impl From<FileDiff> for ChangedFile {
    fn from(diff: FileDiff) -> Self {
        Self {
            diff,
            coverage: None,
            delta: Delta::default(),
            unmeasured: false,
        }
    }
}
