//! Finds the commit that wrote or deleted a line.

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{CommitId, Result};

/// These have a meaning of their own in the patterns of `git log -G`.
const SPECIAL_CHARACTERS: &str = r"\.[](){}*+?|^$";

impl Repository {
    /// The newest commit after `base`, up to `tip`, that adds or deletes a line with this text.
    /// Unlike `git blame`, this also finds the commit behind a line that is gone.
    pub fn last_commit_with_line(
        &self,
        base: CommitId,
        tip: CommitId,
        path: &str,
        line: &str,
    ) -> Result<Option<CommitId>> {
        let mut pattern = String::from("-G");
        for character in line.trim().chars() {
            if SPECIAL_CHARACTERS.contains(character) {
                pattern.push('\\');
            }
            pattern.push(character);
        }
        let printed = self
            .git()
            .args([
                "log",
                "-1",
                "--format=%H",
                "--no-patch",
                "--no-show-signature",
            ])
            .args(["--no-textconv", &pattern, &format!("{base}..{tip}"), "--"])
            .arg(format!(":(top,literal){path}"))
            .stdout_text()?;
        Ok(printed.trim().parse().ok())
    }
}
