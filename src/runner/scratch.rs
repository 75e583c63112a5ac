//! A scratch checkout that is ready to run: any tree, with files laid over it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::config;
use crate::domain::text::{file_name, folder};
use crate::domain::{CommitId, Context, Error, ObjectId, Result};
use crate::git::{Checkout, ObjectStore, Repository};
use crate::process::WorkFolder;

/// Ignored files that Python projects cannot be imported without.
const USUALLY_CARRIED: [&str; 5] = [
    "*/_version.py",
    "*/version.py",
    "*.so",
    "*.pyd",
    "*.egg-info/*",
];
const NEVER_CARRIED: [&str; 3] = [":!*site-packages/*", ":!*node_modules/*", ":!*target/*"];
/// Gradle tells by content what to rebuild, and stale bytecode is removed below. Maven goes by time, so it starts clean.
const SPARED: [&str; 4] = ["__pycache__", ".gradle", "**/build/classes", "**/build/tmp"];

/// New contents by path; `None` removes the file.
pub type Edits = BTreeMap<String, Option<Vec<u8>>>;

pub struct ScratchCheckout {
    checkout: Checkout,
    source: Repository,
    objects: ObjectStore,
    carried: Vec<String>,
    /// The tree that is checked out, and the paths laid over it.
    current: Option<(ObjectId, Vec<String>)>,
    _folder: WorkFolder,
}

impl ScratchCheckout {
    pub fn new(
        source: &Repository,
        objects: &ObjectStore,
        settings: &config::Test,
    ) -> Result<Self> {
        let folder = WorkFolder::new()?;
        // Gradle names a project after its folder.
        let root = folder
            .path()
            .join("checkout")
            .join(source.root().file_name().unwrap_or("project".as_ref()));
        let mut carried = Vec::new();
        if source.work_tree.is_some() {
            let usual: Vec<_> = USUALLY_CARRIED
                .into_iter()
                .chain(NEVER_CARRIED)
                .map(String::from)
                .collect();
            for pathspecs in [&usual, &settings.carry]
                .into_iter()
                .filter(|pathspecs| !pathspecs.is_empty())
            {
                carried.extend(source.ignored_files(pathspecs)?);
            }
        }
        let checkout = Checkout::create(source, objects, &root)?;
        Ok(Self {
            checkout,
            source: source.clone(),
            objects: objects.clone(),
            carried,
            current: None,
            _folder: folder,
        })
    }

    pub fn root(&self) -> &Path {
        &self.checkout.root
    }

    pub fn switch(&mut self, tree: ObjectId, head: Option<CommitId>, edits: &Edits) -> Result<()> {
        let is_same_tree = self
            .current
            .as_ref()
            .is_some_and(|current| current.0 == tree);
        let only_adds = |path: &String| !self.source_has(tree, path);
        // Added files are newer than any class, so Maven's output can stay.
        let keeps_build = is_same_tree
            && !edits.is_empty()
            && edits
                .keys()
                .chain(self.current.iter().flat_map(|current| &current.1))
                .all(only_adds);
        if let Some((old, edited)) = self
            .current
            .replace((tree, edits.keys().cloned().collect()))
        {
            let changes = self.objects.open()?.changes_without_renames(old, tree)?;
            let paths = changes
                .iter()
                .map(|change| change.path())
                .chain(edited.iter().chain(edits.keys()).map(String::as_str));
            paths.for_each(|path| self.forget_bytecode(path));
        }
        let spared: Vec<_> = SPARED
            .into_iter()
            .chain(keeps_build.then_some("target"))
            .collect();
        self.checkout.switch(tree, head, &spared)?;
        for path in self
            .carried
            .iter()
            .filter(|path| self.root().join(path).symlink_metadata().is_err())
        {
            let (from, to) = (self.source.root().join(path), self.prepared(path)?);
            let copied = match fs::read_link(&from) {
                Ok(target) => std::os::unix::fs::symlink(target, to),
                Err(_) => fs::copy(from, to).map(drop),
            };
            copied.or_environment(format_args!(
                "cannot carry {path} into the scratch checkout"
            ))?;
        }
        for (path, content) in edits {
            let target = self.prepared(path)?;
            let mode = target
                .symlink_metadata()
                .ok()
                .filter(|old| old.is_file())
                .map(|old| old.permissions());
            let _may_be_new = fs::remove_file(&target);
            if let Some(content) = content {
                fs::write(&target, content)?;
                mode.map_or(Ok(()), |mode| fs::set_permissions(&target, mode))?;
            }
        }
        Ok(())
    }

    fn source_has(&self, tree: ObjectId, path: &str) -> bool {
        !self
            .objects
            .open()
            .and_then(|objects| objects.file_in(tree, path))
            .is_ok_and(|file| file.is_none())
    }

    /// Makes the file's folders. A symlink among them could lead a write out of the checkout.
    fn prepared(&self, path: &str) -> Result<std::path::PathBuf> {
        if Path::new(folder(path))
            .ancestors()
            .any(|step| self.root().join(step).is_symlink())
        {
            return Err(Error::environment(format!(
                "cannot write {path} in the scratch checkout: its folder is a link"
            )));
        }
        fs::create_dir_all(self.root().join(folder(path)))?;
        Ok(self.root().join(path))
    }

    /// Python would take an edit of the same size within the same second for no edit.
    fn forget_bytecode(&self, path: &str) {
        let Some(stem) = file_name(path).strip_suffix("py") else {
            return;
        };
        let cached = fs::read_dir(self.root().join(folder(path)).join("__pycache__"))
            .into_iter()
            .flatten()
            .flatten();
        for entry in cached.filter(|entry| entry.file_name().to_string_lossy().starts_with(stem)) {
            let _gone_already = fs::remove_file(entry.path());
        }
    }
}
