//! Works out which tests are meant by the paths and ids that a user typed, and by where they stand.

use std::path::{Path, PathBuf};

use super::ordered::OrderedTest;
use crate::domain::{Error, Result, TestId};
use crate::git::Sources;
use crate::language::runner::RunPlan;
use crate::languages::{self, test_is_named};
use crate::workspace::project_layout::{find_projects, is_under};
use crate::workspace::runner_detection::{choose_projects, files_of};
use crate::workspace::{TestedCode, Workspace};

/// A path that the user typed starts at the current folder, and the name that this gives starts
/// at the root. That of a folder ends in a slash. The root itself has none, since it means all.
pub fn name_from_root(workspace: &Workspace, typed: &str) -> Result<Option<TestId>> {
    let (path, after_path) = typed.split_at(typed.find("::").unwrap_or(typed.len()));
    let root = workspace.repository.root();
    // Our own output has ids from the root, and they must work when pasted anywhere.
    let mut places = [PathBuf::from(path), root.join(path)].into_iter();
    let Some(absolute) = places.find_map(|place| place.canonicalize().ok()) else {
        if path.contains('/') && !path.contains('#') {
            return Err(Error::input(format!("there is no file or folder {path}")));
        }
        return Ok(Some(TestId(typed.trim_end_matches("()").into())));
    };
    let Ok(from_root) = absolute.strip_prefix(root) else {
        return Err(Error::input(format!("{path} lies outside the repository")));
    };
    if from_root == Path::new("") {
        return Ok(None);
    }
    let ending = if absolute.is_dir() { "/" } else { after_path };
    Ok(Some(TestId(format!("{}{ending}", from_root.display()))))
}

/// The innermost project or module that holds the current folder, if the repository has more tests
/// than those. A project that a run from the root would pass over is made the configured one.
pub fn narrow_to_current_folder(workspace: &mut Workspace) -> Result<Option<TestId>> {
    let settings = &workspace.config.test;
    if settings.directory.is_some() || settings.command.is_some() {
        return Ok(None);
    }
    let Some(current) = name_from_root(workspace, ".")? else {
        return Ok(None);
    };
    let code = TestedCode::resolve(workspace, None)?;
    let sources = Sources::of(&workspace.objects(), code.tree, workspace.repository.root())?;
    let found = find_projects(files_of(&sources));
    let mut holding = found
        .iter()
        .filter(|project| is_under(&current.0, project.directory));
    let Some(innermost) = holding.next_back() else {
        return Ok(None);
    };
    let separate = choose_projects(settings, &sources)?;
    let is_separate = separate
        .iter()
        .any(|project| project.directory == innermost.directory);
    if innermost.directory.is_empty() || (is_separate && separate.len() == 1) {
        return Ok(None);
    }
    let is_module = innermost.runner.needs_project_file()
        && separate.iter().any(|project| {
            project.runner.name() == innermost.runner.name()
                && is_under(innermost.directory, project.directory)
        });
    let folder = TestId(format!("{}/", innermost.directory));
    if !is_separate && !is_module {
        workspace.config.test.directory = Some(innermost.directory.into());
    }
    Ok(Some(folder))
}

/// Gives the ids that runners understand. A runner that can choose only whole suites has the other
/// tests of those left out in the plan.
pub fn resolve_names(names: &[TestId], known: &[OrderedTest], plan: &mut RunPlan) -> Vec<TestId> {
    let mut only = Vec::new();
    for name in names {
        let named = known.iter().filter(|test| is_named(test, name));
        let ids: Vec<_> = named.map(|test| &test.id).collect();
        if name.is_folder() || ids.iter().all(|id| is_path(id)) {
            only.push(name.clone());
        }
        only.extend(ids.into_iter().filter(|id| !is_path(id)).cloned());
    }
    let is_beside_a_named_one = |test: &TestId| {
        !is_path(test)
            && !only.contains(test)
            && only.iter().any(|named| named.suite() == test.suite())
    };
    let beside = plan
        .order
        .extract_if(.., |test| is_beside_a_named_one(test));
    plan.leave_out.extend(beside);
    only
}

fn is_named(test: &OrderedTest, name: &TestId) -> bool {
    let is_in_named_place = test
        .location
        .as_ref()
        .is_some_and(|location| TestId(location.path.clone()).is_within(&name.0));
    is_in_named_place || test_is_named(&test.id, &name.0)
}

fn is_path(test: &TestId) -> bool {
    languages::of_test(test).is_none_or(|language| language.imports().suites_are_paths())
}
