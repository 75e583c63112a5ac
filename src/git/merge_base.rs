//! Finds where a branch left another, such as the project's main branch.

use std::ffi::OsStr;

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{CommitId, Result};

const MAIN_BRANCH_NAMES: [&str; 4] = ["main", "master", "develop", "trunk"];

impl Repository {
    /// The nearest merge base of `tip` with a main branch, local or remote. Returns `None` if there
    /// is no such branch.
    pub fn fork_point(&self, tip: CommitId) -> Result<Option<CommitId>> {
        // Each line starts with `*` if its branch is checked out, and with a space if not.
        let mut git = self.git();
        git.args(["for-each-ref", "--format=%(HEAD)%(refname)"]);
        git.arg("refs/remotes/*/HEAD").args(main_branch_patterns());
        let listed = git.stdout_text()?;

        let mut branches: Vec<_> = listed
            .lines()
            .filter_map(|line| line.strip_prefix(' '))
            .collect();
        let checked_out = listed
            .lines()
            .find_map(|line| line.strip_prefix("*refs/heads"));
        // A main branch that is checked out is compared with what was pushed of it.
        if let Some(ending) = checked_out {
            branches.retain(|branch| branch.ends_with(ending));
        }
        self.merge_base(tip, &branches)
    }

    /// Whether any local or remote branch has one of the usual names of a main branch.
    pub fn has_main_branch(&self) -> Result<bool> {
        let mut git = self.git();
        git.arg("for-each-ref").args(main_branch_patterns());
        Ok(!git.stdout_text()?.is_empty())
    }

    /// The nearest commit that `tip` shares with any of `others`. Returns `None` if the histories
    /// are unrelated.
    pub fn merge_base(
        &self,
        tip: CommitId,
        others: &[impl AsRef<OsStr>],
    ) -> Result<Option<CommitId>> {
        if others.is_empty() {
            return Ok(None);
        }
        let output = self
            .git()
            .args(["merge-base", &tip.to_string()])
            .args(others)
            .run_unchecked()?;
        Ok(String::from_utf8_lossy(&output.stdout).trim().parse().ok())
    }
}

fn main_branch_patterns() -> impl Iterator<Item = String> {
    let patterns_of = |name| {
        [
            format!("refs/heads/{name}"),
            format!("refs/remotes/*/{name}"),
        ]
    };
    MAIN_BRANCH_NAMES.into_iter().flat_map(patterns_of)
}
