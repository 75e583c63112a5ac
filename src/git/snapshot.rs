//! Turns uncommitted work into a tree. This uses a copy of the index and an object folder of our
//! own, so the user's repository is left as it was.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use bstr::ByteSlice;

use super::command::{GitCommand, input_file};
use super::commit::{Commit, Person};
use super::object_store::ObjectStore;
use super::repository::Repository;
use crate::domain::{CommitId, Error, ObjectId, Result, time};
use crate::process::WorkFolder;

/// What `git status --porcelain` prints before the path of an untracked file. Every other status
/// has the same length.
const UNTRACKED_STATUS: &[u8] = b"?? ";

/// Which uncommitted work a snapshot holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uncommitted {
    Staged,
    /// Staged, unstaged and untracked files. Ignored files, and those that builds leave behind,
    /// are left out. A submodule with such work points to a commit of it that we make up.
    WorkTree,
}

/// Uncommitted work as a tree.
pub struct Snapshot {
    pub tree: ObjectId,
    /// The repository's objects, and those of the snapshot.
    pub objects: ObjectStore,
}

impl Repository {
    /// Takes a snapshot. New objects go to the folder `keep_in`, or else last as long as the
    /// snapshot does. `is_leftover` says which untracked paths are nobody's work.
    pub fn snapshot(
        &self,
        work: Uncommitted,
        keep_in: Option<&Path>,
        is_leftover: &dyn Fn(&str) -> bool,
    ) -> Result<Snapshot> {
        self.require_work_tree()?;
        match work {
            Uncommitted::Staged => {
                let index = IndexCopy::new(self, keep_in)?;
                index.require_no_conflicts()?;
                index.into_snapshot()
            }
            Uncommitted::WorkTree => {
                let changed_paths = self.changed_paths(is_leftover)?;
                if changed_paths.is_empty()
                    && let Some(head) = self.head
                {
                    return Ok(Snapshot {
                        tree: self.objects.open()?.tree_of(head)?,
                        objects: self.objects.clone(),
                    });
                }
                let index = IndexCopy::new(self, keep_in)?;
                index.stage(&changed_paths)?;
                for path in changed_paths
                    .split_str("\0")
                    .filter(|path| !path.is_empty())
                {
                    index.stage_work_in_submodule(&path.to_str_lossy(), is_leftover)?;
                }
                index.into_snapshot()
            }
        }
    }

    /// Makes a tree that is the commit's with one file added. New objects go to `keep_in`.
    pub fn tree_with_file(
        &self,
        commit: CommitId,
        path: &str,
        content: &[u8],
        keep_in: &Path,
    ) -> Result<ObjectId> {
        let index = IndexCopy::new(self, Some(keep_in))?;
        index.git().arg("read-tree").arg(commit.to_string()).run()?;
        let blob = index
            .git()
            .args(["hash-object", "-w", "--stdin"])
            .stdin(input_file(content)?)
            .stdout_text()?;
        index
            .git()
            .args(["update-index", "--add", "--cacheinfo"])
            .arg(format!("100644,{},{path}", blob.trim()))
            .run()?;
        Ok(index.into_snapshot()?.tree)
    }

    /// The commit that `git commit` would make of `tree` at this moment. Its id is all zeros.
    pub fn pending_commit(&self, tree: ObjectId) -> Commit {
        let author = self.configured_author();
        let now = time::now();
        Commit {
            id: CommitId(ObjectId::null(tree.kind())),
            tree,
            parents: Vec::from_iter(self.head),
            at_shallow_edge: false,
            author,
            authored_at: now,
            committed_at: now,
            message: String::new(),
        }
    }

    /// The name and the address are empty if git cannot tell who the user is.
    fn configured_author(&self) -> Person {
        // This prints `Name <address> time zone`.
        let identity = self.git().args(["var", "GIT_AUTHOR_IDENT"]).stdout_text();
        let identity = identity.unwrap_or_default();
        let (name, rest) = identity.split_once(" <").unwrap_or_default();
        Person {
            name: name.into(),
            email: rest.split('>').next().unwrap_or_default().into(),
        }
    }

    /// The paths that differ from HEAD, each ended by a NUL.
    fn changed_paths(&self, is_leftover: &dyn Fn(&str) -> bool) -> Result<Vec<u8>> {
        let listed = self
            .git()
            .args(["status", "--porcelain", "-z", "--untracked-files=all"])
            .args(["--no-renames", "--ignore-submodules=none"])
            .stdout_bytes()?;
        let mut paths = Vec::new();
        for entry in listed.split(|byte| *byte == b'\0') {
            let Some((status, path)) = entry.split_at_checked(UNTRACKED_STATUS.len()) else {
                continue;
            };
            if status == UNTRACKED_STATUS && is_leftover(&path.to_str_lossy()) {
                continue;
            }
            paths.extend_from_slice(path);
            paths.push(b'\0');
        }
        Ok(paths)
    }
}

/// A copy of the user's index, and the folder where the objects that are staged in it go.
struct IndexCopy<'a> {
    repository: &'a Repository,
    temporary_folder: WorkFolder,
    index_file: PathBuf,
    object_folder: PathBuf,
}

impl<'a> IndexCopy<'a> {
    fn new(repository: &'a Repository, keep_objects_in: Option<&Path>) -> Result<Self> {
        let temporary_folder = WorkFolder::new()?;
        let object_folder = match keep_objects_in {
            Some(folder) => folder.to_owned(),
            None => temporary_folder.path().join("objects"),
        };
        fs::create_dir_all(&object_folder)?;

        let index_file = temporary_folder.path().join("index");
        if let Ok(original) = repository.index_file.metadata() {
            fs::copy(&repository.index_file, &index_file)?;
            // Git rereads files that are as new as the index. A newer copy would hide their edits.
            let copy = File::options().write(true).open(&index_file)?;
            copy.set_modified(original.modified()?)?;
        }
        Ok(Self {
            repository,
            temporary_folder,
            index_file,
            object_folder,
        })
    }

    /// Stages the paths, each ended by a NUL, as they are in the working tree.
    fn stage(&self, paths: &[u8]) -> Result<()> {
        self.git()
            .args(["update-index", "--add", "--remove", "--replace"])
            .args(["-z", "--stdin"])
            .stdin(input_file(paths)?)
            .run()
    }

    /// Does nothing unless the path is a submodule with uncommitted work.
    fn stage_work_in_submodule(
        &self,
        path: &str,
        is_leftover: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        let Some(submodule) = self.repository.submodule(path)? else {
            return Ok(());
        };
        let Some(head) = submodule.head else {
            return Ok(());
        };
        let object_folder = Some(self.object_folder.as_path());
        let is_leftover_there = |inner: &str| is_leftover(&format!("{path}/{inner}"));
        let work = submodule.snapshot(Uncommitted::WorkTree, object_folder, &is_leftover_there)?;
        if work.tree == submodule.objects.open()?.tree_of(head)? {
            return Ok(());
        }
        let commit = IndexCopy::new(&submodule, object_folder)?.write_commit(work.tree, head)?;
        self.git()
            .args(["update-index", "--add", "--cacheinfo"])
            .arg(format!("160000,{commit},{path}"))
            .run()
    }

    /// The author and the time are fixed, so that the same work always gets the same id.
    fn write_commit(&self, tree: ObjectId, parent: CommitId) -> Result<CommitId> {
        let person = "forewarn <> 0 +0000";
        let commit = format!(
            "tree {tree}\nparent {parent}\nauthor {person}\ncommitter {person}\n\nUncommitted work\n"
        );
        let printed = self
            .git()
            .args(["hash-object", "-t", "commit", "-w", "--stdin"])
            .stdin(input_file(commit.as_bytes())?)
            .stdout_text()?;
        printed.trim().parse()
    }

    fn require_no_conflicts(&self) -> Result<()> {
        let unmerged = self.git().args(["ls-files", "--unmerged"]).stdout_bytes()?;
        if unmerged.is_empty() {
            return Ok(());
        }
        Err(Error::input("the index has unresolved conflicts")
            .hint("resolve them, or use --worktree"))
    }

    fn into_snapshot(self) -> Result<Snapshot> {
        let printed = self.git().arg("write-tree").stdout_text()?;
        let CommitId(tree) = printed.trim().parse()?;
        let mut objects = self.repository.objects.with_layer(&self.object_folder);
        objects.temporary_folder = Some(self.temporary_folder.into());
        Ok(Snapshot { tree, objects })
    }

    fn git(&self) -> Command {
        let users_objects = self.repository.objects.folders_for_git();
        let mut git = self.repository.git();
        git.env("GIT_INDEX_FILE", &self.index_file)
            .env("GIT_OBJECT_DIRECTORY", &self.object_folder)
            .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", users_objects)
            .with_config(&["core.splitIndex=false", "core.safecrlf=false"])
            .with_config(&["core.fsync=none"]);
        git
    }
}
