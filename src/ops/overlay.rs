//! Newer tests laid over an older tree, since the test that shows a fault is often younger than the fault.

use super::Workspace;
use super::lab::{Experiment, Lab};
use crate::domain::text::{file_name, folder};
use crate::domain::{Job, ObjectId, Result, Role, TestId};
use crate::runner::{Edits, Finished};

/// Runs the experiment's tests as `newer` has them. If all the new test code does not build on the old tree, only
/// those tests' own files are laid over it.
pub fn run_with_tests_of(
    lab: &mut Lab,
    workspace: &Workspace,
    newer: ObjectId,
    experiment: &Experiment,
    job: &Job,
) -> Result<Finished> {
    let objects = workspace.objects().open()?;
    let changes = objects.changes_without_renames(experiment.subject.tree, newer)?;
    let tests =
        changes.into_iter().filter(|change| Role::of(change.path()) == Role::Test || is_test_data(change.path()));
    let edit = |change: crate::git::FileChange| {
        Ok((change.path().to_owned(), change.new.map(|blob| objects.blob(blob.id)).transpose()?))
    };
    let all: Edits = tests.map(edit).collect::<Result<_>>()?;
    let mut own = all.clone();
    own.retain(|path, content| content.is_some() && experiment.only.iter().flatten().any(|test| holds(path, test)));

    let is_narrower = own.len() < all.len();
    let finished = lab.recall_or_run(&Experiment { edits: all, ..experiment.clone() }, job)?;
    if finished.broken.is_some() && is_narrower {
        return lab.recall_or_run(&Experiment { edits: own, ..experiment.clone() }, job);
    }
    Ok(finished)
}

/// Pictures and tables count as nobody's code, wherever they lie.
fn is_test_data(path: &str) -> bool {
    Role::of(path) == Role::Ignored && Role::of(&format!("{}/a.py", folder(path))) == Role::Test
}

/// Whether the file defines the test.
pub fn holds(path: &str, test: &TestId) -> bool {
    let class = test.suite().rsplit('.').next().and_then(|class| class.split('$').next());
    path == test.suite() || (!test.is_python() && file_name(path).split('.').next() == class)
}
