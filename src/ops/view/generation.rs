//! Gets the generated tests of a commit, and finds each one in its file.

use crate::domain::{CommitId, GeneratedTest, GenerationResult, Job, Result};
use crate::ops::generate::{self, GenerationReport};
use crate::workspace::Workspace;

/// A generated test, with the place where its source starts.
pub struct LocatedTest {
    pub test: GeneratedTest,
    /// An index into the generated files.
    pub file: usize,
    pub line: u32,
}

/// Gives the tests that are on record for the commit, and generates some if there are none.
pub fn recall_or_generate(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    job: &Job,
) -> Result<GenerationReport> {
    match generate::recall(workspace, commit)? {
        Some(report) => Ok(report),
        None => generate_anew(workspace, commit, seed, job),
    }
}

/// Generates tests for the commit, whether or not some are on record.
pub fn generate_anew(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    job: &Job,
) -> Result<GenerationReport> {
    generate::run(workspace, commit, seed, &[], job)
}

/// Lists the tests that can be found in the generated source, those that fail first.
pub fn tests_with_lines(generated: &GenerationResult) -> Vec<LocatedTest> {
    let mut definitions_by_file = Vec::new();
    for file in &generated.files {
        definitions_by_file.push(generate::test_lines(file));
    }
    let mut located = Vec::new();
    for (_, test) in generated.tests() {
        for (file, definitions) in definitions_by_file.iter().enumerate() {
            if let Some(definition) = definitions.iter().find(|found| found.id == test.id) {
                located.push(LocatedTest {
                    test: test.clone(),
                    file,
                    line: definition.line,
                });
                break;
            }
        }
    }
    located
}
