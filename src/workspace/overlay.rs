//! Runs newer tests on an older tree, since the test that shows a fault is often younger than the
//! fault.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::domain::text::{file_name, folder, identifiers};
use crate::domain::{Job, ObjectId, Result, Role, TestId};
use crate::git::Sources;
use crate::language::runner::FinishedRun;
use crate::languages::{self, file_defines, role_of};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{Edits, Workspace};

/// Runs the tests of `spec` on its own tree, but with the test code of `newer_tree`. If all that
/// test code does not build on the old tree, only the chosen tests' own files are laid over it.
/// The edits of `spec` come on top.
pub fn run_with_tests_of(
    runner: &mut RecordingRunner,
    workspace: &Workspace,
    newer_tree: ObjectId,
    spec: &RunSpec,
    job: &Job,
) -> Result<FinishedRun> {
    let mut all_test_files = changed_test_files(workspace, spec.code.tree, newer_tree)?;
    let chosen_tests = spec.only.as_deref().unwrap_or_default();
    let mut own_files = all_test_files.clone();
    own_files.retain(|path, content| {
        content.is_some() && chosen_tests.iter().any(|test| file_defines(path, test))
    });
    all_test_files.extend(spec.edits.clone());
    own_files.extend(spec.edits.clone());
    let can_narrow = own_files != all_test_files;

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

/// The edits that remove the suites which these tests do not need. Where tests are compiled
/// together, those take time, and do not build once the code that they test is taken away.
pub fn without_other_suites(sources: &Sources, tests: &[TestId]) -> Edits {
    let Some(language) = tests.first().and_then(languages::of_test) else {
        return Edits::new();
    };
    let rules = language.failures();
    if !rules.compiles_tests_together() {
        return Edits::new();
    }
    let mut others = Vec::new();
    let mut needed_names = HashSet::new();
    for path in sources.paths() {
        if role_of(path) != Role::Test || languages::host_of_source_file(path) != Some(language) {
            continue;
        }
        let text = sources.read(path).unwrap_or_default();
        let mut markers = rules.test_markers().iter();
        // A suite of JUnit 3 has no marker.
        let is_suite = markers.any(|marker| text.contains_str(marker)) || path.contains("Test.");
        if is_suite && !tests.iter().any(|test| may_hold(path, &text, test)) {
            others.push((path, text));
        } else {
            needed_names.extend(identifiers(&text));
        }
    }
    let name_of = |path: &str| file_name(path).split('.').next().map(String::from);
    while let Some(index) = others
        .iter()
        .position(|(path, _)| name_of(path).is_some_and(|name| needed_names.contains(&name)))
    {
        needed_names.extend(identifiers(&others.swap_remove(index).1));
    }
    others
        .iter()
        .map(|(path, _)| (path.to_string(), None))
        .collect()
}

/// In some languages, a suite need not be named after its file.
fn may_hold(path: &str, text: &[u8], test: &TestId) -> bool {
    let suite = test.suite().rsplit('.').next().unwrap_or_default();
    let outermost_class = suite.split('$').next().unwrap_or_default();
    file_defines(path, test) || text.contains_str(format!("class {outermost_class}"))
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

pub fn belongs_to_tests(path: &str) -> bool {
    match role_of(path) {
        Role::Test => true,
        // Pictures and tables count as nobody's code wherever they lie, so we ask what a source
        // file in the same folder would be.
        Role::Ignored => role_of(&format!("{}/source", folder(path))) == Role::Test,
        _ => false,
    }
}
