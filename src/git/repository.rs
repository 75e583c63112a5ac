//! Finding the repository, and running `git` in it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::ObjectStore;
use crate::domain::{CommitId, Context, Error, Result};
use crate::process;

#[derive(Clone)]
pub struct Repository {
    /// `None` in a bare repository.
    pub work_tree: Option<PathBuf>,
    pub git_dir: PathBuf,
    /// Shared by linked worktrees.
    pub common_dir: PathBuf,
    pub hooks_dir: PathBuf,
    /// As it was on opening; `None` before the first commit.
    pub head: Option<CommitId>,
    pub objects: ObjectStore,
    pub(super) index_file: PathBuf,
}

impl Repository {
    /// One call to git answers everything, because the hook pays for each.
    pub fn discover(start: &Path) -> Result<Self> {
        // The environment is kept here alone: GIT_DIR is how a hook is told of its worktree.
        Self::discover_with(Command::new("git"), start)
    }

    pub(super) fn discover_nested(start: &Path) -> Result<Self> {
        Self::discover_with(process::command("git"), start)
    }

    fn discover_with(mut git: Command, start: &Path) -> Result<Self> {
        let start = start
            .canonicalize()
            .or_input(format_args!("cannot enter {}", start.display()))?;
        git.arg("-C")
            .arg(&start)
            .env("LC_ALL", "C")
            .arg("rev-parse");
        git.args([
            "--show-object-format",
            "--is-inside-work-tree",
            "--path-format=absolute",
        ]);
        git.args(["--git-dir", "--git-common-dir", "--git-path", "objects"]);
        git.args(["--git-path", "hooks", "--git-path", "index", "--show-cdup"]);
        let output = run(git.args(["--quiet", "--verify", "HEAD^{commit}"]))?;

        let mut lines: Vec<&[u8]> = output.stdout.split(|&byte| byte == b'\n').collect();
        lines.pop();
        let head = if output.status.success() {
            lines.pop()
        } else {
            None
        };
        let [
            format,
            inside,
            git_dir,
            common_dir,
            objects,
            hooks,
            index,
            up @ ..,
        ] = &lines[..]
        else {
            return Err(not_a_repository(&start, &output));
        };
        if git_dir.starts_with(b"--") {
            return Err(Error::environment("this git is too old").hint("install git 2.31 or later"));
        }
        let path = |bytes: &[u8]| PathBuf::from(OsStr::from_bytes(bytes));
        let work_tree = match up {
            [up] if *inside == b"true" => Some(start.join(path(up)).canonicalize()?),
            _ => None,
        };
        let common_dir = path(common_dir);
        Ok(Self {
            work_tree,
            git_dir: path(git_dir),
            hooks_dir: path(hooks),
            head: head
                .map(|id| String::from_utf8_lossy(id).parse())
                .transpose()?,
            objects: ObjectStore::new(path(objects), &common_dir, *format == b"sha256")?,
            index_file: path(index),
            common_dir,
        })
    }

    /// Says which files nobody wrote by hand. The search for renames never reads their content,
    /// and pairs them only if they are identical.
    pub fn with_ignored_files(mut self, is_ignored: fn(&str) -> bool) -> Self {
        self.objects.is_ignored_file = is_ignored;
        self
    }

    /// Where commands run, and where this repository can be found again.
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
        let missing = || Error::input("this needs a working tree, and a bare repository has none");
        self.work_tree.as_deref().ok_or_else(missing)
    }

    /// A file at the root, from the working tree, or from HEAD where there is none.
    pub fn root_file(&self, name: &str) -> Result<Option<String>> {
        let bytes = match (&self.work_tree, self.head) {
            (Some(work_tree), _) => {
                let path = work_tree.join(name);
                // A cloned symlink could point at any file of the user's, or at a device.
                if !path
                    .symlink_metadata()
                    .is_ok_and(|metadata| metadata.is_file())
                {
                    return Ok(None);
                }
                Some(std::fs::read(&path).or_input(format_args!("cannot read {name}"))?)
            }
            (None, Some(head)) => self.objects.open()?.file_at(head, name)?,
            (None, None) => None,
        };
        Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// Whether the index has this path, or any below it. Links on the way there are followed.
    pub fn tracks(&self, path: &Path) -> bool {
        let Some((folder, name)) = path
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .zip(path.file_name())
        else {
            return false;
        };
        output(
            self.git()
                .args(["--literal-pathspecs", "ls-files", "--"])
                .arg(folder.join(name)),
        )
        .is_ok_and(|listed| !listed.is_empty())
    }

    /// Sets or removes a key in this clone's own git config.
    pub fn set_local_config(&self, key: &str, value: Option<&OsStr>) -> Result<()> {
        let mut git = self.git();
        git.args(["config", "--local"]);
        match value {
            Some(value) => stdout(git.arg(key).arg(value)).map(drop),
            // Git counts an absent key as a failure.
            None => run(git.args(["--unset-all", key])).map(drop),
        }
    }

    /// Git, sealed off from hooks, replacement objects, the network and the user's language.
    pub(super) fn git(&self) -> Command {
        let mut git = process::command("git");
        git.current_dir(self.root()).env("GIT_DIR", &self.git_dir);
        git.envs(
            self.work_tree
                .iter()
                .map(|work_tree| ("GIT_WORK_TREE", work_tree)),
        );
        git.envs([
            ("LC_ALL", "C"),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
        ]);
        git.args([
            "--no-replace-objects",
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.fsmonitor=false",
        ]);
        git
    }
}

fn not_a_repository(start: &Path, output: &Output) -> Error {
    let complaint = complaint(output);
    if complaint.starts_with("not a git repository") {
        return Error::input(format!(
            "{} is not a git repository, nor inside one",
            start.display()
        ))
        .hint("run forewarn in a clone, or name one with -C DIR");
    }
    Error::input(format!("git cannot open this repository: {complaint}"))
}

pub(super) fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr)
        .trim()
        .trim_start_matches("fatal: ")
        .to_owned()
}

pub(super) fn run(git: &mut Command) -> Result<Output> {
    git.output()
        .or_environment("cannot run git")
        .map_err(|error| error.hint("install git 2.31 or later"))
}

pub(super) fn stdout(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(git)?).into_owned())
}

pub(super) fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = run(git)?;
    if !output.status.success() {
        return Err(Error::environment(format!(
            "git failed: {}",
            complaint(&output)
        )));
    }
    Ok(output.stdout)
}
