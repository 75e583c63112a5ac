//! Works out from the hook's input what a push is about to send.

use crate::domain::{CommitId, Result};
use crate::git::{Objects, Repository, Revisions};
use crate::workspace::{ChangeRange, Workspace};

/// One line of the hook's input: `LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID`.
struct RefUpdate<'a> {
    local_ref: &'a str,
    local_id: &'a str,
    remote_ref: &'a str,
    remote_id: &'a str,
}

impl<'a> RefUpdate<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        // The local ref is as the user typed it and may hold spaces, so we split from the right.
        let mut fields = line.trim_end().rsplitn(4, ' ');
        Some(Self {
            remote_id: fields.next()?,
            remote_ref: fields.next()?,
            local_id: fields.next()?,
            local_ref: fields.next()?,
        })
    }
}

/// What the remote does not have yet.
pub struct PushedCommits {
    /// The pushed tips, and the remote's commits that bound their history.
    pub revisions: Revisions,
    /// The new commits apart from merges, newest first. This is never empty.
    pub commits: Vec<CommitId>,
    /// The first branch that gets commits, by its name on the remote.
    pub branch: Option<String>,
}

impl PushedCommits {
    /// `input` is what git writes to the hook. This gives `None` if the push brings no commit.
    pub fn find(
        repository: &Repository,
        remote: Option<&str>,
        input: &str,
    ) -> Result<Option<Self>> {
        let updates: Vec<_> = input.lines().filter_map(RefUpdate::parse).collect();
        let mut objects = repository.objects.open()?;
        let mut revisions = Revisions::default();
        for update in &updates {
            revisions
                .tips
                .extend(commit_named(&mut objects, update.local_id)?);
            revisions
                .hidden
                .extend(commit_named(&mut objects, update.remote_id)?);
        }
        if revisions.tips.is_empty() {
            return Ok(None);
        }
        let mut commits = repository.unpushed(&revisions, remote)?;
        let Some(&oldest) = commits.last() else {
            return Ok(None);
        };
        // A new fork or mirror gets all of history, and then only what no remote has is news.
        if remote.is_some() && objects.parents(oldest)?.is_empty() {
            let unpublished = repository.unpushed(&revisions, None)?;
            if !unpublished.is_empty() {
                commits = unpublished;
            }
        }
        let branch = updates
            .iter()
            .filter(|update| update.local_ref != "(delete)")
            .find_map(|update| update.remote_ref.strip_prefix("refs/heads/"));
        Ok(Some(Self {
            revisions,
            commits,
            branch: branch.map(str::to_owned),
        }))
    }

    /// The commit that the first pushed ref points to.
    pub fn tip(&self) -> CommitId {
        self.revisions.tips[0]
    }

    /// The change that the push makes to its first ref.
    pub fn range(&self, workspace: &Workspace) -> Result<ChangeRange> {
        let objects = workspace.repository.objects.open()?;
        let mut base = Some(self.tip());
        for &commit in &self.commits {
            if base != Some(commit) {
                // Past a merge lie lines that are not this push's own, so the whole branch is
                // judged instead.
                base = Some(ChangeRange::branch_base(workspace, self.tip())?);
                break;
            }
            base = objects.parents(commit)?.first().copied();
        }
        ChangeRange::between(workspace, base, Some(self.tip()))
    }
}

/// The change from what the remote has of the first ref to what it is about to have. A push of
/// merges alone brings no commit to score, and can still join two sides that break each other.
pub fn first_ref_update(workspace: &Workspace, input: &str) -> Result<Option<ChangeRange>> {
    let mut objects = workspace.repository.objects.open()?;
    for update in input.lines().filter_map(RefUpdate::parse) {
        if let Some(tip) = commit_named(&mut objects, update.local_id)?
            && let Some(base) = commit_named(&mut objects, update.remote_id)?
        {
            return ChangeRange::between(workspace, Some(base), Some(tip)).map(Some);
        }
    }
    Ok(None)
}

/// An id of zeros, a tag of a blob, and a commit that only the remote has all give `None`.
fn commit_named(objects: &mut Objects, id: &str) -> Result<Option<CommitId>> {
    match id.parse::<CommitId>() {
        Ok(id) => objects.peel_to_commit(id.0),
        Err(_) => Ok(None),
    }
}
