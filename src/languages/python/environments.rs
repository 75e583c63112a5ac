//! Finds the environment that venv, uv, Poetry or conda made for a project. None of those tools is
//! started, since they take long and may load plugins of the project's.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use sha2::{Digest, Sha256};

/// The usual names of an environment inside a project.
const ENVIRONMENT_FOLDERS: [&str; 6] = [
    ".venv",
    "venv",
    "env",
    ".env",
    ".conda",
    ".pixi/envs/default",
];
const CONDA_FILES: [&str; 2] = ["environment.yml", "environment.yaml"];
/// Poetry puts this many characters of a hash into the name of an environment.
const POETRY_HASH_LENGTH: usize = 8;

/// The folders that may be the project's environment, the likeliest first. A package of a
/// workspace uses its own if it has one, and else that of a folder above it.
pub fn candidates(directory: &Path, checkout: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    folders.extend(variable("VIRTUAL_ENV").map(PathBuf::from));
    // Conda's base environment is active in every shell, so the project's own come before it.
    let is_in_base = variable("CONDA_DEFAULT_ENV").is_some_and(|name| name == "base");
    let active_conda = variable("CONDA_PREFIX").filter(|_| !is_in_base);
    for project in project_folders(directory, checkout) {
        if project.join("uv.lock").is_file() {
            folders.extend(variable("UV_PROJECT_ENVIRONMENT").map(|path| project.join(path)));
        }
        folders.extend(ENVIRONMENT_FOLDERS.map(|name| project.join(name)));
        folders.extend(poetry_environment(project));
        if active_conda.is_none() {
            folders.extend(named_conda_environment(project));
        }
    }
    folders
}

fn project_folders<'a>(directory: &'a Path, checkout: &'a Path) -> impl Iterator<Item = &'a Path> {
    let folders = directory.ancestors();
    folders.take_while(move |folder| folder.starts_with(checkout))
}

pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Poetry names an environment `NAME-HASH-pyX.Y`, where the hash is that of the project's path.
fn poetry_environment(project: &Path) -> Option<PathBuf> {
    if !project.join("pyproject.toml").is_file() {
        return None;
    }
    let real_path = project.canonicalize().ok()?;
    let hash = URL_SAFE.encode(Sha256::digest(real_path.as_os_str().as_bytes()));
    let mark = format!("-{}-py", &hash[..POETRY_HASH_LENGTH]);
    let folder = poetry_folder()?;
    let entries = folder.read_dir().ok()?.flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.contains(&mark))
        .collect();
    names.sort();
    // `poetry env use` notes its choice here.
    let choices = read_toml(&folder.join("envs.toml")).unwrap_or_default();
    let is_chosen = |name: &&String| {
        let (base_name, version) = name.rsplit_once("-py").unwrap_or_default();
        let chosen = choices.get(base_name).and_then(|entry| entry.get("minor"));
        chosen.and_then(toml::Value::as_str) == Some(version)
    };
    Some(folder.join(names.iter().find(is_chosen).or(names.last())?))
}

/// The folder in which Poetry keeps the environments that lie outside their projects.
fn poetry_folder() -> Option<PathBuf> {
    if let Some(folder) = variable("POETRY_VIRTUALENVS_PATH") {
        return Some(folder.into());
    }
    let home = std::env::home_dir()?;
    let user_folder = |name: &str, on_linux: &str, on_macos: &str| match variable(name) {
        _ if cfg!(target_os = "macos") => home.join(on_macos).join("pypoetry"),
        Some(folder) => Path::new(&folder).join("pypoetry"),
        None => home.join(on_linux).join("pypoetry"),
    };
    let config_folder = match variable("POETRY_CONFIG_DIR") {
        Some(folder) => folder.into(),
        None => user_folder("XDG_CONFIG_HOME", ".config", "Library/Application Support"),
    };
    let config = read_toml(&config_folder.join("config.toml")).unwrap_or_default();
    let configured_cache = config.get("cache-dir").and_then(toml::Value::as_str);
    let cache = match variable("POETRY_CACHE_DIR").or(configured_cache.map(OsString::from)) {
        Some(folder) => folder.into(),
        None => user_folder("XDG_CACHE_HOME", ".cache", "Library/Caches"),
    };
    let configured = config
        .get("virtualenvs")
        .and_then(|table| table.get("path"));
    Some(match configured.and_then(toml::Value::as_str) {
        Some(path) => path.replace("{cache-dir}", &cache.to_string_lossy()).into(),
        None => cache.join("virtualenvs"),
    })
}

fn read_toml(path: &Path) -> Option<toml::Table> {
    fs::read_to_string(path).ok()?.parse().ok()
}

/// conda and mamba both list every environment that they make in `~/.conda/environments.txt`.
fn named_conda_environment(project: &Path) -> Option<PathBuf> {
    let mut files = CONDA_FILES.iter();
    let description = files.find_map(|name| fs::read_to_string(project.join(name)).ok())?;
    let value = description
        .lines()
        .find_map(|line| line.strip_prefix("name:"))?;
    let name = value.split('#').next()?.trim().trim_matches(['"', '\'']);
    let list = fs::read_to_string(std::env::home_dir()?.join(".conda/environments.txt")).ok()?;
    let mut folders = list.lines().rev().map(PathBuf::from);
    folders.find(|folder| folder.ends_with(name) && is_conda(folder))
}

fn is_conda(environment: &Path) -> bool {
    environment.join("conda-meta").is_dir()
}

/// The folder that holds `bin/python`.
pub fn environment_of(interpreter: &Path) -> Option<&Path> {
    interpreter.parent()?.parent()
}

/// What activating the interpreter's environment would set. The system's own Python needs nothing.
pub fn activating_variables(interpreter: &Path) -> Vec<(&'static str, OsString)> {
    let Some(environment) = environment_of(interpreter) else {
        return Vec::new();
    };
    let name = if environment.join("pyvenv.cfg").is_file() {
        "VIRTUAL_ENV"
    } else if is_conda(environment) {
        "CONDA_PREFIX"
    } else {
        return Vec::new();
    };
    let inherited = variable("PATH").unwrap_or_default();
    let mut folders: Vec<_> = std::env::split_paths(&inherited).collect();
    let programs = environment.join("bin");
    if !folders.contains(&programs) {
        folders.insert(0, programs);
    }
    let path = std::env::join_paths(folders).unwrap_or(inherited);
    vec![(name, environment.into()), ("PATH", path)]
}

/// The command that adds a package for development, in the way of the project's own tool.
pub fn install_command(interpreter: &Path, directory: &Path, package: &str) -> String {
    let quoted = |path: &Path| {
        let text = path.to_string_lossy();
        shlex::try_quote(&text).unwrap_or_default().into_owned()
    };
    for folder in directory.ancestors() {
        if folder.join("uv.lock").is_file() {
            return format!("uv add --dev {package}");
        }
        if folder.join("poetry.lock").is_file() {
            return format!("poetry add --group dev {package}");
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    let environment = environment_of(interpreter).unwrap_or(interpreter);
    if is_conda(environment) {
        return format!("conda install --prefix {} {package}", quoted(environment));
    }
    // An environment that uv made has no pip.
    let settings = fs::read_to_string(environment.join("pyvenv.cfg")).unwrap_or_default();
    if settings.lines().any(|line| line.starts_with("uv =")) {
        return format!("uv pip install --python {} {package}", quoted(interpreter));
    }
    format!("{} -m pip install {package}", quoted(interpreter))
}
