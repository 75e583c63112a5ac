//! Newer tests laid over an older tree, since the test that shows a fault is often younger than the fault.

use crate::domain::text::folder;
use crate::domain::{Job, ObjectId, Result, Role};
use crate::languages::{file_defines, role_of};
use crate::runner::{Edits, FinishedRun};
use crate::workspace::Workspace;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};

/// Runs the experiment's tests as `newer` has them. If all the new test code does not build on the old tree, only
/// those tests' own files are laid over it.
pub fn run_with_tests_of(
    lab: &mut RecordingRunner,
    workspace: &Workspace,
    newer: ObjectId,
    experiment: &RunSpec,
    job: &Job,
) -> Result<FinishedRun> {
    let objects = workspace.objects().open()?;
    let changes = objects.changes_without_renames(experiment.subject.tree, newer)?;
    let tests = changes
        .into_iter()
        .filter(|change| role_of(change.path()) == Role::Test || is_test_data(change.path()));
    let edit = |change: crate::git::FileChange| {
        Ok((
            change.path().to_owned(),
            change.new.map(|blob| objects.blob(blob.id)).transpose()?,
        ))
    };
    let all: Edits = tests.map(edit).collect::<Result<_>>()?;
    let mut own = all.clone();
    own.retain(|path, content| {
        content.is_some()
            && experiment
                .only
                .iter()
                .flatten()
                .any(|test| file_defines(path, test))
    });

    let is_narrower = own.len() < all.len();
    let finished = lab.recall_or_run(
        &RunSpec {
            edits: all,
            ..experiment.clone()
        },
        job,
    )?;
    if finished.broken.is_some() && is_narrower {
        return lab.recall_or_run(
            &RunSpec {
                edits: own,
                ..experiment.clone()
            },
            job,
        );
    }
    Ok(finished)
}

/// Pictures and tables count as nobody's code, wherever they lie.
fn is_test_data(path: &str) -> bool {
    role_of(path) == Role::Ignored && role_of(&format!("{}/a.py", folder(path))) == Role::Test
}
