//! Writes the kept tests to disk: as copies to look at, and as new files of the project.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::report::GenerationReport;
use crate::domain::{Context, Error, GeneratedFile, Result};
use crate::generate::{as_test_file, tests_worth_saving};
use crate::language::generation::{TestDefinition, TestFile};
use crate::workspace::Workspace;

/// The folder in the state folder that holds the copies.
const COPIES_FOLDER: &str = "generated";

/// The line on which the file defines each of its tests.
pub fn test_lines(file: &GeneratedFile) -> Vec<TestDefinition> {
    match as_test_file(file) {
        Some(test_file) => test_file.tests(),
        None => Vec::new(),
    }
}

/// Writes a copy of the file for the user to look at, and gives the path to show them. It is
/// written anew each time, since only the record is kept.
pub fn write_copy(workspace: &Workspace, file: &GeneratedFile) -> Result<PathBuf> {
    let copy = workspace.state_dir.join(COPIES_FOLDER).join(&file.path);
    write(&copy, &file.source)?;
    let from_root = copy.strip_prefix(workspace.repository.root());
    Ok(from_root.unwrap_or(&copy).into())
}

/// Adds the kept tests to the project, and gives the paths that were written. No file is replaced,
/// and tests of behaviour that was meant to change are left out.
pub fn save(workspace: &Workspace, report: &GenerationReport) -> Result<Vec<String>> {
    let root = workspace.repository.require_work_tree()?;
    // Every file is checked before any is written.
    let mut files = Vec::new();
    for generated in &report.generated.files {
        if let Some(file) = tests_worth_saving(generated, report.is_intended) {
            check_destination(root, &file)?;
            files.push(file);
        }
    }
    let mut saved = Vec::new();
    for file in files {
        if file.has_tests() {
            write(&root.join(&file.path), &file.source)?;
            saved.push(file.path);
        }
    }
    Ok(saved)
}

/// A link could lead the write out of the project. A file with the same text may be there already.
fn check_destination(root: &Path, file: &TestFile) -> Result<()> {
    let path = &file.path;
    let mut ancestors = Path::new(path).ancestors();
    if ancestors.any(|ancestor| ancestor != "" && root.join(ancestor).is_symlink()) {
        return Err(Error::input(format!(
            "{path} lies behind a link, so no test was saved"
        )));
    }
    let destination = root.join(path);
    if destination.exists() && fs::read(&destination)? != file.source.as_bytes() {
        let error = Error::input(format!("{path} exists, so no test was saved"));
        return Err(error.hint("move it away first"));
    }
    Ok(())
}

fn write(path: &Path, source: &str) -> Result<()> {
    write_with_folders(path, source).or_environment(format_args!("cannot write {}", path.display()))
}

fn write_with_folders(path: &Path, source: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, source)
}
