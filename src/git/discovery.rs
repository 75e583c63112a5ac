//! Finds the repository that a folder belongs to. One call to git answers every question, because
//! the pre-push hook pays for each call.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::command::{GitCommand, INSTALL_GIT_HINT, error_message};
use super::object_store::ObjectStore;
use super::repository::Repository;
use crate::domain::{Context, Error, Result};
use crate::process;

impl Repository {
    /// Opens the repository that holds the folder `start`.
    pub fn discover(start: &Path) -> Result<Self> {
        // Only this call keeps git's environment variables, since `GIT_DIR` is how a hook is told
        // of its worktree.
        discover_with(Command::new("git"), start)
    }

    /// Opens the repository that is checked out at `path` in the working tree, if there is one,
    /// whatever `GIT_DIR` says.
    pub(super) fn submodule(&self, path: &str) -> Result<Option<Self>> {
        let root = self.root().join(path);
        if root.is_symlink() || !root.join(".git").exists() {
            return Ok(None);
        }
        let submodule = discover_with(process::command("git"), &root)?;
        // Git passes over a `.git` that is no repository, and then finds this one again.
        if submodule.git_dir == self.git_dir {
            return Ok(None);
        }
        Ok(Some(submodule))
    }
}

fn discover_with(mut git: Command, start: &Path) -> Result<Repository> {
    let start = start
        .canonicalize()
        .or_input(format_args!("cannot enter {}", start.display()))?;
    // Each question gets one line, in the order that they are asked.
    let output = git
        .env("LC_ALL", "C")
        .arg("-C")
        .arg(&start)
        .arg("rev-parse")
        .args(["--show-object-format", "--is-inside-work-tree"])
        .args(["--path-format=absolute", "--git-dir", "--git-common-dir"])
        .args(["--git-path", "objects"])
        .args(["--git-path", "hooks"])
        .args(["--git-path", "index"])
        .arg("--show-cdup")
        .args(["--quiet", "--verify", "HEAD^{commit}"])
        .run_unchecked()?;
    let Some(answers) = Answers::parse(&output) else {
        return Err(cannot_open_error(&start, &output));
    };
    // Git prints back an option that it does not know.
    if answers.git_dir.starts_with(b"--") {
        return Err(Error::environment("this git is too old").hint(INSTALL_GIT_HINT));
    }

    let work_tree = match answers.path_to_root {
        Some(up) if answers.is_inside_work_tree => Some(start.join(path_of(up)).canonicalize()?),
        _ => None,
    };
    let head = match answers.head {
        Some(id) => Some(String::from_utf8_lossy(id).parse()?),
        None => None,
    };
    let common_dir = path_of(answers.common_dir);
    Ok(Repository {
        work_tree,
        git_dir: path_of(answers.git_dir),
        hooks_dir: path_of(answers.hooks_dir),
        head,
        objects: ObjectStore::new(path_of(answers.objects_dir), &common_dir, answers.hash_kind)?,
        index_file: path_of(answers.index_file),
        common_dir,
    })
}

/// The lines that `git rev-parse` printed.
struct Answers<'a> {
    hash_kind: gix_hash::Kind,
    is_inside_work_tree: bool,
    git_dir: &'a [u8],
    common_dir: &'a [u8],
    objects_dir: &'a [u8],
    hooks_dir: &'a [u8],
    index_file: &'a [u8],
    /// The way up to the root of the working tree. Git prints no line for it if there is none.
    path_to_root: Option<&'a [u8]>,
    head: Option<&'a [u8]>,
}

impl<'a> Answers<'a> {
    /// Returns `None` if git stopped before it had described a repository.
    fn parse(output: &'a Output) -> Option<Self> {
        let mut lines = output.stdout.split(|byte| *byte == b'\n');
        // Nothing follows the last line break.
        lines.next_back();
        // The last question fails before the first commit, when all others have been answered.
        let head = if output.status.success() {
            lines.next_back()
        } else {
            None
        };
        let answers = Self {
            hash_kind: match lines.next()? {
                b"sha256" => gix_hash::Kind::Sha256,
                _ => gix_hash::Kind::Sha1,
            },
            is_inside_work_tree: lines.next()? == b"true",
            git_dir: lines.next()?,
            common_dir: lines.next()?,
            objects_dir: lines.next()?,
            hooks_dir: lines.next()?,
            index_file: lines.next()?,
            path_to_root: lines.next(),
            head,
        };
        if lines.next().is_some() {
            // With lines to spare, as when a path holds a line break, this one cannot be trusted.
            return Some(Self {
                path_to_root: None,
                ..answers
            });
        }
        Some(answers)
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

fn cannot_open_error(start: &Path, output: &Output) -> Error {
    let reason = error_message(output);
    if reason.starts_with("not a git repository") {
        let folder = start.display();
        return Error::input(format!("{folder} is not a git repository, nor inside one"))
            .hint("run forewarn in a clone, or name one with -C DIR");
    }
    Error::input(format!("git cannot open this repository: {reason}"))
}
