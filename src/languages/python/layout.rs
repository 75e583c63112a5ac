//! Where a Python project keeps its importable code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::config_keys;
use crate::domain::Role;
use crate::domain::text::{file_name, folder};
use crate::git::Sources;
use crate::language::runner::Session;

/// A folder of one of these names that holds packages is meant to be on the import path.
const SOURCE_ROOT_NAMES: [&str; 4] = ["src", "lib", "python", "source"];

/// A package that lies in no other.
pub struct TopPackage<'a> {
    /// The folder that holds the package, from the repository's root.
    pub parent_folder: &'a str,
    pub name: &'a str,
}

/// The top-level packages of the project's production code, apart from its examples.
pub fn top_packages<'a>(session: &Session<'a>) -> Vec<TopPackage<'a>> {
    let request = session.request;
    let packages: BTreeSet<&str> = request
        .sources
        .paths()
        .filter(|path| request.roles.role_of(path) == Role::Code && !is_example(path))
        .filter_map(|path| path.strip_suffix("/__init__.py"))
        .collect();
    let mut top_packages = Vec::new();
    for package in &packages {
        let parent_folder = folder(package);
        // One folder without an `__init__.py` may lie between a package and the one around it.
        if !packages.contains(parent_folder) && !packages.contains(folder(parent_folder)) {
            top_packages.push(TopPackage {
                parent_folder,
                name: file_name(package),
            });
        }
    }
    top_packages
}

fn is_example(path: &str) -> bool {
    path.split('/').any(|step| step.starts_with("example"))
}

/// The folders to import from before anything installed, so that the checkout's code is what
/// runs. The user's own `PYTHONPATH` follows them.
pub fn import_path(session: &Session) -> Vec<PathBuf> {
    let configured = session
        .setup
        .settings
        .language
        .text_list(&config_keys::IMPORT_PATH);
    let roots = configured.unwrap_or_else(|| guess_source_roots(session));
    let mut path: Vec<_> = roots
        .iter()
        .map(|root| session.request.root.join(root))
        .collect();
    if let Some(inherited) = std::env::var_os("PYTHONPATH")
        && !inherited.is_empty()
    {
        // A relative entry means a place in the checkout that runs.
        path.extend(std::env::split_paths(&inherited).map(|entry| session.directory().join(entry)));
    }
    path
}

fn guess_source_roots(session: &Session) -> Vec<String> {
    let mut roots = BTreeSet::new();
    let src = Path::new(&session.setup.directory)
        .join("src")
        .display()
        .to_string();
    if holds_modules_and_is_no_package(session.request.sources, &src) {
        roots.insert(src);
    }
    for package in top_packages(session) {
        if SOURCE_ROOT_NAMES.contains(&file_name(package.parent_folder)) {
            roots.insert(package.parent_folder.to_owned());
        }
    }
    roots.into_iter().collect()
}

fn holds_modules_and_is_no_package(sources: &Sources, folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let holds_modules = sources
        .paths()
        .any(|path| path.starts_with(&prefix) && path.ends_with(".py"));
    holds_modules && !sources.has(&format!("{prefix}__init__.py"))
}
