//! Where the current branch left the main line.

use super::Repository;
use super::repository::{run, stdout};
use crate::domain::{CommitId, Result};

const NAMES: [&str; 4] = ["main", "master", "develop", "trunk"];

impl Repository {
    /// The nearest merge base of `tip` with a main branch, local or remote. `None` if there is no such branch.
    pub fn fork_point(&self, tip: CommitId) -> Result<Option<CommitId>> {
        let mut git = self.git();
        git.args([
            "for-each-ref",
            "--format=%(HEAD)%(refname)",
            "refs/remotes/*/HEAD",
        ]);
        git.args(NAMES.iter().flat_map(|name| {
            [
                format!("refs/heads/{name}"),
                format!("refs/remotes/*/{name}"),
            ]
        }));
        let listed = stdout(&mut git)?;
        // A main branch that is checked out is compared with what was pushed of it.
        let current = listed
            .lines()
            .find_map(|line| line.strip_prefix("*refs/heads"));
        let others = listed.lines().filter_map(|line| line.strip_prefix(' '));
        let lines: Vec<_> = others
            .filter(|name| current.is_none_or(|current| name.ends_with(current)))
            .collect();
        self.merge_base(tip, &lines)
    }

    /// `None` if the histories are unrelated.
    pub fn merge_base(
        &self,
        tip: CommitId,
        others: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<Option<CommitId>> {
        if others.is_empty() {
            return Ok(None);
        }
        let found = run(self
            .git()
            .arg("merge-base")
            .arg(tip.to_string())
            .args(others))?;
        Ok(String::from_utf8_lossy(&found.stdout).trim().parse().ok())
    }
}
