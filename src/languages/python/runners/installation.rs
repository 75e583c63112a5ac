//! Describes the interpreter and the installed packages, without importing any of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::domain::Installation;
use crate::language::runner::RunnerSetup;
use crate::languages::python::interpreter;
use crate::process;

/// A module that belongs to no package goes by this, followed by its absolute path.
const MODULE_PREFIX: &str = "the module ";

/// The interpreter may be replaced while a watch goes on, so its answer is not kept for long.
const ANSWER_LIFETIME: Duration = Duration::from_secs(1);

/// Isolated mode keeps the project's folders off the import path, and the user's own packages too,
/// so this asks where those are.
const QUESTION: &str = "\
import json, site, sys
folders = [*sys.path, site.getusersitepackages()]
print(json.dumps({'version': sys.version, 'prefix': sys.prefix, 'folders': folders}))";

/// What the interpreter says of itself.
#[derive(Clone, Deserialize)]
struct Interpreter {
    version: String,
    prefix: String,
    folders: Vec<PathBuf>,
}

/// The interpreter and the packages that a run would use now.
pub fn packages(setup: &RunnerSetup) -> Installation {
    let directory = setup.user_checkout.join(&setup.directory);
    let mut installation = Installation::new();
    let mut folders = Vec::new();
    if let Some(inherited) = std::env::var_os("PYTHONPATH") {
        folders.extend(std::env::split_paths(&inherited).map(|entry| directory.join(entry)));
    }
    let python = match ask_interpreter(&setup.program, &directory) {
        Some(interpreter) => {
            folders.extend(interpreter.folders);
            format!("{} in {}", interpreter.version, interpreter.prefix)
        }
        // What cannot be described must not compare equal to anything.
        None => format!("unknown at {}", jiff::Timestamp::now()),
    };
    installation.insert("Python".into(), python);
    for folder in folders {
        add_packages_in(&folder, &mut installation);
    }
    installation
}

/// The packages, and the present state of the modules that `recorded` names one by one.
pub fn current(setup: &RunnerSetup, recorded: &Installation) -> Installation {
    let mut installation = packages(setup);
    for path in recorded
        .keys()
        .filter_map(|name| name.strip_prefix(MODULE_PREFIX))
    {
        add_module(path, &mut installation);
    }
    installation
}

/// Whether the interpreter is known to have no package of this name.
pub fn lacks(program: &Path, directory: &Path, package: &str) -> bool {
    let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let mut folders: Vec<_> = std::env::split_paths(&inherited).collect();
    match interpreter::own_package_folders(program) {
        // An environment that came with the repository must not be run merely to look at it.
        Some(own_folders) => folders.extend(own_folders),
        None if program.starts_with(directory) => return false,
        None => match ask_interpreter(program, directory) {
            Some(interpreter) => folders.extend(interpreter.folders),
            None => return false,
        },
    }
    !folders.iter().any(|folder| folder.join(package).is_dir())
}

/// Adds a module from outside the checkout that can change while no package's version does, such
/// as one of a library that is installed in editable mode.
pub fn add_module(path: &str, installation: &mut Installation) {
    installation.insert(format!("{MODULE_PREFIX}{path}"), digest_of(Path::new(path)));
}

/// One run compares itself with several earlier ones, and asking takes longer than comparing.
fn ask_interpreter(program: &Path, directory: &Path) -> Option<Interpreter> {
    static ANSWERS: Mutex<BTreeMap<[PathBuf; 2], (Instant, Interpreter)>> =
        Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().expect("no holder panics");
    answers.retain(|_, (asked, _)| asked.elapsed() < ANSWER_LIFETIME);
    let key = [program.into(), directory.into()];
    if !answers.contains_key(&key) {
        let answer = ask_interpreter_now(program, directory)?;
        answers.insert(key.clone(), (Instant::now(), answer));
    }
    Some(answers[&key].1.clone())
}

/// A version manager's stand-in for Python chooses the real one by the working folder.
fn ask_interpreter_now(program: &Path, directory: &Path) -> Option<Interpreter> {
    let mut command = process::command(program);
    command
        .current_dir(directory)
        .args(["-I", "-B", "-c", QUESTION]);
    let output = String::from_utf8(command.output().ok()?.stdout).ok()?;
    // A `sitecustomize` module may have printed something first.
    serde_json::from_str(output.lines().last()?).ok()
}

fn add_packages_in(folder: &Path, installation: &mut Installation) {
    let Ok(entries) = folder.read_dir() else {
        return;
    };
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.sort();
    for name in names {
        let name = name.to_string_lossy();
        let path = folder.join(&*name);
        // The list of a package's files has their digests, so it tells two builds of one version
        // apart. A `.pth` file extends the import path, or runs code as Python starts.
        let (stem, contents) = match name.rsplit_once('.') {
            Some((stem, "dist-info")) => (stem, path.join("RECORD")),
            Some((stem, "egg-info")) if path.is_dir() => (stem, path.join("PKG-INFO")),
            Some((stem, "egg-info" | "egg" | "egg-link")) => (stem, path),
            Some((_, "pth")) => (&*name, path),
            _ => continue,
        };
        let (package, version) = stem.split_once('-').unwrap_or((stem, ""));
        // A package may be in several folders, and each copy counts.
        let versions = installation.entry(package.to_owned()).or_default();
        let separator = if versions.is_empty() { "" } else { ", " };
        *versions += &format!("{separator}{version} ({})", digest_of(&contents));
    }
}

fn digest_of(path: &Path) -> String {
    match fs::read(path) {
        Ok(content) => format!("{:016x}", xxh3_64(&content)),
        Err(_) => "unreadable".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_differs_by_its_version_and_by_its_files() {
        let described = |folder_name: &str, record: &str| {
            let site = tempfile::tempdir().unwrap();
            fs::create_dir(site.path().join(folder_name)).unwrap();
            fs::write(site.path().join(folder_name).join("RECORD"), record).unwrap();
            let mut installation = Installation::new();
            add_packages_in(site.path(), &mut installation);
            installation["coins"].clone()
        };
        let first = described("coins-1.0.dist-info", "coins.py,sha256=a");
        assert_eq!(first, described("coins-1.0.dist-info", "coins.py,sha256=a"));
        assert_ne!(first, described("coins-2.0.dist-info", "coins.py,sha256=a"));
        assert_ne!(first, described("coins-1.0.dist-info", "coins.py,sha256=b"));
    }
}
