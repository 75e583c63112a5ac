//! The runner for projects that do without pytest: the standard library's, or Django's, which is
//! built on it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use rustix::process::Signal;

use super::pytest::{self, Pytest};
use super::{installation, run};
use crate::domain::text::{file_name, folder, pluralize};
use crate::domain::{Installation, Result, TestId};
use crate::language::runner::{
    FinishedRun, ProjectFiles, ProjectPlace, Runner, RunnerInputs, RunnerSetup, Session,
};
use crate::languages::python::interpreter;

/// A reusable Django app has no `manage.py`, and mostly starts its tests from one of these.
const DJANGO_SCRIPTS: [&str; 3] = ["runtests.py", "run_tests.py", "tests/runtests.py"];
/// One that has no such script keeps settings for its tests in one of these.
const DJANGO_SETTINGS: [&str; 3] = [
    "tests/settings.py",
    "tests/test_settings.py",
    "test_settings.py",
];

pub struct Unittest;

impl Runner for Unittest {
    fn name(&self) -> &'static str {
        "unittest"
    }

    fn title(&self) -> &'static str {
        "unittest"
    }

    fn description(&self) -> Option<&'static str> {
        Some("Python's own runner, or Django's")
    }

    /// pytest runs plain unittest tests too, but not Django's, unless it has been set up for them.
    fn is_preferred(&self, place: &ProjectPlace, files: ProjectFiles, directory: &str) -> bool {
        if !has_only_test_cases(files, directory) {
            return false;
        }
        let is_for_django_alone = django_arguments(files, directory).is_some()
            && !pytest::is_configured_in(files, directory);
        is_for_django_alone
            || interpreter::find(place)
                .is_ok_and(|python| installation::lacks(&python, place.directory, "pytest"))
    }

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        interpreter::find(place)
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        let files = ProjectFiles {
            sources: session.request.sources,
            roles: session.request.roles,
        };
        let directory = &session.setup.directory;
        let mut arguments = vec!["-m".to_owned(), "forewarn_unittest".to_owned()];
        let mut unfound_files = Vec::new();
        match django_arguments(files, directory) {
            Some(django) => arguments.extend(django),
            None => {
                arguments.extend(["-m", "unittest"].map(String::from));
                if session.arguments().all(|each| each.starts_with('-')) {
                    let discovery = Discovery::plan(files, directory);
                    arguments.extend(discovery.arguments);
                    unfound_files = discovery.unfound_files;
                }
            }
        }
        arguments.extend(session.arguments().cloned());
        let needs_terminal = self.arguments_need_terminal(session.request.arguments);
        let mut finished = run::run(session, &arguments, needs_terminal)?;
        if let Some(first) = unfound_files.first() {
            finished.notes.push(format!(
                "unittest's discovery takes one folder and one pattern, and so leaves out {}, \
                 such as {first}: pytest would find them all",
                pluralize(unfound_files.len(), "test file")
            ));
        }
        Ok(finished)
    }

    /// A test goes by its module's dotted name.
    fn selection_arguments(&self, tests: &[&TestId]) -> Option<Vec<String>> {
        let dotted = |test: &&TestId| {
            let id = test.without_parameters().replacen(".py", "", 1);
            id.replace("::", ".").replace('/', ".")
        };
        Some(tests.iter().map(dotted).collect())
    }

    fn has_debugger(&self) -> bool {
        true
    }

    fn arguments_need_terminal(&self, arguments: &[String]) -> bool {
        arguments.iter().any(|argument| argument == "--pdb")
    }

    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        Pytest.inputs()
    }

    fn stack_dump_signal(&self) -> Option<Signal> {
        Pytest.stack_dump_signal()
    }

    fn configured_search_path(&self, setup: &RunnerSetup) -> Option<Vec<String>> {
        Pytest.configured_search_path(setup)
    }

    fn current_installation(&self, setup: &RunnerSetup, recorded: &Installation) -> Installation {
        Pytest.current_installation(setup, recorded)
    }

    fn last_installation(&self, setup: &RunnerSetup) -> Option<SystemTime> {
        Pytest.last_installation(setup)
    }
}

fn test_files<'a>(files: ProjectFiles<'a>, directory: &str) -> impl Iterator<Item = &'a str> {
    files.sources.paths().filter(move |path| {
        Path::new(path).starts_with(directory) && Pytest.is_standalone_test(files, path)
    })
}

/// unittest would pass over a test that is a plain function, and its run would be a false green.
fn has_only_test_cases(files: ProjectFiles, directory: &str) -> bool {
    let mut has_test_case = false;
    for path in test_files(files, directory) {
        let text = files.sources.read(path).unwrap_or_default();
        let needs_pytest = |line: &[u8]| {
            let is_plain_class = line.starts_with(b"class Test") && !line.contains(&b'(');
            let is_mixin = line.contains_str("Mixin") || line.contains_str("Base");
            let starts = [
                "def test_",
                "async def test_",
                "import pytest",
                "from pytest",
            ];
            (is_plain_class && !is_mixin && !text.contains_str("TestCase"))
                || starts.iter().any(|start| line.starts_with_str(start))
        };
        let is_test_module = file_name(path).starts_with("test") || path.ends_with("_test.py");
        if file_name(path) == "conftest.py" || (is_test_module && text.lines().any(needs_pytest)) {
            return false;
        }
        has_test_case |= text.contains_str("TestCase");
    }
    has_test_case
}

/// What follows `python` in the command that runs a Django project's tests, if this is one.
fn django_arguments(files: ProjectFiles, directory: &str) -> Option<Vec<String>> {
    let holds = |name: &str, word: &str| {
        let path = Path::new(directory).join(name);
        let text = files.sources.read(&path.to_string_lossy());
        text.is_some_and(|text| text.contains_str(word))
    };
    if holds("manage.py", "django") {
        return Some(["manage.py", "test", "--noinput"].map(String::from).into());
    }
    if let Some(script) = DJANGO_SCRIPTS.iter().find(|name| holds(name, "django")) {
        return Some(vec![script.to_string()]);
    }
    let mut settings_files = DJANGO_SETTINGS.iter();
    let settings = settings_files.find(|name| holds(name, "INSTALLED_APPS"))?;
    let module = settings.trim_end_matches(".py").replace('/', ".");
    let settings = format!("--settings={module}");
    let arguments = ["-m", "django", "test", "--noinput", &settings];
    Some(arguments.map(String::from).into())
}

/// How unittest is told to find the tests.
struct Discovery<'a> {
    arguments: Vec<String>,
    unfound_files: Vec<&'a str>,
}

impl<'a> Discovery<'a> {
    fn plan(files: ProjectFiles<'a>, directory: &str) -> Self {
        let mut arguments = vec!["discover".to_owned()];
        let (mut modules, mut unfound_files): (Vec<_>, Vec<_>) =
            test_files(files, directory).partition(|path| file_name(path).starts_with("test"));
        unfound_files.retain(|path| path.ends_with("_test.py"));
        if modules.is_empty() {
            arguments.push("--pattern=*_test.py".into());
            modules = std::mem::take(&mut unfound_files);
        }
        // Discovery enters only packages, so it must start in a folder of tests that is not one.
        let start_of = |module: &'a str| {
            let mut start = folder(module);
            while start != directory && files.sources.has(&format!("{start}/__init__.py")) {
                start = folder(start);
            }
            start
        };
        let starts: Vec<_> = modules.iter().copied().map(start_of).collect();
        let count_of = |start: &&str| starts.iter().filter(|other| *other == start).count();
        if let Some(fullest) = starts.iter().copied().max_by_key(count_of) {
            unfound_files.extend(modules.iter().filter(|module| start_of(module) != fullest));
            if fullest != directory {
                let from_directory = fullest[directory.len()..].trim_start_matches('/');
                arguments.push(format!("--start-directory={from_directory}"));
            }
        }
        Self {
            arguments,
            unfound_files,
        }
    }
}
