//! Runs newer tests on an older tree, since the test that shows a fault is often younger than the
//! fault.

use crate::domain::text::folder;
use crate::domain::{Job, ObjectId, Result, Role};
use crate::language::runner::FinishedRun;
use crate::languages::{file_defines, role_of};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{Edits, Workspace};

/// Runs the tests of `spec` on its own tree, but with the test code of `newer_tree`. If all that
/// test code does not build on the old tree, only the chosen tests' own files are laid over it.
pub fn run_with_tests_of(
    runner: &mut RecordingRunner,
    workspace: &Workspace,
    newer_tree: ObjectId,
    spec: &RunSpec,
    job: &Job,
) -> Result<FinishedRun> {
    let all_test_files = changed_test_files(workspace, spec.code.tree, newer_tree)?;
    let chosen_tests = spec.only.as_deref().unwrap_or_default();
    let mut own_files = all_test_files.clone();
    own_files.retain(|path, content| {
        content.is_some() && chosen_tests.iter().any(|test| file_defines(path, test))
    });
    let can_narrow = own_files.len() < all_test_files.len();

    let finished = runner.recall_or_run(
        &RunSpec {
            edits: all_test_files,
            ..spec.clone()
        },
        job,
    )?;
    if finished.broken.is_some() && can_narrow {
        return runner.recall_or_run(
            &RunSpec {
                edits: own_files,
                ..spec.clone()
            },
            job,
        );
    }
    Ok(finished)
}

/// The edits that give `old_tree` the tests and test data of `new_tree`.
fn changed_test_files(
    workspace: &Workspace,
    old_tree: ObjectId,
    new_tree: ObjectId,
) -> Result<Edits> {
    let store = workspace.objects();
    let mut edits = Edits::new();
    let mut new_versions = Vec::new();
    for change in store.open()?.changes_without_renames(old_tree, new_tree)? {
        if belongs_to_tests(change.path()) {
            edits.insert(change.path().to_owned(), None);
            new_versions.extend(change.new);
        }
    }
    let repository = &workspace.repository;
    let contents = repository.checked_out_contents(&store, &new_versions)?;
    for (blob, content) in new_versions.into_iter().zip(contents) {
        edits.insert(blob.path, Some(content));
    }
    Ok(edits)
}

fn belongs_to_tests(path: &str) -> bool {
    match role_of(path) {
        Role::Test => true,
        // Pictures and tables count as nobody's code wherever they lie, so we ask what a source
        // file in the same folder would be.
        Role::Ignored => role_of(&format!("{}/source", folder(path))) == Role::Test,
        _ => false,
    }
}
