//! The runner for pytest, which also stands for Python when projects are sought.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use rustix::process::Signal;

use super::command::pytest_arguments;
use super::{inputs, installation, run};
use crate::domain::text::{file_name, folder};
use crate::domain::{Installation, Result, Role, TestId};
use crate::language::runner::{
    FinishedRun, ProjectFiles, ProjectPlace, Runner, RunnerInputs, RunnerSetup, Session,
};
use crate::languages::python::{config_keys, interpreter};

const PROJECT_FILES: [&str; 6] = [
    "manage.py",
    "pytest.ini",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
];

/// With one of these, pytest prints as it goes, or waits for the user.
const TERMINAL_OPTIONS: [&str; 6] = [
    "-s",
    "--capture=no",
    "--capture=tee-sys",
    "--pdb",
    "--trace",
    "--pdbcls",
];
/// These flags take no value, and so `-s` may be joined to them.
const JOINABLE_FLAGS: [char; 5] = ['s', 'x', 'v', 'q', 'l'];

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn title(&self) -> &'static str {
        "pytest"
    }

    fn is_project_file(&self, file_name: &str) -> bool {
        PROJECT_FILES.contains(&file_name)
    }

    fn has_work_in(&self, files: ProjectFiles, directory: &str) -> bool {
        files.sources.paths().any(|path| {
            Path::new(path).starts_with(directory) && self.is_standalone_test(files, path)
        })
    }

    fn needs_project_file(&self) -> bool {
        false
    }

    fn is_standalone_test(&self, files: ProjectFiles, path: &str) -> bool {
        path.ends_with(".py") && files.roles.role_of(path) == Role::Test
    }

    /// A folder that only gathers packages has no tests of its own, and does not configure pytest.
    fn runs_inner_projects(&self, files: ProjectFiles, directory: &str, inner: &[&str]) -> bool {
        let lies_in = |path: &str, folder: &str| Path::new(path).starts_with(folder);
        let has_own_tests = files.sources.paths().any(|path| {
            lies_in(path, directory)
                && !inner.iter().any(|project| lies_in(path, project))
                && self.is_standalone_test(files, path)
        });
        has_own_tests || is_configured_in(files, directory)
    }

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        interpreter::find(place)
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        let needs_terminal = self.arguments_need_terminal(session.request.arguments);
        match pytest_arguments(session) {
            Some(arguments) => run::run(session, &arguments, needs_terminal),
            None => Ok(FinishedRun::default()),
        }
    }

    fn understands_keywords(&self) -> bool {
        true
    }

    fn has_debugger(&self) -> bool {
        true
    }

    fn arguments_need_terminal(&self, arguments: &[String]) -> bool {
        arguments.iter().any(|argument| {
            let is_joined_flags = argument.strip_prefix('-').is_some_and(|flags| {
                flags.contains('s') && flags.chars().all(|flag| JOINABLE_FLAGS.contains(&flag))
            });
            is_joined_flags
                || TERMINAL_OPTIONS
                    .iter()
                    .any(|option| argument.starts_with(option))
        })
    }

    fn selection_arguments(&self, tests: &[&TestId]) -> Option<Vec<String>> {
        Some(tests.iter().map(|test| test.0.clone()).collect())
    }

    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        Some(&inputs::PytestInputs)
    }

    fn stack_dump_signal(&self) -> Option<Signal> {
        Some(Signal::USR2)
    }

    fn configured_search_path(&self, setup: &RunnerSetup) -> Option<Vec<String>> {
        setup.settings.language.text_list(&config_keys::IMPORT_PATH)
    }

    fn current_installation(&self, setup: &RunnerSetup, recorded: &Installation) -> Installation {
        installation::current(setup, recorded)
    }

    fn last_installation(&self, setup: &RunnerSetup) -> Option<SystemTime> {
        interpreter::last_installation(&setup.program)
    }
}

/// Whether a file in this very folder has settings for pytest.
pub fn is_configured_in(files: ProjectFiles, directory: &str) -> bool {
    let mut own_files = files
        .sources
        .paths()
        .filter(|path| folder(path) == directory);
    own_files.any(|path| match file_name(path) {
        "pytest.ini" | ".pytest.ini" | "pytest.toml" | ".pytest.toml" | "conftest.py" => true,
        "pyproject.toml" | "tox.ini" | "setup.cfg" => {
            let text = files.sources.read(path).unwrap_or_default();
            ["[tool.pytest", "[tool:pytest]", "[pytest]"]
                .iter()
                .any(|heading| text.contains_str(heading))
        }
        _ => false,
    })
}
