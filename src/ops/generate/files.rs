//! Writes the kept tests to disk: as copies to look at, and as new files of the project.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::report::GenerationReport;
use crate::domain::{Context, Error, Expectation, GeneratedFile, GeneratedTest, Result};
use crate::generate::{TestChoices, as_test_file, choices_behind, with_chosen_tests};
use crate::language::generation::TestDefinition;
use crate::syntax::licence_header;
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

/// Adds the kept tests to the project, and gives the paths that were written. The test of a
/// difference that was meant expects the new behaviour, or else is left out.
pub fn save(workspace: &Workspace, report: &GenerationReport) -> Result<Vec<String>> {
    let root = workspace.repository.require_work_tree()?;
    // Every file is checked before any is written.
    let mut files = Vec::new();
    for generated in &report.generated.files {
        // All its tests are saved now, so only an error matters here.
        saved_so_far(root, generated)?;
        let mut choices = TestChoices::new();
        for test in &generated.tests {
            let expectation = match &test.difference {
                Some(difference) if report.was_meant(difference) => Expectation::NewBehaviour,
                _ => Expectation::OldBehaviour,
            };
            choices.insert(test.id.clone(), expectation);
        }
        files.extend(with_chosen_tests(generated, &choices));
    }
    let mut saved = Vec::new();
    for file in files {
        if file.has_tests() {
            add_to_project(root, &file.path, &file.source)?;
            saved.push(file.path);
        }
    }
    Ok(saved)
}

/// Adds one test of the file to the project, beside those of that file that were saved before.
pub fn save_one(
    workspace: &Workspace,
    generated: &GeneratedFile,
    test: &GeneratedTest,
    expectation: Expectation,
) -> Result<()> {
    if expectation == Expectation::NewBehaviour && test.written_expecting_new.is_none() {
        return Err(Error::input("this test cannot expect the new behaviour"));
    }
    let root = workspace.repository.require_work_tree()?;
    let mut choices = saved_so_far(root, generated)?;
    choices.insert(test.id.clone(), expectation);
    match with_chosen_tests(generated, &choices) {
        Some(file) => add_to_project(root, &file.path, &file.source),
        None => Err(Error::input(format!("{} cannot be read", generated.path))),
    }
}

/// Gives the tests of the file that are in the project already. It is an error if writing the file
/// would lose somebody's work, or if a link could lead the write out of the project.
fn saved_so_far(root: &Path, file: &GeneratedFile) -> Result<TestChoices> {
    let path = &file.path;
    let mut ancestors = Path::new(path).ancestors();
    if ancestors.any(|ancestor| ancestor != "" && root.join(ancestor).is_symlink()) {
        return Err(Error::input(format!(
            "{path} lies behind a link, so no test was saved"
        )));
    }
    let destination = root.join(path);
    if !destination.exists() {
        return Ok(TestChoices::new());
    }
    let saved = String::from_utf8_lossy(&fs::read(&destination)?).into_owned();
    let header = licence_header(saved.as_bytes()).unwrap_or_default();
    let without_header = saved.strip_prefix(&header).unwrap_or(&saved);
    let choices = choices_behind(file, &saved).or_else(|| choices_behind(file, without_header));
    choices.ok_or_else(|| {
        Error::input(format!("{path} exists, so no test was saved")).hint("move it away first")
    })
}

fn add_to_project(root: &Path, path: &str, source: &str) -> Result<()> {
    let destination = root.join(path);
    let header = match licence_header(source.as_bytes()) {
        Some(_) => None,
        None => header_of_neighbours(&destination),
    };
    write(&destination, &(header.unwrap_or_default() + source))
}

/// The licence of the first file of the same kind in the same folder that has one.
fn header_of_neighbours(path: &Path) -> Option<String> {
    let entries = fs::read_dir(path.parent()?).ok()?.flatten();
    let mut neighbours = Vec::from_iter(entries.map(|entry| entry.path()));
    neighbours.retain(|neighbour| neighbour.extension() == path.extension());
    neighbours.sort();
    let mut sources = neighbours
        .iter()
        .filter_map(|neighbour| fs::read(neighbour).ok());
    sources.find_map(|source| licence_header(&source))
}

fn write(path: &Path, source: &str) -> Result<()> {
    write_with_folders(path, source).or_environment(format_args!("cannot write {}", path.display()))
}

fn write_with_folders(path: &Path, source: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, source)
}
