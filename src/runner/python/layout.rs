//! Where a Python project keeps its importable code.

use std::collections::BTreeSet;

use crate::coverage::Sources;
use crate::domain::Role;
use crate::domain::text::{file_name, folder};
use crate::languages::role_of;

const ROOT_NAMES: [&str; 4] = ["src", "lib", "python", "source"];

/// The project's top-level packages, as the folder that holds each and its name.
pub fn packages(sources: &Sources) -> Vec<(&str, &str)> {
    let is_own = |path: &&str| {
        role_of(path) == Role::Code && !path.split('/').any(|step| step.starts_with("example"))
    };
    let packages: BTreeSet<_> = sources
        .paths()
        .filter(is_own)
        .filter_map(|path| path.strip_suffix("/__init__.py"))
        .collect();
    let is_top = |package: &&&str| {
        !packages.contains(folder(package)) && !packages.contains(folder(folder(package)))
    };
    packages
        .iter()
        .filter(is_top)
        .map(|package| (folder(package), file_name(package)))
        .collect()
}

/// Folders to import from before anything installed, so that the checkout's code is what runs.
pub fn source_roots(sources: &Sources, directory: &str) -> Vec<String> {
    let holders = packages(sources).into_iter().map(|(holder, _)| holder);
    let usual = std::path::Path::new(directory)
        .join("src")
        .display()
        .to_string();
    let has_modules = sources
        .paths()
        .any(|path| path.starts_with(&format!("{usual}/")) && path.ends_with(".py"));
    let usual = (has_modules && !sources.has(&format!("{usual}/__init__.py"))).then_some(usual);
    let named = holders
        .filter(|holder| ROOT_NAMES.contains(&file_name(holder)))
        .map(String::from);
    usual
        .into_iter()
        .chain(named)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
