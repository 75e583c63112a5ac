//! Turns the revisions and ranges that users type into commits.

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{CommitId, Error, Result};

/// The commits that are reachable from `tips` and not from `hidden`.
#[derive(Debug, Clone, Default)]
pub struct Revisions {
    pub tips: Vec<CommitId>,
    pub hidden: Vec<CommitId>,
}

impl Repository {
    /// Reads a revision or a range, in any spelling that git takes.
    pub fn revisions(&self, spec: &str) -> Result<Revisions> {
        // Git would take this for an option.
        if spec.starts_with('-') {
            return Err(self.unknown_revision_error(spec));
        }
        let output = self.git().args(["rev-parse", spec, "--"]).run_unchecked()?;
        if !output.status.success() {
            return Err(self.unknown_revision_error(spec));
        }

        let mut objects = self.objects.open()?;
        let mut revisions = Revisions::default();
        let listed = String::from_utf8_lossy(&output.stdout);
        for line in listed.lines().filter(|line| *line != "--") {
            let CommitId(object) = line.strip_prefix('^').unwrap_or(line).parse()?;
            let Some(commit) = objects.peel_to_commit(object)? else {
                return Err(self.unknown_revision_error(spec));
            };
            if line.starts_with('^') {
                revisions.hidden.push(commit);
            } else {
                revisions.tips.push(commit);
            }
        }
        Ok(revisions)
    }

    /// Reads a revision that must name one commit.
    pub fn resolve(&self, spec: &str) -> Result<CommitId> {
        let revisions = self.revisions(spec)?;
        match revisions.tips[..] {
            [commit] if revisions.hidden.is_empty() => Ok(commit),
            _ => Err(Error::input(format!(
                "`{spec}` is a range, and one commit is needed here"
            ))),
        }
    }

    fn unknown_revision_error(&self, spec: &str) -> Error {
        // Before the first commit, that is the likelier cause.
        if let Err(no_commits) = self.require_head() {
            return no_commits;
        }
        Error::input(format!("unknown revision `{spec}`"))
            .hint("name a commit or a range as in git, such as HEAD~2 or main..HEAD")
    }
}
