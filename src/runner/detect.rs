//! Which runner a project uses, and which tools the machine has. Runs none of the project's code.

use std::path::{Path, PathBuf};

use super::DetectedRunner;
use crate::config::{self, RunnerKind};
use crate::coverage::Sources;
use crate::domain::text::{file_name, folder};
use crate::domain::{Error, Result, Role};
use crate::languages::role_of;
use crate::store::digest;

const GRADLE_FILES: [&str; 4] = [
    "settings.gradle",
    "settings.gradle.kts",
    "build.gradle",
    "build.gradle.kts",
];
const PYTHON_FILES: [&str; 5] = [
    "pytest.ini",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
];
/// Variables that differ between shells and say nothing of how tests will run.
const VOLATILE: [&str; 16] = [
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "TERM",
    "COLUMNS",
    "LINES",
    "SSH_",
    "TMUX",
    "GIT_",
    "XDG_SESSION",
    "WINDOW",
    "ITERM",
    "KITTY",
    "VSCODE",
    "DBUS",
];

/// A program that running tests may need.
pub struct Tool {
    pub name: &'static str,
    pub found: Result<String>,
}

impl DetectedRunner {
    pub fn detect(settings: &config::Test, sources: &Sources, origin: &Path) -> Result<Self> {
        let wanted = settings
            .runner
            .or(settings.command.as_ref().map(|_| RunnerKind::Command));
        let given = settings
            .directory
            .as_deref()
            .map(|path| path.trim_start_matches("./").trim_matches('/'));
        let given = given.map(|path| if path == "." { "" } else { path });
        if let Some(path) = given
            .filter(|path| !path.is_empty() && !sources.paths().any(|file| is_under(file, path)))
        {
            return Err(Error::input(format!(
                "test.directory is `{path}`, and the repository has no such folder"
            )));
        }
        let found = projects(sources).into_iter().find(|(directory, kind)| {
            wanted.is_none_or(|wanted| wanted == *kind)
                && given.is_none_or(|given| given == *directory)
        });
        let (directory, kind) = match (found, wanted) {
            (Some(found), _) => found,
            (None, Some(kind)) => (given.unwrap_or_default(), kind),
            (None, None) if given.is_some_and(|given| has_python_tests(sources, given)) => {
                (given.unwrap_or_default(), RunnerKind::Pytest)
            }
            (None, None) => {
                return Err(
                    Error::input("found no tests for pytest, Maven or Gradle").hint(
                        "for another runner, set test.command and test.reports in .forewarn.toml",
                    ),
                );
            }
        };
        let start = origin.join(directory);
        let program = match kind {
            RunnerKind::Pytest => python(settings, &start, origin)?,
            RunnerKind::Maven => maven(&start)?,
            RunnerKind::Gradle => gradle(&start)?,
            RunnerKind::Command if settings.command.is_some() => "sh".into(),
            RunnerKind::Command => {
                return Err(Error::input(
                    "the command runner needs test.command in the config",
                ));
            }
        };
        Ok(Self {
            kind,
            directory: directory.into(),
            program,
            settings: settings.clone(),
            origin: origin.into(),
        })
    }

    /// Equal for runs of one tree that should give the same results.
    pub fn recipe(&self, arguments: &[String]) -> u64 {
        let is_volatile = |name: &str| {
            VOLATILE
                .iter()
                .any(|start| name.starts_with(start) && name != "_JAVA_OPTIONS")
        };
        let variables =
            std::env::vars_os().filter(|(name, _)| !is_volatile(&name.to_string_lossy()));
        let variables: std::collections::BTreeMap<_, _> = variables.collect();
        // Installing a package touches the folder that holds it.
        let libraries = self
            .program
            .parent()
            .and_then(|bin| bin.with_file_name("lib").read_dir().ok());
        let installed = libraries
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path().join("site-packages"));
        let installed = installed
            .filter_map(|folder| folder.metadata().and_then(|folder| folder.modified()).ok())
            .max();
        let config::Test {
            command,
            arguments: usual,
            setup,
            carry,
            python_path,
            ..
        } = &self.settings;
        let settings = (command, usual, setup, carry, python_path);
        digest(&(
            self.kind.into_str(),
            &self.directory,
            self.program.as_os_str(),
            settings,
            arguments,
            variables,
            installed,
        ))
    }
}

impl Tool {
    /// An interpreter whose environment `is_committed` is named, and not run.
    pub fn all(
        settings: &config::Test,
        origin: &Path,
        is_committed: impl Fn(&Path) -> bool,
    ) -> Vec<Self> {
        let shown = |found: Result<PathBuf>| found.map(|path| path.display().to_string());
        let start = origin.join(settings.directory.as_deref().unwrap_or_default());
        let python = python(settings, &start, origin);
        let trusted = python.clone().and_then(|python| {
            match python.ancestors().nth(2).is_some_and(is_committed) {
                true => Err(Error::environment(
                    "not checked, since that Python came with the repository",
                )),
                false => Ok(python),
            }
        });
        let module = |name| {
            trusted
                .clone()
                .and_then(|python| super::python::module_version(&python, name))
        };
        let tools = [
            ("python", shown(python.clone())),
            ("pytest", module("pytest")),
            ("coverage", module("coverage")),
            ("javac", shown(jdk_tool("javac"))),
            ("maven", shown(maven(&start))),
            ("gradle", shown(gradle(&start))),
        ];
        tools
            .into_iter()
            .map(|(name, found)| Self { name, found })
            .collect()
    }
}

/// Nearest the root first.
fn projects(sources: &Sources) -> Vec<(&str, RunnerKind)> {
    let has_jvm_code = |directory| {
        sources.paths().any(|path| {
            is_under(path, directory)
                && [".java", ".kt", ".groovy", ".scala"]
                    .iter()
                    .any(|end| path.ends_with(end))
        })
    };
    let marker = |path: &str| match file_name(path) {
        _ if matches!(role_of(path), Role::Test | Role::Ignored) => None,
        "pom.xml" => Some(RunnerKind::Maven),
        name if GRADLE_FILES.contains(&name) => Some(RunnerKind::Gradle),
        name => PYTHON_FILES.contains(&name).then_some(RunnerKind::Pytest),
    };
    let mut found: Vec<_> = sources
        .paths()
        .filter_map(|path| Some((folder(path), marker(path)?)))
        .collect();
    found.sort_by_key(|(directory, kind)| {
        (
            Path::new(directory).iter().count(),
            *kind == RunnerKind::Pytest,
            *kind as u8,
        )
    });
    // Python needs no build file, so tests that belong to no project below are run from the root.
    let is_loose = |path: &str| {
        is_python_test(path) && !found.iter().any(|(directory, _)| is_under(path, directory))
    };
    if sources.paths().any(is_loose) {
        found.insert(0, ("", RunnerKind::Pytest));
    }
    found.retain(|(directory, kind)| match kind {
        RunnerKind::Pytest => has_python_tests(sources, directory),
        _ => has_jvm_code(*directory),
    });
    found
}

fn is_under(path: &str, directory: &str) -> bool {
    Path::new(path).starts_with(directory)
}

fn is_python_test(path: &str) -> bool {
    path.ends_with(".py") && role_of(path) == Role::Test
}

fn has_python_tests(sources: &Sources, directory: &str) -> bool {
    sources
        .paths()
        .any(|path| is_under(path, directory) && is_python_test(path))
}

fn python(settings: &config::Test, start: &Path, origin: &Path) -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    if let Some(chosen) = variable("FOREWARN_PYTHON").or(settings.python.clone().map(Into::into)) {
        let missing = || {
            Error::environment(format!(
                "the Python interpreter {} is missing",
                chosen.display()
            ))
        };
        let found =
            which::which(&chosen).or_else(|_| which::which_in(&chosen, None::<&str>, origin));
        return found.map_err(|_| missing().hint("correct FOREWARN_PYTHON or test.python"));
    }
    // Conda's base environment is active in every shell, so the project's own comes before it.
    let own = [start, origin]
        .into_iter()
        .flat_map(|place| [".venv", "venv", "env", ".env"].map(|name| place.join(name)));
    let environments = variable("VIRTUAL_ENV")
        .map(PathBuf::from)
        .into_iter()
        .chain(own);
    let found = environments
        .map(|folder| folder.join("bin/python"))
        .find(|python| python.is_file());
    found.map_or_else(|| installed("python3", "Python", "python3", "python"), Ok)
}

fn maven(start: &Path) -> Result<PathBuf> {
    installed("mvn", "Maven", "maven", "maven").or_else(|missing| {
        Some(start.join("mvnw"))
            .filter(|wrapper| wrapper.is_file())
            .ok_or(missing)
    })
}

/// Builds are written for one version of Gradle, which the wrapper knows.
fn gradle(start: &Path) -> Result<PathBuf> {
    if start.join("gradlew").is_file() && start.join("gradle/wrapper/gradle-wrapper.jar").is_file()
    {
        return Ok(start.join("gradlew"));
    }
    which::which("gradle").map_err(|_| {
        Error::environment("Gradle is not installed")
            .hint("install it with `sdk install gradle` or `brew install gradle`")
    })
}

pub fn jdk_tool(name: &str) -> Result<PathBuf> {
    let in_home = std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin").join(name));
    in_home
        .filter(|tool| tool.is_file())
        .map_or_else(|| installed(name, "a JDK", "default-jdk", "openjdk"), Ok)
}

fn installed(program: &str, name: &str, debian: &str, brew: &str) -> Result<PathBuf> {
    which::which(program).map_err(|_| {
        Error::environment(format!(
            "{name} is not installed: `{program}` is not on the PATH"
        ))
        .hint(format!(
            "install it with `sudo apt install {debian}` or `brew install {brew}`"
        ))
    })
}
