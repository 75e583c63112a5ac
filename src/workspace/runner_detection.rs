//! Works out which runner a repository uses, and where it starts. Runs none of the project's code.

use std::path::Path;

use crate::config;
use crate::domain::text::{file_name, folder, list_with_or};
use crate::domain::{Error, Result, Role};
use crate::git::Sources;
use crate::language::placing::{frames_in_trace, place_report};
use crate::language::runner::{
    CommandRunner, DetectedRunner, ProjectFiles, ProjectPlace, ReportReaders, Runner, RunnerSetup,
};
use crate::languages;

/// The readers that every run request carries.
pub const REPORT_READERS: ReportReaders = ReportReaders {
    read_report: |path, sources, job| {
        Ok(place_report(path, sources, languages::ALL, job)?.observations)
    },
    find_frames: |trace, sources| frames_in_trace(trace, sources, languages::ALL),
};

/// A folder whose tests a runner can run.
#[derive(Clone, Copy)]
struct Project<'a> {
    directory: &'a str,
    runner: &'static dyn Runner,
}

/// Chooses the runner that the settings name, or else that of the project nearest the root.
/// `checkout` is the root of the user's own checkout.
pub fn detect_runner(
    settings: &config::Test,
    sources: &Sources,
    checkout: &Path,
) -> Result<DetectedRunner> {
    let files = ProjectFiles {
        sources,
        roles: languages::roles(),
    };
    let Project { directory, runner } = choose_project(settings, files)?;
    let program = runner.find_program(&ProjectPlace {
        settings,
        checkout,
        directory: &checkout.join(directory),
    })?;
    // A configured command may start any build tool, so the markers of all languages apply.
    let error_markers = languages::ALL
        .iter()
        .flat_map(|language| language.build_error_markers());
    let setup = RunnerSetup {
        name: runner.name(),
        directory: directory.into(),
        program,
        settings: settings.clone(),
        user_checkout: checkout.into(),
        error_markers: error_markers.copied().collect(),
        stack_dump_signal: runner.stack_dump_signal(),
    };
    Ok(DetectedRunner { runner, setup })
}

fn choose_project<'a>(settings: &'a config::Test, files: ProjectFiles<'a>) -> Result<Project<'a>> {
    let wanted_runner = configured_runner(settings);
    let wanted_directory = configured_directory(settings, files.sources)?;
    let found = find_projects(files).into_iter().find(|project| {
        wanted_runner.is_none_or(|runner| runner.name() == project.runner.name())
            && wanted_directory.is_none_or(|directory| directory == project.directory)
    });
    if let Some(project) = found {
        return Ok(project);
    }
    if let Some(runner) = wanted_runner {
        return Ok(Project {
            directory: wanted_directory.unwrap_or_default(),
            runner,
        });
    }
    if let Some(directory) = wanted_directory {
        for runner in languages::runners() {
            if !runner.needs_project_file() && runner.has_work_in(files, directory) {
                return Ok(Project { directory, runner });
            }
        }
    }
    let titles: Vec<_> = languages::own_runners()
        .map(|runner| runner.title())
        .collect();
    Err(
        Error::input(format!("found no tests for {}", list_with_or(&titles)))
            .hint("for another runner, set test.command and test.reports in .forewarn.toml"),
    )
}

pub fn configured_runner(settings: &config::Test) -> Option<&'static dyn Runner> {
    match (&settings.runner, &settings.command) {
        (Some(name), _) => languages::runner_named(name),
        (None, Some(_)) => Some(&CommandRunner),
        (None, None) => None,
    }
}

/// `test.directory` as a path from the root, which is empty for the root itself.
fn configured_directory<'a>(
    settings: &'a config::Test,
    sources: &Sources,
) -> Result<Option<&'a str>> {
    let Some(written) = &settings.directory else {
        return Ok(None);
    };
    let directory = written.trim_start_matches("./").trim_matches('/');
    if directory.is_empty() || directory == "." {
        return Ok(Some(""));
    }
    if !sources.paths().any(|path| is_under(path, directory)) {
        return Err(Error::input(format!(
            "test.directory is `{directory}`, and the repository has no such folder"
        )));
    }
    Ok(Some(directory))
}

/// Lists the projects that have something to run, those nearest the root first.
fn find_projects(files: ProjectFiles<'_>) -> Vec<Project<'_>> {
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

fn is_under(path: &str, directory: &str) -> bool {
    Path::new(path).starts_with(directory)
}
