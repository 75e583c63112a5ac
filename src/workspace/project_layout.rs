//! Finds the projects of a repository: the folders in which some runner has tests to run.

use std::path::Path;

use crate::domain::Role;
use crate::domain::text::{file_name, folder};
use crate::language::runner::{ProjectFiles, Runner};
use crate::languages;

/// A project below a folder of one of these names only shows how to use the real one.
const SHOWCASE_FOLDERS: [&str; 10] = [
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "doc",
    "docs",
    "benchmarks",
    "templates",
];

/// A folder whose tests a runner can run.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub directory: &'a str,
    pub runner: &'static dyn Runner,
}

impl Project<'_> {
    fn has_language_of(&self, other: &Project) -> bool {
        languages::of_runner(self.runner) == languages::of_runner(other.runner)
    }

    fn holds(&self, other: &Project) -> bool {
        self.has_language_of(other) && is_under(other.directory, self.directory)
    }

    fn is_showcase(&self) -> bool {
        let mut names = self.directory.split('/');
        names.any(|name| SHOWCASE_FOLDERS.contains(&name))
    }

    fn has_tests(&self, files: ProjectFiles) -> bool {
        files.sources.paths().any(|path| {
            is_under(path, self.directory)
                && files.roles.role_of(path) == Role::Test
                && languages::host_of_source_file(path) == languages::of_runner(self.runner)
        })
    }
}

/// Of the projects that [`find_projects`] gave, keeps those that each need a run of their own.
pub fn separate_projects<'a>(found: &[Project<'a>], files: ProjectFiles) -> Vec<Project<'a>> {
    let mut separate: Vec<Project> = Vec::new();
    for project in found {
        if separate.iter().any(|outer| outer.holds(project)) {
            continue;
        }
        let inner: Vec<_> = found
            .iter()
            .filter(|other| project.holds(other) && other.directory != project.directory)
            .map(|other| other.directory)
            .collect();
        let runner = project.runner;
        let is_only_a_container =
            !inner.is_empty() && !runner.runs_inner_projects(files, project.directory, &inner);
        let is_beside_the_point =
            !separate.is_empty() && (project.is_showcase() || !project.has_tests(files));
        if !is_only_a_container && !is_beside_the_point {
            separate.push(*project);
        }
    }
    separate
}

/// Lists the projects that have something to run, those nearest the root first.
pub fn find_projects(files: ProjectFiles<'_>) -> Vec<Project<'_>> {
    let mut marked = Vec::new();
    for runner in languages::runners() {
        for path in files.sources.paths() {
            // A project file among the tests or in vendored code is only a sample.
            if runner.is_project_file(file_name(path))
                && !matches!(files.roles.role_of(path), Role::Test | Role::Ignored)
            {
                marked.push(Project {
                    directory: folder(path),
                    runner,
                });
            }
        }
    }
    // The sort is stable, so runners that are otherwise equal stay in the order of their list.
    marked.sort_by_key(|project| {
        let depth = Path::new(project.directory).iter().count();
        (depth, !project.runner.needs_project_file())
    });

    // Tests that need no project file, and lie in no project, are run from the root.
    let mut projects = Vec::new();
    for runner in languages::runners() {
        let has_loose_tests = files.sources.paths().any(|path| {
            runner.is_standalone_test(files, path)
                && !marked
                    .iter()
                    .any(|project| is_under(path, project.directory))
        });
        if has_loose_tests {
            projects.push(Project {
                directory: "",
                runner,
            });
        }
    }
    projects.extend(marked);
    projects.retain(|project| project.runner.has_work_in(files, project.directory));
    projects
}

pub fn is_under(path: &str, directory: &str) -> bool {
    Path::new(path).starts_with(directory)
}
