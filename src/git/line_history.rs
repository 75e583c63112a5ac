//! Finds the commit that wrote or deleted a line.

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{CommitId, Result};

/// These have a meaning of their own in the patterns of `git log -G`.
const SPECIAL_CHARACTERS: &str = r"\.[](){}*+?|^$";
/// A line of data may be longer than a command can be.
const MAX_CHARACTERS_COMPARED: usize = 500;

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
        let pattern = format!("-G{}", pattern_for(line.trim()));
        // A merge is asked last, since it repeats every line of its branch.
        for merges in ["--diff-merges=off", "--diff-merges=first-parent"] {
            let printed = self
                .git()
                .args(["log", "-1", "--format=%H", "--no-show-signature", merges])
                .args(["--no-patch", "--no-textconv", &pattern])
                .args([&format!("{base}..{tip}"), "--"])
                .arg(format!(":(top,literal){path}"))
                .stdout_text()?;
            if let Ok(commit) = printed.trim().parse() {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }
}

/// Matches a whole line with this text, however it is indented.
fn pattern_for(text: &str) -> String {
    let mut pattern = String::from("^[[:space:]]*");
    for character in text.chars().take(MAX_CHARACTERS_COMPARED) {
        if SPECIAL_CHARACTERS.contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    if text.chars().count() <= MAX_CHARACTERS_COMPARED {
        pattern += "[[:space:]]*$";
    }
    pattern
}
