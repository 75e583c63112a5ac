//! Untracked files that are nobody's work, in a repository whose ignore rules miss them.

use std::path::Path;

use crate::domain::text::{extension, file_name};

const FOLDERS: [&str; 11] = [
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    "htmlcov",
    ".gradle",
    "node_modules",
    "site-packages",
];
/// A folder of the first name is build output if the second lies beside it.
const OUTPUTS: [(&str, &str); 6] = [
    ("target", "pom.xml"),
    ("target", "Cargo.toml"),
    ("build", "build.gradle"),
    ("build", "build.gradle.kts"),
    ("build", "settings.gradle"),
    ("build", "settings.gradle.kts"),
];

pub fn is_leftover(root: &Path, path: &str) -> bool {
    let name = file_name(path);
    let in_output = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let beside = |file| root.join(folder).with_file_name(file).exists();
        FOLDERS.contains(&&*name)
            || name.ends_with(".egg-info")
            || OUTPUTS.iter().any(|(output, build_file)| *output == name && beside(build_file))
            // A Gradle subproject needs no build file of its own.
            || (name == "build" && ["classes/java", "classes/kotlin", "test-results"].iter().any(|inner| root.join(folder).join(inner).is_dir()))
            || (!name.is_empty() && root.join(folder).join("pyvenv.cfg").exists())
    };
    // Git lists a repository inside this one as a folder.
    name.is_empty()
        || matches!(
            name,
            ".coverage" | "coverage.xml" | "lcov.info" | "coverage.info"
        )
        || name.starts_with(".coverage.")
        || matches!(&*extension(name), "pyc" | "class" | "exec" | "lcov")
        || Path::new(path).ancestors().skip(1).any(in_output)
        || root
            .join(path)
            .symlink_metadata()
            .is_ok_and(|file| file.len() > crate::git::MAX_TEXT_BYTES as u64)
}
