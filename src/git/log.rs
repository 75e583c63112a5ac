//! Lists commits with `git rev-list`.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use super::command::{GitCommand, input_file};
use super::repository::Repository;
use super::revisions::Revisions;
use crate::domain::{CommitId, Context, ObjectId, Result};

/// [`Repository::commit_with_tree`] looks at this many commits.
const RECENT_COMMITS: usize = 200;
/// Git reads `--max-count` into an `int`.
const MAX_COUNT: usize = i32::MAX as usize;
/// The id, the parents, the author's time and name, and the subject, with a NUL between each two.
const LOG_FORMAT: &str = "--format=%H%x00%P%x00%at%x00%aN%x00%s";
const LOG_FIELDS: usize = 5;

/// Enough of a commit for one row of a list.
#[derive(Debug, Clone)]
pub struct LogEntry {
    pub id: CommitId,
    pub is_merge: bool,
    pub authored_at: i64,
    /// The author's name, after the mailmap.
    pub author: String,
    pub subject: String,
}

impl Repository {
    /// The commits of a range, newest first and without merges.
    pub fn list_commits(
        &self,
        revisions: &Revisions,
        limit: Option<usize>,
    ) -> Result<Vec<CommitId>> {
        let Some(limit) = limit else {
            return self.rev_list(&["--no-merges"], revisions);
        };
        let max_count = format!("--max-count={}", limit.min(MAX_COUNT));
        self.rev_list(&["--no-merges", &max_count], revisions)
    }

    /// The commits of a range that no tracking branch of `remote` has, newest first and without
    /// merges. If no remote is named, the tracking branches of all count.
    pub fn unpushed(&self, revisions: &Revisions, remote: Option<&str>) -> Result<Vec<CommitId>> {
        let pushed = match remote {
            Some(remote) => format!("--remotes={remote}/*"),
            None => "--remotes".to_owned(),
        };
        self.rev_list(&["--no-merges", "--not", &pushed, "--not"], revisions)
    }

    /// The commits after `ancestor` that lead to `tip` along first parents, oldest first.
    pub fn first_parents(&self, ancestor: CommitId, tip: CommitId) -> Result<Vec<CommitId>> {
        let revisions = Revisions {
            tips: vec![tip],
            hidden: vec![ancestor],
        };
        self.rev_list(&["--first-parent", "--reverse"], &revisions)
    }

    /// The newest commit that has `tree`, among the most recent ones up to `tip`.
    pub fn commit_with_tree(&self, tip: CommitId, tree: ObjectId) -> Result<Option<CommitId>> {
        let listed = self
            .git()
            .arg("rev-list")
            .arg(format!("--max-count={RECENT_COMMITS}"))
            .args(["--format=%T %H", &tip.to_string(), "--"])
            .stdout_text()?;
        let prefix = format!("{tree} ");
        let commit = listed.lines().find_map(|line| line.strip_prefix(&prefix));
        commit.map(str::parse).transpose()
    }

    /// Hands each commit up to `tip` to `visit` as soon as git finds it, newest first. An error
    /// from `visit` ends the listing.
    pub fn log(&self, tip: CommitId, visit: impl FnMut(LogEntry) -> Result<()>) -> Result<()> {
        let mut child = self
            .git()
            .args(["rev-list", "--encoding=UTF-8", LOG_FORMAT])
            .args([&tip.to_string(), "--"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .or_environment("cannot run git")?;
        let result = read_log(child.stdout.take().expect("stdout is piped"), visit);
        // The pipe is closed at this point, which ends git if the reading stopped early.
        child.wait()?;
        result
    }

    /// The ids go in through a file, since a push of many tags would overflow a command line.
    fn rev_list(&self, options: &[&str], revisions: &Revisions) -> Result<Vec<CommitId>> {
        let tips = revisions.tips.iter().map(|id| format!("{id}\n"));
        let hidden = revisions.hidden.iter().map(|id| format!("^{id}\n"));
        let input: String = tips.chain(hidden).collect();
        let listed = self
            .git()
            .arg("rev-list")
            .args(options)
            .arg("--stdin")
            .stdin(input_file(input.as_bytes())?)
            .stdout_text()?;
        listed.lines().map(str::parse).collect()
    }
}

fn read_log(log: impl Read, mut visit: impl FnMut(LogEntry) -> Result<()>) -> Result<()> {
    for bytes in BufReader::new(log).split(b'\n') {
        let bytes = bytes?;
        let line = String::from_utf8_lossy(&bytes);
        let fields: Vec<_> = line.splitn(LOG_FIELDS, '\0').collect();
        // Git puts a `commit <id>` line of its own before each of ours.
        let [id, parents, authored_at, author, subject] = fields[..] else {
            continue;
        };
        visit(LogEntry {
            id: id.parse()?,
            is_merge: parents.contains(' '),
            authored_at: authored_at.parse().unwrap_or(0),
            author: author.to_owned(),
            subject: subject.to_owned(),
        })?;
    }
    Ok(())
}
