//! A repository's folders and HEAD, and the way to run `git` in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::command::GitCommand;
use super::object_store::ObjectStore;
use crate::domain::{CommitId, Error, Result};
use crate::process;

/// A git repository, as [`Repository::discover`] found it.
#[derive(Clone)]
pub struct Repository {
    /// The root of the checkout. A bare repository has none.
    pub work_tree: Option<PathBuf>,
    pub git_dir: PathBuf,
    /// The folder that linked worktrees share.
    pub common_dir: PathBuf,
    pub hooks_dir: PathBuf,
    /// The commit that was checked out on opening. There is none before the first commit.
    pub head: Option<CommitId>,
    pub objects: ObjectStore,
    pub(super) index_file: PathBuf,
}

impl Repository {
    /// Says which files nobody wrote by hand. The search for renames never reads their content,
    /// and pairs them only if they are identical.
    pub fn with_ignored_files(mut self, is_ignored: fn(&str) -> bool) -> Self {
        self.objects.is_ignored_file = is_ignored;
        self
    }

    /// The folder where commands run, and where this repository can be found again.
    pub fn root(&self) -> &Path {
        self.work_tree.as_deref().unwrap_or(&self.git_dir)
    }

    pub fn require_head(&self) -> Result<CommitId> {
        self.head.ok_or_else(|| {
            Error::input("the current branch has no commits yet")
                .hint("make a first commit, then try again")
        })
    }

    pub fn require_work_tree(&self) -> Result<&Path> {
        self.work_tree.as_deref().ok_or_else(|| {
            Error::input("this needs a working tree, and a bare repository has none")
        })
    }

    pub fn has_remote(&self) -> Result<bool> {
        Ok(!self.git().arg("remote").stdout_bytes()?.is_empty())
    }

    /// The short name of the branch that is checked out, or `None` when HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        let arguments = ["symbolic-ref", "--quiet", "--short", "HEAD"];
        let output = self.git().args(arguments).run_unchecked()?;
        if !output.status.success() {
            return Ok(None);
        }
        let name = String::from_utf8_lossy(&output.stdout);
        Ok(Some(name.trim().to_owned()))
    }

    /// Sets a key in this clone's own git config, or removes it if `value` is `None`.
    pub fn set_local_config(&self, key: &str, value: Option<&OsStr>) -> Result<()> {
        let mut git = self.git();
        git.args(["config", "--local"]);
        match value {
            Some(value) => git.arg(key).arg(value).run(),
            None => {
                // Git fails if the key is absent, which is no failure here.
                git.args(["--unset-all", key]).run_unchecked()?;
                Ok(())
            }
        }
    }

    /// A command that starts git in this repository, sealed off from hooks, replacement objects,
    /// the network and the user's language.
    pub(super) fn git(&self) -> Command {
        let mut git = process::command("git");
        git.current_dir(self.root())
            .env("GIT_DIR", &self.git_dir)
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            .arg("--no-replace-objects")
            .with_config(&["core.hooksPath=/dev/null", "core.fsmonitor=false"]);
        if let Some(work_tree) = &self.work_tree {
            git.env("GIT_WORK_TREE", work_tree);
        }
        git
    }
}
