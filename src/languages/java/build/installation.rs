//! Describes the JDKs and the libraries of a run, without starting the build.

use std::path::{Path, PathBuf};

use crate::domain::Installation;
use crate::languages::java::jdk::jdk_tool;

/// The JDK that would run the build now goes by this name.
const DEFAULT_JDK: &str = "the JDK";
/// A library or a JVM goes by this, followed by its absolute path.
const FILE_PREFIX: &str = "the file ";

/// Takes the homes of the JVMs that ran tests, and the entries of their class paths.
pub fn of_run<'a>(
    java_homes: impl Iterator<Item = &'a Path>,
    class_path: impl Iterator<Item = &'a PathBuf>,
    checkout: &Path,
) -> Installation {
    let mut installation = with_default_jdk();
    for home in java_homes {
        add_file(&home.join("bin/java"), &mut installation);
    }
    // A build tool may start the JVM with a temporary jar, which is gone by now.
    for entry in class_path.filter(|entry| !entry.starts_with(checkout) && entry.is_file()) {
        add_file(entry, &mut installation);
    }
    installation
}

/// The present state of all that `recorded` names. Which libraries the build chooses depends on
/// its own files, and those are compared elsewhere.
pub fn current(recorded: &Installation) -> Installation {
    let mut installation = with_default_jdk();
    for path in recorded
        .keys()
        .filter_map(|name| name.strip_prefix(FILE_PREFIX))
    {
        add_file(Path::new(path), &mut installation);
    }
    installation
}

fn with_default_jdk() -> Installation {
    let java = jdk_tool("java")
        .ok()
        .and_then(|java| java.canonicalize().ok());
    let path = java.unwrap_or_default();
    let version = format!("{} {}", path.display(), state_of(&path));
    Installation::from([(DEFAULT_JDK.into(), version)])
}

fn add_file(path: &Path, installation: &mut Installation) {
    installation.insert(format!("{FILE_PREFIX}{}", path.display()), state_of(path));
}

/// A snapshot of a library is replaced under the same name, which changes its time.
fn state_of(path: &Path) -> String {
    match path.metadata() {
        Ok(metadata) => format!("{} {:?}", metadata.len(), metadata.modified().ok()),
        Err(_) => "absent".into(),
    }
}
