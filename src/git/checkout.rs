//! Checks out any tree in a folder of ours. The checkout is a repository of its own that borrows
//! the user's objects, so nothing done in it reaches the user's refs, index or hooks.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::command::{GitCommand, error_message};
use super::filters::{ConversionSettings, ENTER_USERS_CLONE};
use super::object_store::ObjectStore;
use super::repository::Repository;
use crate::domain::{CommitId, Error, ObjectId, Result};
use crate::process;

/// The mode that starts a submodule's entry in `git ls-files --stage`.
const SUBMODULE_MODE: &str = "160000 ";

/// A scratch repository. Whoever owns its folder removes it.
pub struct Checkout {
    pub root: PathBuf,
    /// The user's repository.
    source: Repository,
    objects: ObjectStore,
    conversion: ConversionSettings,
}

impl Checkout {
    /// Makes an empty checkout at `root` that can read all of `objects`.
    pub fn create(source: &Repository, objects: &ObjectStore, root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let checkout = Self {
            root: root.into(),
            source: source.clone(),
            objects: objects.clone(),
            conversion: ConversionSettings::of(source)?,
        };
        checkout.initialize(objects)?;
        checkout.borrow_objects(objects)?;
        checkout.copy_tags()?;
        checkout.copy_local_attributes()?;
        Ok(checkout)
    }

    /// Leaves exactly the files of `tree`, and the untracked ones that match a pattern in `spared`.
    /// If `head` is given, it becomes the checkout's HEAD. Returns a warning for each way in which
    /// the files fall short of the tree.
    pub fn switch(
        &self,
        tree: ObjectId,
        head: Option<CommitId>,
        spared: &[&str],
    ) -> Result<Vec<String>> {
        if let Some(head) = head {
            fs::write(self.root.join(".git/HEAD"), format!("{head}\n"))?;
        }
        let mut warnings = Vec::from_iter(self.write_files(tree)?);
        self.git()
            .args(["clean", "-ffdxq"])
            .args(spared.iter().map(|pattern| format!("--exclude={pattern}")))
            .run()?;
        if self.root.join(".gitmodules").exists() {
            warnings.extend(self.fill_submodules()?);
        }
        Ok(warnings)
    }

    /// Makes the next switch write every file again. Git by itself writes only those whose blobs
    /// differ, although new attributes may convert the others differently too.
    pub fn forget_files(&self) -> Result<()> {
        Ok(fs::remove_file(self.root.join(".git/index"))?)
    }

    /// Git goes on when a filter fails that is not required, and that gives a warning.
    fn write_files(&self, tree: ObjectId) -> Result<Option<String>> {
        let arguments = ["read-tree", "--reset", "-u", &tree.to_string()];
        let output = self.git().args(arguments).run_unchecked()?;
        // Git quotes a filter's command, and our part of it would only confuse.
        let printed = error_message(&output).replace(ENTER_USERS_CLONE, "");
        if !output.status.success() {
            return Err(Error::environment(format!("git failed: {printed}")));
        }
        let error = printed
            .lines()
            .find(|line| line.to_lowercase().contains("error"));
        Ok(error.map(|error| {
            format!("a filter was not applied to some files of the scratch checkout: {error}")
        }))
    }

    fn copy_local_attributes(&self) -> Result<()> {
        if let Ok(attributes) = fs::read(self.source.common_dir.join("info/attributes")) {
            fs::create_dir_all(self.root.join(".git/info"))?;
            fs::write(self.root.join(".git/info/attributes"), attributes)?;
        }
        Ok(())
    }

    fn initialize(&self, objects: &ObjectStore) -> Result<()> {
        let object_format = match objects.hash_kind {
            gix_hash::Kind::Sha1 => "sha1",
            _ => "sha256",
        };
        // HEAD and the tags are written as plain files, which other formats of refs would ignore.
        self.git()
            .env("GIT_DEFAULT_REF_FORMAT", "files")
            .args(["init", "--quiet", "--template="])
            .args(["--object-format", object_format])
            .run()
    }

    fn borrow_objects(&self, objects: &ObjectStore) -> Result<()> {
        let mut alternates = objects.folder.as_os_str().as_bytes().to_vec();
        for layer in &objects.layers {
            alternates.push(b'\n');
            alternates.extend_from_slice(layer.as_os_str().as_bytes());
        }
        let info_folder = self.root.join(".git/objects/info");
        fs::create_dir_all(&info_folder)?;
        fs::write(info_folder.join("alternates"), alternates)?;
        if let Ok(shallow_edges) = fs::read(self.source.common_dir.join("shallow")) {
            fs::write(self.root.join(".git/shallow"), shallow_edges)?;
        }
        Ok(())
    }

    /// Builds take their version from `git describe`, which needs the tags.
    fn copy_tags(&self) -> Result<()> {
        let format = "--format=%(objectname) %(refname)";
        let arguments = ["for-each-ref", format, "refs/tags"];
        let tags = self.source.git().args(arguments).stdout_text()?;
        Ok(fs::write(self.root.join(".git/packed-refs"), tags)?)
    }

    fn fill_submodules(&self) -> Result<Vec<String>> {
        let arguments = ["ls-files", "--stage", "-z"];
        let listed = self.git().args(arguments).stdout_text()?;
        let mut warnings = Vec::new();
        // An entry is `<mode> <id> <stage>\t<path>`, and the stage is 0 outside a conflict.
        for entry in listed.split('\0') {
            if let Some(submodule) = entry.strip_prefix(SUBMODULE_MODE)
                && let Some((commit, path)) = submodule.split_once(" 0\t")
            {
                warnings.extend(self.fill_submodule(path, commit.parse()?)?);
            }
        }
        Ok(warnings)
    }

    /// Fills a submodule from the user's own checkout of it. One that the user has not initialised
    /// stays empty here too.
    fn fill_submodule(&self, path: &str, commit: CommitId) -> Result<Vec<String>> {
        let Some(source) = self.source.submodule(path)? else {
            return Ok(vec![format!(
                "submodule {path} is empty in the scratch checkout, since yours does not have it"
            )]);
        };
        // The commit may be one that a snapshot made of uncommitted work.
        let mut objects = source.objects.clone();
        objects.layers.clone_from(&self.objects.layers);
        let Ok(tree) = objects.open()?.tree_of(commit) else {
            let message = format!("submodule {path} lacks commit {commit}");
            return Err(Error::environment(message).hint(format!("run `git -C {path} fetch`")));
        };
        let checkout = Self::create(&source, &objects, &self.root.join(path))?;
        checkout.switch(tree, Some(commit), &[])
    }

    /// A command that starts git in the checkout. A large file that cannot be had does not fail it.
    fn git(&self) -> Command {
        let mut git = process::command("git");
        self.conversion.apply_to(&mut git, &self.source);
        git.current_dir(&self.root)
            .env("LC_ALL", "C")
            .env("GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1")
            .with_config(&[
                "core.hooksPath=/dev/null",
                "core.fsmonitor=false",
                "core.sparseCheckout=false",
                "submodule.recurse=false",
            ]);
        git
    }
}
