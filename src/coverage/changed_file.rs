//! Lays coverage over the files of a change.

use std::collections::BTreeSet;

use super::changed_statements::has_new_code;
use super::delta::CoverageDelta;
use crate::change::{FileDiff, FileStatus};
use crate::domain::text::extension;
use crate::domain::{Coverage, FileCoverage, Result};
use crate::languages;

/// The extensions of source files that have coverage tools, in languages that we do not parse.
const OTHER_SOURCE_EXTENSIONS: [&str; 18] = [
    "groovy", "scala", "js", "jsx", "mjs", "ts", "tsx", "vue", "c", "cc", "cpp", "cs", "go", "rs",
    "rb", "php", "swift", "dart",
];

/// Whether the file holds source in any language that we know of, whatever it is for.
pub fn is_source_file(path: &str) -> bool {
    languages::of_source_file(path).is_some()
        || OTHER_SOURCE_EXTENSIONS.contains(&extension(path).as_str())
}

/// One file of a change, with what is known of its coverage.
#[derive(Clone)]
pub struct ChangedFile {
    pub diff: FileDiff,
    /// The coverage of the new version, if it was measured.
    pub coverage: Option<FileCoverage>,
    pub delta: CoverageDelta,
    /// Whether it has new code of which no data says whether it ran.
    pub is_unmeasured: bool,
}

impl From<FileDiff> for ChangedFile {
    fn from(diff: FileDiff) -> Self {
        Self {
            diff,
            coverage: None,
            delta: CoverageDelta::default(),
            is_unmeasured: false,
        }
    }
}

/// What is known of the files at the end of a change, by their paths.
pub trait CoveredTree {
    fn read(&self, path: &str) -> Result<Vec<u8>>;

    /// Whether the user wants the file left out of the coverage.
    fn is_excluded(&self, path: &str) -> bool;

    fn is_production_code(&self, path: &str) -> Result<bool>;
}

/// Gives each changed file its coverage, and appends the unchanged files whose coverage moved.
pub fn lay_over_change(
    mut files: Vec<ChangedFile>,
    before: &Coverage,
    after: &Coverage,
    tree: &dyn CoveredTree,
) -> Result<Vec<ChangedFile>> {
    let measurable_extensions = measurable_extensions(after);
    for file in &mut files {
        let diff = &file.diff;
        if diff.status == FileStatus::Deleted || tree.is_excluded(&diff.path) {
            continue;
        }
        match after.get(&diff.path) {
            Some(coverage) => {
                file.delta = CoverageDelta::of(Some(diff), before.get(diff.old_path()), coverage);
                file.coverage = Some(coverage.clone());
            }
            None => {
                file.is_unmeasured = measurable_extensions.contains(&extension(&diff.path))
                    && may_have_new_code(diff)
                    && tree.is_production_code(&diff.path)?;
            }
        }
    }

    let changed_paths: BTreeSet<_> = files.iter().map(|file| file.diff.path.as_str()).collect();
    let mut unchanged_files = Vec::new();
    for (path, coverage) in after {
        if changed_paths.contains(path.as_str()) || tree.is_excluded(path) {
            continue;
        }
        let delta = CoverageDelta::of(None, before.get(path), coverage);
        if delta.has_moved() {
            unchanged_files.push(ChangedFile {
                diff: unchanged_diff(path, tree.read(path)?),
                coverage: Some(coverage.clone()),
                delta,
                is_unmeasured: false,
            });
        }
    }
    files.extend(unchanged_files);
    Ok(files)
}

/// The extensions of files that could have coverage: the usual ones, and all that `coverage` has.
fn measurable_extensions(coverage: &Coverage) -> BTreeSet<String> {
    let mut extensions: BTreeSet<_> = coverage.keys().map(|path| extension(path)).collect();
    extensions.extend(OTHER_SOURCE_EXTENSIONS.map(String::from));
    for language in languages::ALL {
        extensions.insert(language.extensions()[0].into());
    }
    extensions
}

/// A file with a note may have changed although it has no hunks, as when it is too large.
fn may_have_new_code(diff: &FileDiff) -> bool {
    has_new_code(diff) || (diff.hunks.is_empty() && diff.note.is_some())
}

fn unchanged_diff(path: &str, text: Vec<u8>) -> FileDiff {
    FileDiff {
        status: FileStatus::Unchanged,
        ..FileDiff::between(path, text.clone(), text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file whose only line was rewritten.
    fn edited(path: &str) -> ChangedFile {
        FileDiff::between(path, b"old\n".into(), b"new\n".into()).into()
    }

    /// The coverage of files of one line, each with whether that line ran.
    fn coverage(files: &[(&str, bool)]) -> Coverage {
        let mut coverage = Coverage::new();
        for (path, has_run) in files {
            let file = coverage.entry(path.to_string()).or_default();
            file.executable = [1].into_iter().collect();
            if *has_run {
                file.covered = file.executable.clone();
            }
        }
        coverage
    }

    fn lay_over(files: Vec<ChangedFile>, before: &Coverage, after: &Coverage) -> Vec<ChangedFile> {
        lay_over_change(files, before, after, &PlainTree).unwrap()
    }

    struct PlainTree;

    impl CoveredTree for PlainTree {
        fn read(&self, _path: &str) -> Result<Vec<u8>> {
            Ok(b"same\n".into())
        }

        fn is_excluded(&self, _path: &str) -> bool {
            false
        }

        fn is_production_code(&self, path: &str) -> Result<bool> {
            Ok(languages::role_of(path) == crate::domain::Role::Code)
        }
    }

    #[test]
    fn only_production_code_without_data_is_unmeasured() {
        let after = coverage(&[("src/cart.c", false), ("src/tax.zig", true)]);
        let cases = [
            ("src/cart.c", false),
            ("src/price.c", true),
            ("src/price.py", true),
            ("src/price.dart", true),
            ("src/price.zig", true),
            ("src/price.pyi", false),
            ("src/release.sh", false),
            ("tests/price.c", false),
            ("README.md", false),
        ];
        for (path, expected) in cases {
            let files = lay_over(vec![edited(path)], &Coverage::new(), &after);
            assert_eq!(files[0].is_unmeasured, expected, "{path}");
        }
    }

    #[test]
    fn a_file_without_new_lines_needs_no_coverage() {
        let mut deleted = edited("src/cart.c");
        deleted.diff.status = FileStatus::Deleted;
        let mut renamed = ChangedFile::from(unchanged_diff("src/tax.c", b"same\n".into()));
        renamed.diff.status = FileStatus::Renamed;

        for file in lay_over(vec![deleted, renamed], &Coverage::new(), &Coverage::new()) {
            assert!(!file.is_unmeasured, "{}", file.diff.path);
        }
    }

    #[test]
    fn unchanged_files_follow_the_changed_ones_if_their_coverage_moved() {
        let before = coverage(&[("lost.c", true), ("same.c", true), ("z.c", true)]);
        let after = coverage(&[
            ("lost.c", false),
            ("newly_measured.c", true),
            ("same.c", true),
            ("z.c", false),
        ]);
        let files = lay_over(vec![edited("z.c")], &before, &after);

        let listed: Vec<_> = files
            .iter()
            .map(|file| (file.diff.path.as_str(), file.diff.status))
            .collect();
        assert_eq!(
            listed,
            [
                ("z.c", FileStatus::Modified),
                ("lost.c", FileStatus::Unchanged)
            ]
        );
    }
}
