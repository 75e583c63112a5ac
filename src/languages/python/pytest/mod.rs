//! Runs pytest with our plugin beside it.

mod command;
mod inputs;
mod installation;
mod measurement;
mod run;
mod summary;
mod threshold;
mod usage;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::process::Signal;

use super::{config_keys, interpreter};
use crate::domain::{Installation, Result, Role, TestId};
use crate::language::runner::{
    FinishedRun, ProjectFiles, ProjectPlace, Runner, RunnerInputs, RunnerSetup, Session,
};

const PROJECT_FILES: [&str; 5] = [
    "pytest.ini",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
];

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

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        interpreter::find(place)
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        run::run(session)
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
