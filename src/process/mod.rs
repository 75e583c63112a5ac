//! Child processes. Knows nothing of what they are for.

mod group;
mod work_folder;

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

pub use group::{POLL_INTERVAL, ProcessGroup};
pub use work_folder::WorkFolder;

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
    let output = || log.map_or(Ok(Stdio::null()), |log| log.try_clone().map(Stdio::from));
    let started = command
        .stdout(output()?)
        .stderr(output()?)
        .process_group(0)
        .spawn();
    started
        .map(drop)
        .or_environment("cannot start a background process")
}
