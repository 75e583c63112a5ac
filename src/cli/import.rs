//! The `import` command, which prints one line or one JSON object for each file.

use std::path::Path;

use serde::Serialize;

use super::args;
use super::console::{Console, FAINT, painted, warn};
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::language::placing::{CoverageTotals, TestCounts};
use crate::ops::import::{self, BuildCounts, ImportCounts, ImportedFile};
use crate::workspace::Workspace;

pub fn run(workspace: &Workspace, arguments: &args::Import, console: &mut Console) -> Result<()> {
    let revision = arguments.commit.as_deref();
    let files = console
        .with_progress(|job| import::import_files(workspace, &arguments.files, revision, job))?;
    for file in &files {
        for warning in &file.warnings {
            warn(&format!("{}: {warning}", file.path.display()));
        }
    }
    let root = workspace.repository.root();
    let json = ImportJson {
        reports: files.iter().map(|file| FileJson::new(file, root)).collect(),
    };
    // A JSON value sorts the keys of its objects, which is how this command prints them.
    console.result(&serde_json::json!(json), || {
        files.iter().map(|file| describe_file(file, root)).collect()
    })
}

/// The path from the repository's root, or as the user gave it if the file lies outside.
fn shown_path(path: &Path, root: &Path) -> String {
    let absolute = path.canonicalize().unwrap_or_default();
    let shown = absolute.strip_prefix(root).unwrap_or(path);
    shown.display().to_string()
}

fn describe_file(file: &ImportedFile, root: &Path) -> String {
    let path = printable(&shown_path(&file.path, root));
    let counts = match file.counts {
        ImportCounts::Tests(counts) => describe_tests(counts),
        ImportCounts::Lines(counts) => describe_lines(counts),
        ImportCounts::Builds(counts) => describe_builds(counts, file.matched),
    };
    let mut text = format!("{path}: {}, {counts}", file.kind.into_str());
    if file.is_duplicate {
        text += &painted(FAINT, " (imported before, and counted once)");
    }
    text
}

fn describe_tests(counts: TestCounts) -> String {
    let tests = pluralize(counts.tests, "test");
    let mut text = format!(
        "{tests}, {} failed, {} skipped",
        counts.failed, counts.skipped
    );
    if counts.broken_suites > 0 {
        let suites = pluralize(counts.broken_suites, "suite");
        text += &format!("; {suites} failed to load");
    }
    text
}

fn describe_lines(counts: CoverageTotals) -> String {
    let lines = pluralize(counts.lines, "line");
    let files = pluralize(counts.files, "file");
    format!("{} of {lines} covered in {files}", counts.covered)
}

fn describe_builds(counts: BuildCounts, matched: usize) -> String {
    let BuildCounts {
        builds,
        failed,
        cancelled,
        errored,
        left_out,
        new,
        ..
    } = counts;
    let mut text = format!(
        "{builds} in all, {failed} failed, {cancelled} cancelled, {errored} errored; \
         {new} new, {matched} whose commit is in this clone"
    );
    if left_out > 0 {
        text += &format!("; left out {left_out} that had not ended, or that no push started");
    }
    text
}

#[derive(Serialize)]
struct ImportJson<'a> {
    reports: Vec<FileJson<'a>>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: String,
    kind: &'static str,
    #[serde(flatten)]
    counts: CountsJson,
    duplicate: bool,
    matched: usize,
    unmatched: &'a [String],
}

#[derive(Serialize)]
#[serde(untagged)]
enum CountsJson {
    Tests {
        tests: usize,
        failed: usize,
        skipped: usize,
        broken_suites: usize,
    },
    Lines {
        files: usize,
        lines: usize,
        covered: usize,
    },
    Builds {
        builds: usize,
        passed: usize,
        failed: usize,
        cancelled: usize,
        errored: usize,
        left_out: usize,
        new: usize,
    },
}

impl<'a> FileJson<'a> {
    fn new(file: &'a ImportedFile, root: &Path) -> Self {
        Self {
            path: shown_path(&file.path, root),
            kind: file.kind.into_str(),
            counts: CountsJson::new(file.counts),
            duplicate: file.is_duplicate,
            matched: file.matched,
            unmatched: &file.unmatched,
        }
    }
}

impl CountsJson {
    fn new(counts: ImportCounts) -> Self {
        match counts {
            ImportCounts::Tests(counts) => Self::Tests {
                tests: counts.tests,
                failed: counts.failed,
                skipped: counts.skipped,
                broken_suites: counts.broken_suites,
            },
            ImportCounts::Lines(counts) => Self::Lines {
                files: counts.files,
                lines: counts.lines,
                covered: counts.covered,
            },
            ImportCounts::Builds(counts) => Self::Builds {
                builds: counts.builds,
                passed: counts.passed,
                failed: counts.failed,
                cancelled: counts.cancelled,
                errored: counts.errored,
                left_out: counts.left_out,
                new: counts.new,
            },
        }
    }
}
