//! Turning what users type into commits, and listing commits.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::Repository;
use super::repository::{run, stdout};
use crate::domain::{CommitId, Context, Error, ObjectId, Result};

/// The commits reachable from `tips` and not from `hidden`.
#[derive(Debug, Clone, Default)]
pub struct Revisions {
    pub tips: Vec<CommitId>,
    pub hidden: Vec<CommitId>,
}

/// Enough of a commit for one row of a list.
#[derive(Debug, Clone)]
pub struct LogEntry {
    pub id: CommitId,
    pub is_merge: bool,
    pub authored_at: i64,
    pub author: String,
    pub subject: String,
}

impl Repository {
    /// Reads a revision or a range in any spelling that git takes.
    pub fn revisions(&self, spec: &str) -> Result<Revisions> {
        let unknown = || {
            self.require_head().err().unwrap_or_else(|| {
                Error::input(format!("unknown revision `{spec}`"))
                    .hint("name a commit or a range as in git, such as HEAD~2 or main..HEAD")
            })
        };
        if spec.starts_with('-') {
            return Err(unknown());
        }
        let output = run(self.git().args(["rev-parse", spec, "--"]))?;
        if !output.status.success() {
            return Err(unknown());
        }
        let mut objects = self.objects.open()?;
        let mut revisions = Revisions::default();
        for line in String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter(|line| *line != "--")
        {
            let (list, id) = match line.strip_prefix('^') {
                Some(id) => (&mut revisions.hidden, id),
                None => (&mut revisions.tips, line),
            };
            list.push(
                objects
                    .peel(id.parse::<CommitId>()?.0)?
                    .ok_or_else(unknown)?,
            );
        }
        Ok(revisions)
    }

    pub fn resolve(&self, spec: &str) -> Result<CommitId> {
        let revisions = self.revisions(spec)?;
        match (&revisions.tips[..], &revisions.hidden[..]) {
            ([commit], []) => Ok(*commit),
            _ => Err(Error::input(format!(
                "`{spec}` is a range, and one commit is needed here"
            ))),
        }
    }

    /// Newest first, without merges.
    pub fn list(&self, revisions: &Revisions, limit: Option<usize>) -> Result<Vec<CommitId>> {
        let mut git = self.git();
        git.args(["rev-list", "--no-merges"]);
        git.args(limit.map(|limit| format!("--max-count={}", limit.min(i32::MAX as usize))));
        commit_ids(&mut git, revisions)
    }

    /// The commits, newest first and without merges, that no tracking branch of `remote` (of any remote, if
    /// `None`) has.
    pub fn unpushed(&self, revisions: &Revisions, remote: Option<&str>) -> Result<Vec<CommitId>> {
        let remotes = remote.map_or("--remotes".into(), |remote| format!("--remotes={remote}/*"));
        commit_ids(
            self.git()
                .args(["rev-list", "--no-merges", "--not", &remotes, "--not"]),
            revisions,
        )
    }

    /// The commits after `good` that lead to `tip` along first parents, oldest first.
    pub fn first_parents(&self, good: CommitId, tip: CommitId) -> Result<Vec<CommitId>> {
        commit_ids(
            self.git().args(["rev-list", "--first-parent", "--reverse"]),
            &Revisions {
                tips: vec![tip],
                hidden: vec![good],
            },
        )
    }

    /// Among the last few commits before `tip`.
    pub fn commit_with_tree(&self, tip: CommitId, tree: ObjectId) -> Result<Option<CommitId>> {
        let listed = stdout(self.git().args([
            "rev-list",
            "--max-count=200",
            "--format=%T %H",
            &tip.to_string(),
            "--",
        ]))?;
        let start = format!("{tree} ");
        listed
            .lines()
            .find_map(|line| line.strip_prefix(&start))
            .map(str::parse)
            .transpose()
    }

    pub fn has_remote(&self) -> Result<bool> {
        Ok(!stdout(self.git().arg("remote"))?.is_empty())
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        let output = run(self
            .git()
            .args(["symbolic-ref", "--quiet", "--short", "HEAD"]))?;
        Ok(output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    /// Hands over the history of `tip` as git finds it, newest first.
    pub fn log(&self, tip: CommitId, mut each: impl FnMut(LogEntry) -> Result<()>) -> Result<()> {
        let mut git = self.git();
        git.args([
            "rev-list",
            "--encoding=UTF-8",
            "--format=%H%x00%P%x00%at%x00%aN%x00%s",
        ]);
        git.args([&tip.to_string(), "--"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn().or_environment("cannot run git")?;
        let lines = BufReader::new(child.stdout.take().expect("stdout is piped")).split(b'\n');
        let read = lines.into_iter().try_for_each(|line| {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let [id, parents, time, author, subject] = line.splitn(5, '\0').collect::<Vec<_>>()[..]
            else {
                return Ok(());
            };
            each(LogEntry {
                id: id.parse()?,
                is_merge: parents.contains(' '),
                authored_at: time.parse().unwrap_or(0),
                author: author.to_owned(),
                subject: subject.to_owned(),
            })
        });
        // The pipe is closed by now, which ends git if we stopped early.
        child.wait()?;
        read
    }
}

/// Ids go in through a file, since a push of many tags would overflow a command line.
fn commit_ids(rev_list: &mut Command, revisions: &Revisions) -> Result<Vec<CommitId>> {
    use std::io::{Seek, Write};
    let tips = revisions.tips.iter().map(|id| format!("{id}\n"));
    let wanted: String = tips
        .chain(revisions.hidden.iter().map(|id| format!("^{id}\n")))
        .collect();
    let mut input = tempfile::tempfile()?;
    input.write_all(wanted.as_bytes())?;
    input.rewind()?;
    stdout(rev_list.arg("--stdin").stdin(input))?
        .lines()
        .map(str::parse)
        .collect()
}
