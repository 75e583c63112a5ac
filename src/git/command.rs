//! Runs the `git` program and collects what it prints.

use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Command, Output};

use crate::domain::{Context, Error, Result};

pub(super) const INSTALL_GIT_HINT: &str = "install git 2.31 or later";

/// Ways to prepare and run a command that starts `git`.
pub(super) trait GitCommand {
    /// Overrides settings, each given as `key=value`. This must come before the subcommand.
    fn with_config(&mut self, settings: &[&str]) -> &mut Self;

    /// Runs git, and leaves it to the caller to judge the exit status.
    fn run_unchecked(&mut self) -> Result<Output>;

    /// Runs git, which must succeed.
    fn run(&mut self) -> Result<()> {
        self.stdout_bytes()?;
        Ok(())
    }

    /// Runs git, which must succeed, and returns what it printed.
    fn stdout_bytes(&mut self) -> Result<Vec<u8>> {
        let output = self.run_unchecked()?;
        if !output.status.success() {
            let message = format!("git failed: {}", error_message(&output));
            return Err(Error::environment(message));
        }
        Ok(output.stdout)
    }

    /// Runs git, which must succeed, and returns what it printed as text.
    fn stdout_text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.stdout_bytes()?).into_owned())
    }
}

impl GitCommand for Command {
    fn with_config(&mut self, settings: &[&str]) -> &mut Self {
        for setting in settings {
            self.args(["-c", setting]);
        }
        self
    }

    fn run_unchecked(&mut self) -> Result<Output> {
        self.output()
            .or_environment("cannot run git")
            .map_err(|error| error.hint(INSTALL_GIT_HINT))
    }
}

/// What git gave as the reason for its failure.
pub(super) fn error_message(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr)
        .trim()
        .trim_start_matches("fatal: ")
        .to_owned()
}

/// A temporary file to be git's standard input. Unlike a command line, it can be of any length.
pub(super) fn input_file(content: &[u8]) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}
