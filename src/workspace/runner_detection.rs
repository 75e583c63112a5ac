//! Works out which runner a repository uses, and where it starts. Runs none of the project's code.

use std::path::Path;

use super::project_layout::{Project, find_projects, is_under, separate_projects};
use crate::config;
use crate::domain::text::list_with_or;
use crate::domain::{Error, Result};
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
    is_compiled_source: languages::is_compiled_source,
};

/// Chooses the runner that the settings name, or else that of the project nearest the root.
/// `checkout` is the root of the user's own checkout.
pub fn detect_runner(
    settings: &config::Test,
    sources: &Sources,
    checkout: &Path,
) -> Result<DetectedRunner> {
    let projects = choose_projects(settings, sources)?;
    set_up(projects[0], settings, sources, checkout)
}

/// Finds what the project's runner needs in order to start.
pub fn set_up(
    project: Project,
    settings: &config::Test,
    sources: &Sources,
    checkout: &Path,
) -> Result<DetectedRunner> {
    let directory = project.directory;
    let place = ProjectPlace {
        settings,
        checkout,
        directory: &checkout.join(directory),
    };
    let language = languages::of_runner(project.runner);
    let mut runner = project.runner;
    if let Some(language) = language
        && settings.runner.is_none()
    {
        let mut others = language.runners().iter().copied();
        let preferred =
            others.find(|other| other.is_preferred(&place, files_of(sources), directory));
        runner = preferred.unwrap_or(runner);
    }
    // A configured command may start any tool, so all languages have their say in it.
    let error_markers = languages::ALL
        .iter()
        .flat_map(|language| language.build_error_markers());
    let variables = languages::ALL
        .iter()
        .filter(|each| language.is_none_or(|language| language == **each))
        .flat_map(|language| language.activating_variables(&place));
    let setup = RunnerSetup {
        name: runner.name(),
        directory: directory.into(),
        program: runner.find_program(&place)?,
        settings: settings.clone(),
        user_checkout: checkout.into(),
        error_markers: error_markers.copied().collect(),
        stack_dump_signal: runner.stack_dump_signal(),
        read_phase: runner.phase_reader(),
        variables: variables.collect(),
    };
    Ok(DetectedRunner { runner, setup })
}

pub fn files_of(sources: &Sources) -> ProjectFiles<'_> {
    ProjectFiles {
        sources,
        roles: languages::roles(),
    }
}

/// Gives at least one project, and several only where the settings leave the folder open.
pub fn choose_projects<'a>(
    settings: &'a config::Test,
    sources: &'a Sources,
) -> Result<Vec<Project<'a>>> {
    let files = files_of(sources);
    let wanted_runner = configured_runner(settings);
    let wanted_directory = configured_directory(settings, sources)?;
    let mut found = find_projects(files);
    found.retain(|project| {
        wanted_runner.is_none_or(|runner| runner.name() == project.runner.name())
            && wanted_directory.is_none_or(|directory| directory == project.directory)
    });
    if wanted_directory.is_some() {
        found.truncate(1);
    }
    if !found.is_empty() {
        return Ok(separate_projects(&found, files));
    }
    if let Some(runner) = wanted_runner {
        let directory = wanted_directory.unwrap_or_default();
        return Ok(vec![Project { directory, runner }]);
    }
    if let Some(directory) = wanted_directory {
        for runner in languages::runners() {
            if !runner.needs_project_file() && runner.has_work_in(files, directory) {
                return Ok(vec![Project { directory, runner }]);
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
