//! A checkout of any tree in a folder of ours. It is a repository of its own that borrows the
//! user's objects, so nothing done in it reaches the user's refs, index or hooks.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::repository::{run, stdout};
use super::{ObjectStore, Repository};
use crate::domain::{CommitId, Error, ObjectId, Result};
use crate::process;

pub struct Checkout {
    pub root: PathBuf,
    source: Repository,
}

impl Checkout {
    pub fn create(source: &Repository, objects: &ObjectStore, root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let checkout = Self {
            root: root.into(),
            source: source.clone(),
        };
        let format = if objects.empty_tree().kind() == gix_hash::Kind::Sha1 {
            "sha1"
        } else {
            "sha256"
        };
        let mut init = checkout.git(&["init", "--quiet", "--template=", "--object-format", format]);
        stdout(init.env("GIT_DEFAULT_REF_FORMAT", "files"))?;
        let lenders = [&objects.folder]
            .into_iter()
            .chain(&objects.layers)
            .map(|folder| folder.as_os_str().as_bytes());
        fs::create_dir_all(root.join(".git/objects/info"))?;
        fs::write(
            root.join(".git/objects/info/alternates"),
            lenders.collect::<Vec<_>>().join(&b'\n'),
        )?;
        if let Ok(edges) = fs::read(source.common_dir.join("shallow")) {
            fs::write(root.join(".git/shallow"), edges)?;
        }
        // Builds take their version from `git describe`.
        let tags = stdout(source.git().args([
            "for-each-ref",
            "--format=%(objectname) %(refname)",
            "refs/tags",
        ]))?;
        fs::write(root.join(".git/packed-refs"), tags)?;
        Ok(checkout)
    }

    /// Leaves exactly `tree`, and the untracked files that match `spared`.
    pub fn switch(&self, tree: ObjectId, head: Option<CommitId>, spared: &[&str]) -> Result<()> {
        if let Some(head) = head {
            fs::write(self.root.join(".git/HEAD"), format!("{head}\n"))?;
        }
        stdout(&mut self.git(&["read-tree", "--reset", "-u", &tree.to_string()]))?;
        stdout(
            self.git(&["clean", "-ffdxq"])
                .args(spared.iter().map(|pattern| format!("--exclude={pattern}"))),
        )?;
        if self.root.join(".gitmodules").exists() {
            self.fill_submodules()
        } else {
            Ok(())
        }
    }

    /// From the user's own checkouts of them. One that the user has not initialised stays empty here too.
    fn fill_submodules(&self) -> Result<()> {
        let entries = stdout(&mut self.git(&["ls-files", "--stage", "-z"]))?;
        for entry in entries
            .split('\0')
            .filter_map(|entry| entry.strip_prefix("160000 "))
        {
            let Some((id, path)) = entry.split_once(" 0\t") else {
                continue;
            };
            let theirs = self.source.root().join(path);
            if !theirs.join(".git").exists() {
                continue;
            }
            let (source, commit) = (Repository::discover_nested(&theirs)?, id.parse()?);
            let tree = source.objects.open()?.tree_of(commit).map_err(|_| {
                Error::environment(format!("submodule {path} lacks commit {id}"))
                    .hint(format!("run `git -C {path} fetch`"))
            })?;
            Self::create(&source, &source.objects, &self.root.join(path))?.switch(
                tree,
                Some(commit),
                &[],
            )?;
        }
        Ok(())
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut git = process::command("git");
        git.current_dir(&self.root)
            .env("LC_ALL", "C")
            .env("GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1");
        git.arg("-c").arg(format!(
            "lfs.storage={}",
            self.source.common_dir.join("lfs").display()
        ));
        let settings = [
            "core.hooksPath=/dev/null",
            "core.fsmonitor=false",
            "core.sparseCheckout=false",
            "submodule.recurse=false",
        ];
        git.args(settings.iter().flat_map(|setting| ["-c", setting]))
            .args(arguments);
        git
    }
}

impl Repository {
    /// The ignored files that match these pathspecs.
    pub fn ignored_files(&self, pathspecs: &[String]) -> Result<Vec<String>> {
        let flags = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--",
        ];
        Ok(stdout(self.git().args(flags).args(pathspecs))?
            .split_terminator('\0')
            .map(Into::into)
            .collect())
    }

    pub fn ignores(&self, path: &str) -> Result<bool> {
        Ok(run(self.git().args(["check-ignore", "--quiet", path]))?
            .status
            .success())
    }
}
