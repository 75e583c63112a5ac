//! Builds the commands of child processes, without what they must not inherit from us.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::domain::{Context, Result};

/// Git exports these to hooks. A child that inherited them would act on our repository even
/// while it stands in another.
const REPOSITORY_VARIABLES: [&str; 10] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
    "GIT_PREFIX",
];

/// The key to the user's language model, which no test or generator has any business seeing.
pub const KEY_VARIABLE: &str = "FOREWARN_API_KEY";

/// A command with closed input and no tie to the repository that we were started for.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).env_remove(KEY_VARIABLE);
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command
}

/// Starts work that outlives us. It holds none of our pipes, so nobody waits for it.
pub fn detach(command: &mut Command, log: Option<&File>) -> Result<()> {
    match log {
        Some(log) => command.stdout(log.try_clone()?).stderr(log.try_clone()?),
        None => command.stdout(Stdio::null()).stderr(Stdio::null()),
    };
    // In a group of its own, it is spared the signals that the terminal sends to ours.
    command
        .process_group(0)
        .spawn()
        .or_environment("cannot start a background process")?;
    Ok(())
}
