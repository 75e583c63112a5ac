//! Recognises untracked files that are nobody's work, in a repository whose ignore rules miss
//! them. A snapshot of uncommitted work leaves these out.

use std::path::Path;

use crate::domain::text::{extension, file_name};
use crate::git::MAX_TEXT_BYTES;
use crate::languages;

const COVERAGE_REPORT_NAMES: [&str; 3] = ["coverage.xml", "lcov.info", "coverage.info"];

/// `path` leads from `root`, the root of the user's checkout.
pub fn is_leftover(root: &Path, path: &str) -> bool {
    // Git lists a repository inside this one as a folder.
    let is_nested_repository = path.ends_with('/');
    is_nested_repository
        || has_leftover_name(file_name(path))
        || Path::new(path)
            .ancestors()
            .skip(1)
            .any(|folder| is_leftover_folder(root, folder))
        || is_too_large_for_source(&root.join(path))
}

fn has_leftover_name(name: &str) -> bool {
    COVERAGE_REPORT_NAMES.contains(&name)
        || extension(name) == "lcov"
        || languages::ALL
            .iter()
            .any(|language| language.files().is_leftover_file(name))
}

fn is_leftover_folder(root: &Path, folder: &Path) -> bool {
    // The root itself has no name here, and is never a leftover.
    let Some(name) = folder.file_name() else {
        return false;
    };
    let name = name.to_string_lossy();
    let folder = root.join(folder);
    let is_cargo_output = name == "target" && folder.with_file_name("Cargo.toml").exists();
    is_cargo_output
        || name == "node_modules"
        || languages::ALL
            .iter()
            .any(|language| language.files().is_leftover_folder(&folder, &name))
}

fn is_too_large_for_source(file: &Path) -> bool {
    file.symlink_metadata()
        .is_ok_and(|metadata| metadata.len() > MAX_TEXT_BYTES as u64)
}
