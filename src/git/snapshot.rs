//! Uncommitted work as a tree, made with a copy of the index and a temporary object folder.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;

use tempfile::TempDir;

use super::repository::stdout;
use super::{Commit, ObjectStore, Person, Repository};
use crate::domain::{CommitId, Error, ObjectId, Result, time};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uncommitted {
    Staged,
    /// Staged, unstaged and untracked files; ignored ones are left out.
    WorkTree,
}

pub struct Snapshot {
    pub tree: ObjectId,
    /// The repository's objects, and those of the snapshot.
    pub objects: ObjectStore,
    _folder: TempDir,
}

impl Repository {
    pub fn snapshot(&self, what: Uncommitted) -> Result<Snapshot> {
        self.require_work_tree()?;
        let folder = tempfile::Builder::new().prefix("forewarn-snapshot-").tempdir()?;
        let (index, mut objects) = (folder.path().join("index"), self.objects.clone());
        objects.folder = folder.path().join("objects");
        fs::create_dir_all(objects.folder.join("info"))?;
        fs::write(objects.folder.join("info/alternates"), self.objects.folder.as_os_str().as_bytes())?;
        if let Ok(original) = self.index_file.metadata() {
            fs::copy(&self.index_file, &index)?;
            // Git rereads files that are as new as the index; a newer copy would hide their edits.
            File::options().write(true).open(&index)?.set_modified(original.modified()?)?;
        }
        let git = |arguments: &[&str]| {
            let mut git = self.git();
            git.env("GIT_INDEX_FILE", &index).env("GIT_OBJECT_DIRECTORY", &objects.folder);
            git.args(["-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.fsync=none"]);
            stdout(git.args(arguments))
        };
        if what == Uncommitted::WorkTree {
            git(&["add", "--all"])?;
        } else if !git(&["ls-files", "--unmerged"])?.is_empty() {
            return Err(Error::input("the index has unresolved conflicts").hint("resolve them, or use --worktree"));
        }
        let tree = git(&["write-tree"])?.trim().parse::<CommitId>()?.0;
        Ok(Snapshot { tree, objects, _folder: folder })
    }

    /// The commit that `git commit` would make of `tree` now. Its id is all zeros.
    pub fn pending_commit(&self, tree: ObjectId) -> Commit {
        let identity = stdout(self.git().args(["var", "GIT_AUTHOR_IDENT"])).unwrap_or_default();
        let (name, rest) = identity.split_once(" <").unwrap_or_default();
        let email = rest.split('>').next().unwrap_or_default();
        Commit {
            id: CommitId(ObjectId::null(tree.kind())),
            tree,
            parents: self.head.into_iter().collect(),
            at_shallow_edge: false,
            author: Person { name: name.into(), email: email.into() },
            authored_at: time::now(),
            committed_at: time::now(),
            message: String::new(),
        }
    }
}
