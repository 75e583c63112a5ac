//! The programs that running a language's tests needs.

use std::path::PathBuf;

use crate::domain::{Error, Result};

/// A program or library that `doctor` reports on.
pub struct Tool {
    pub name: &'static str,
    /// Its path or version, or else why it cannot be used.
    pub found: Result<String>,
    /// What having it adds, in words that follow "it would".
    pub benefit: &'static str,
    /// The one runner that it serves. Without this, it serves all those of its language.
    pub runner: Option<&'static str>,
}

impl Tool {
    /// A tool without which no test runs, and that is reported by its path.
    pub fn at(name: &'static str, path: Result<PathBuf>) -> Self {
        Self {
            name,
            found: path.map(|path| path.display().to_string()),
            benefit: "run the tests",
            runner: None,
        }
    }
}

/// A package that the system's package manager can install.
pub struct SystemPackage {
    /// The name as it is written in a sentence.
    pub title: &'static str,
    pub debian: &'static str,
    pub homebrew: &'static str,
}

impl SystemPackage {
    /// Finds one of the package's programs on the PATH. The error says how to install it.
    pub fn find_program(&self, program: &str) -> Result<PathBuf> {
        let Self {
            title,
            debian,
            homebrew,
        } = self;
        which::which(program).map_err(|_| {
            let hint =
                format!("install it with `sudo apt install {debian}` or `brew install {homebrew}`");
            Error::environment(format!(
                "{title} is not installed: `{program}` is not on the PATH"
            ))
            .hint(hint)
        })
    }
}
