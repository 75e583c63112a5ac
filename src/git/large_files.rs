//! Runs Git LFS, for a repository in which our pre-push hook stands in the place of its own.

use std::ffi::OsString;
use std::process::Command;

use super::command::{GitCommand, input_file};
use super::repository::Repository;
use crate::domain::{Context, Error, Result};
use crate::process;

impl Repository {
    /// Whether Git LFS is set up, and has a store of content for this repository.
    pub fn uses_large_files(&self) -> bool {
        let is_set = |key| self.git().args(["config", "--get", key]).run().is_ok();
        let has_store = self.common_dir.join("lfs/objects").is_dir() || is_set("lfs.storage");
        has_store && is_set("filter.lfs.clean")
    }

    /// Uploads the content that a push needs. `arguments` and `input` are those of the hook.
    pub fn upload_large_files(&self, arguments: &[OsString], input: &[u8]) -> Result<()> {
        // As in its own hook, Git LFS gets the environment of the push and shows its progress.
        let status = Command::new("git")
            .args(["lfs", "pre-push"])
            .args(arguments)
            .stdin(input_file(input)?)
            .status()
            .or_environment("cannot run Git LFS")?;
        if !status.success() {
            return Err(Error::environment("push stopped: Git LFS could not upload"));
        }
        Ok(())
    }

    /// Has Git LFS install the hooks that it lacks, as it would the next time that it runs.
    pub fn install_large_file_hooks(&self) {
        let mut git = process::command("git");
        // It fails if any other hook of the user's is in its way, which is not ours to mend.
        let _ = git.current_dir(self.root()).args(["lfs", "update"]).run();
    }
}
