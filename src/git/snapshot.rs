//! Uncommitted work as a tree, made with a copy of the index and an object folder of our own.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use super::repository::{output, stdout};
use super::{Commit, ObjectStore, Person, Repository};
use crate::domain::{CommitId, Error, ObjectId, Result, time};
use crate::process::WorkFolder;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uncommitted {
    Staged,
    /// Staged, unstaged and untracked files. Ignored ones and what builds leave behind are left out.
    WorkTree,
}

pub struct Snapshot {
    pub tree: ObjectId,
    /// The repository's objects, and those of the snapshot.
    pub objects: ObjectStore,
}

impl Repository {
    /// New objects go to `keep_in`, or else last as long as the snapshot.
    /// `is_leftover` says which untracked paths are nobody's work.
    pub fn snapshot(
        &self,
        what: Uncommitted,
        keep_in: Option<&Path>,
        is_leftover: &dyn Fn(&str) -> bool,
    ) -> Result<Snapshot> {
        let touched = if what == Uncommitted::WorkTree {
            self.touched_paths(is_leftover)?
        } else {
            Vec::new()
        };
        if let Some(head) = self
            .head
            .filter(|_| what == Uncommitted::WorkTree && touched.is_empty())
        {
            let tree = self.objects.open()?.tree_of(head)?;
            return Ok(Snapshot {
                tree,
                objects: self.objects.clone(),
            });
        }
        self.require_work_tree()?;
        let folder = WorkFolder::new()?;
        let index = folder.path().join("index");
        let layer = keep_in.map_or_else(|| folder.path().join("objects"), Path::to_owned);
        fs::create_dir_all(&layer)?;
        if let Ok(original) = self.index_file.metadata() {
            fs::copy(&self.index_file, &index)?;
            // Git rereads files that are as new as the index; a newer copy would hide their edits.
            File::options()
                .write(true)
                .open(&index)?
                .set_modified(original.modified()?)?;
        }
        let git = |arguments: &[&str]| {
            let mut git = self.git();
            git.env("GIT_INDEX_FILE", &index)
                .env("GIT_OBJECT_DIRECTORY", &layer);
            git.env(
                "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                quoted(&self.objects.folder),
            );
            git.args([
                "-c",
                "core.splitIndex=false",
                "-c",
                "core.safecrlf=false",
                "-c",
                "core.fsync=none",
            ]);
            git.args(arguments);
            git
        };
        if what == Uncommitted::WorkTree {
            let mut paths = tempfile::tempfile()?;
            paths.write_all(&touched)?;
            paths.rewind()?;
            stdout(
                git(&[
                    "update-index",
                    "--add",
                    "--remove",
                    "--replace",
                    "-z",
                    "--stdin",
                ])
                .stdin(paths),
            )?;
        } else if !stdout(&mut git(&["ls-files", "--unmerged"]))?.is_empty() {
            return Err(Error::input("the index has unresolved conflicts")
                .hint("resolve them, or use --worktree"));
        }
        let tree = stdout(&mut git(&["write-tree"]))?
            .trim()
            .parse::<CommitId>()?
            .0;
        let mut objects = self.objects.with_layer(&layer);
        objects.temporary = Some(folder.into());
        Ok(Snapshot { tree, objects })
    }

    /// The paths that differ from HEAD, each ended by a NUL.
    fn touched_paths(&self, is_leftover: &dyn Fn(&str) -> bool) -> Result<Vec<u8>> {
        self.require_work_tree()?;
        let flags = [
            "--porcelain",
            "-z",
            "--untracked-files=all",
            "--no-renames",
            "--ignore-submodules=dirty",
        ];
        let status = output(self.git().arg("status").args(flags))?;
        let entries = status
            .split_inclusive(|byte| *byte == 0)
            .filter_map(|entry| entry.split_at_checked(3));
        let is_junk = |path: &[u8]| is_leftover(path[..path.len() - 1].to_str_lossy().as_ref());
        Ok(entries
            .filter(|(state, path)| *state != b"?? " || !is_junk(path))
            .flat_map(|(_, path)| path)
            .copied()
            .collect())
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
            author: Person {
                name: name.into(),
                email: email.into(),
            },
            authored_at: time::now(),
            committed_at: time::now(),
            message: String::new(),
        }
    }
}

/// As git reads a path in a list, where a bare colon would split it.
fn quoted(path: &Path) -> String {
    let escaped: String = path
        .as_os_str()
        .as_bytes()
        .iter()
        .map(|byte| format!("\\{byte:03o}"))
        .collect();
    format!("\"{escaped}\"")
}
