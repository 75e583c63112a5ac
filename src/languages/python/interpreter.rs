//! Finds the project's Python interpreter, and asks it what it has installed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::config_keys;
use super::environments::{self, environment_of, variable};
use crate::domain::{Error, Result};
use crate::language::runner::ProjectPlace;
use crate::language::tools::{SystemPackage, Tool};
use crate::process;

const PYTHON_PACKAGE: SystemPackage = SystemPackage {
    title: "Python",
    debian: "python3",
    homebrew: "python",
};

/// Takes the interpreter that the user chose, or else that of a virtual environment, or else the
/// one on the PATH.
pub fn find(place: &ProjectPlace) -> Result<PathBuf> {
    let configured = place.settings.language.text(&config_keys::INTERPRETER);
    if let Some(chosen) = variable("FOREWARN_PYTHON").or(configured.map(OsString::from)) {
        return find_chosen(Path::new(&chosen), place.checkout);
    }
    for environment in environments::candidates(place.directory, place.checkout) {
        let interpreter = environment.join("bin/python");
        if interpreter.is_file() {
            return Ok(interpreter);
        }
    }
    PYTHON_PACKAGE.find_program("python3")
}

/// The choice may be a name on the PATH, or a path from the current folder or from the checkout.
fn find_chosen(chosen: &Path, checkout: &Path) -> Result<PathBuf> {
    let found = which::which(chosen).or_else(|_| which::which_in(chosen, None::<&str>, checkout));
    found.map_err(|_| {
        Error::environment(format!(
            "the Python interpreter {} is missing",
            chosen.display()
        ))
        .hint("correct FOREWARN_PYTHON or test.python")
    })
}

/// The interpreter and the modules that running tests needs. An interpreter whose environment
/// `is_committed` is named and not run, since it came from a stranger.
pub fn tools(place: &ProjectPlace, is_committed: &dyn Fn(&Path) -> bool) -> Vec<Tool> {
    let interpreter = find(place);
    let mut tools = vec![Tool::at("python", interpreter.clone())];
    let modules = [
        ("pytest", Some("pytest"), "run the tests"),
        (
            "coverage",
            None,
            "make recording what the tests run several times faster",
        ),
    ];
    for (module, runner, benefit) in modules {
        let found = match &interpreter {
            Err(error) => Err(error.clone()),
            Ok(interpreter) if environment_of(interpreter).is_some_and(is_committed) => Err(
                Error::environment("not checked, since that Python came with the repository"),
            ),
            Ok(interpreter) if module == "coverage" => tracer_of(interpreter, place.directory),
            Ok(interpreter) => module_version(interpreter, place.directory, module),
        };
        tools.push(Tool {
            name: module,
            found,
            benefit,
            runner,
        });
    }
    tools
}

/// The `site-packages` folders of a virtual environment that sees no others.
pub fn own_package_folders(interpreter: &Path) -> Option<Vec<PathBuf>> {
    let settings = fs::read_to_string(environment_of(interpreter)?.join("pyvenv.cfg")).ok()?;
    if settings.contains("include-system-site-packages = true") {
        return None;
    }
    Some(package_folders(interpreter)?.collect())
}

fn package_folders(interpreter: &Path) -> Option<impl Iterator<Item = PathBuf>> {
    let versions = environment_of(interpreter)?.join("lib").read_dir().ok()?;
    Some(
        versions
            .flatten()
            .map(|version| version.path().join("site-packages")),
    )
}

/// Installing a package touches the `site-packages` folder that holds it.
pub fn last_installation(interpreter: &Path) -> Option<SystemTime> {
    package_folders(interpreter)?
        .filter_map(|folder| folder.metadata().ok()?.modified().ok())
        .max()
}

/// Says what will measure coverage. Before Python 3.12 that is coverage.py, where it is installed.
fn tracer_of(interpreter: &Path, directory: &Path) -> Result<String> {
    if output_of(interpreter, "import sys; sys.monitoring")?.is_some() {
        return Ok("through sys.monitoring, with no need for coverage.py".into());
    }
    module_version(interpreter, directory, "coverage")
}

fn module_version(interpreter: &Path, directory: &Path, module: &str) -> Result<String> {
    let script = format!("import {module}; print({module}.__version__)");
    output_of(interpreter, &script)?.ok_or_else(|| missing_module(interpreter, directory, module))
}

/// Gives `None` if the script fails. It runs outside the repository, whose files could stand in for
/// any module.
fn output_of(interpreter: &Path, script: &str) -> Result<Option<String>> {
    let output = process::command(interpreter)
        .current_dir("/")
        .env_remove("PYTHONPATH")
        .args(["-c", script])
        .output()?;
    if !output.status.success() {
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&output.stdout).trim().into()))
}

/// `directory` is the project's folder, whose files tell which tool installs its packages.
pub fn missing_module(interpreter: &Path, directory: &Path, module: &str) -> Error {
    let command = environments::install_command(interpreter, directory, module);
    let problem = format!("{module} is not installed for {}", interpreter.display());
    Error::environment(problem).hint(format!(
        "run `{command}`, or set FOREWARN_PYTHON to the project's interpreter"
    ))
}
