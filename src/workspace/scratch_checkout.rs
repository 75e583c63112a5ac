//! A temporary checkout that is ready to run tests: any tree, with files laid over it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::config;
use crate::domain::text::{file_name, folder};
use crate::domain::{CommitId, Context, Error, ObjectId, Result};
use crate::git::{Checkout, ObjectStore, Repository};
use crate::languages;
use crate::process::WorkFolder;

/// Nothing is carried from here, whatever the language.
const NEVER_CARRIED: &str = "*node_modules/*";

/// New contents by path. `None` removes the file.
pub type Edits = BTreeMap<String, Option<Vec<u8>>>;

/// A checkout outside the user's own, which is removed when it is dropped.
pub struct ScratchCheckout {
    checkout: Checkout,
    user_repository: Repository,
    objects: ObjectStore,
    /// The ignored files of the user's checkout that are copied into this one.
    carried_paths: Vec<String>,
    current: Option<CheckedOut>,
    /// The warnings that have been given, since many switches would repeat them.
    warnings: Vec<String>,
    _folder: WorkFolder,
}

/// What a scratch checkout holds.
struct CheckedOut {
    tree: ObjectId,
    edited_paths: Vec<String>,
}

impl ScratchCheckout {
    /// The checkout is empty until [`ScratchCheckout::switch`] is called.
    pub fn new(
        user_repository: &Repository,
        objects: &ObjectStore,
        settings: &config::Test,
    ) -> Result<Self> {
        let folder = WorkFolder::new()?;
        // Some build tools name a project after its folder, so the folder keeps its name.
        let name = user_repository
            .root()
            .file_name()
            .unwrap_or("project".as_ref());
        let root = folder.path().join("checkout").join(name);
        Ok(Self {
            carried_paths: paths_to_carry(user_repository, settings)?,
            checkout: Checkout::create(user_repository, objects, &root)?,
            user_repository: user_repository.clone(),
            objects: objects.clone(),
            current: None,
            warnings: Vec::new(),
            _folder: folder,
        })
    }

    pub fn root(&self) -> &Path {
        &self.checkout.root
    }

    /// Makes the checkout hold `tree` with the edits laid over it, and keeps the build output that
    /// is still good. `head` is the commit that git reports there. Returns the new warnings of
    /// what the checkout lacks.
    pub fn switch(
        &mut self,
        tree: ObjectId,
        head: Option<CommitId>,
        edits: &Edits,
    ) -> Result<Vec<String>> {
        let only_adds_files = self.only_adds_files(tree, edits);
        let next = CheckedOut {
            tree,
            edited_paths: edits.keys().cloned().collect(),
        };
        if let Some(previous) = self.current.replace(next) {
            self.forget_outdated_files(&previous, tree, edits)?;
        }
        if !only_adds_files {
            for language in languages::ALL {
                language.files().set_output_aside(self.root());
            }
        }
        let mut warnings = self
            .checkout
            .switch(tree, head, &spared_output(only_adds_files))?;
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend_from_slice(&warnings);
        self.copy_carried_files()?;
        for (path, content) in edits {
            self.apply_edit(path, content.as_deref())?;
        }
        Ok(warnings)
    }

    /// Whether the tree stays the same, and both the old edits and the new only add files to it.
    fn only_adds_files(&self, tree: ObjectId, edits: &Edits) -> bool {
        let Some(current) = &self.current else {
            return false;
        };
        current.tree == tree
            && !edits.is_empty()
            && edits
                .keys()
                .chain(&current.edited_paths)
                .all(|path| self.surely_lacks(tree, path))
    }

    fn surely_lacks(&self, tree: ObjectId, path: &str) -> bool {
        let file = self
            .objects
            .open()
            .and_then(|objects| objects.file_in(tree, path));
        matches!(file, Ok(None))
    }

    fn forget_outdated_files(
        &self,
        previous: &CheckedOut,
        tree: ObjectId,
        edits: &Edits,
    ) -> Result<()> {
        let changes = self
            .objects
            .open()?
            .changes_without_renames(previous.tree, tree)?;
        let changed_paths = changes.iter().map(|change| change.path());
        let is_attributes_file = |path| file_name(path) == ".gitattributes";
        if changed_paths.clone().any(is_attributes_file) {
            self.checkout.forget_files()?;
        }
        let edited_paths = previous
            .edited_paths
            .iter()
            .chain(edits.keys())
            .map(String::as_str);
        for path in changed_paths.chain(edited_paths) {
            for language in languages::ALL {
                language.files().forget_compiled(self.root(), path);
            }
        }
        Ok(())
    }

    fn copy_carried_files(&self) -> Result<()> {
        for path in &self.carried_paths {
            if self.root().join(path).symlink_metadata().is_ok() {
                continue;
            }
            let original = self.user_repository.root().join(path);
            copy_file_or_link(&original, &self.make_folders_for(path)?).or_environment(
                format_args!("cannot carry {path} into the scratch checkout"),
            )?;
        }
        Ok(())
    }

    /// The old file is removed first, so that a write never follows a link.
    fn apply_edit(&self, path: &str, content: Option<&[u8]>) -> Result<()> {
        let target = self.make_folders_for(path)?;
        let old_file = target.symlink_metadata().ok().filter(fs::Metadata::is_file);
        // There may be nothing to remove.
        let _ = fs::remove_file(&target);
        let Some(content) = content else {
            return Ok(());
        };
        fs::write(&target, content)?;
        if let Some(old_file) = old_file {
            fs::set_permissions(&target, old_file.permissions())?;
        }
        Ok(())
    }

    /// Gives the file's absolute path. A link among its folders is refused, since it could lead a
    /// write out of the checkout.
    fn make_folders_for(&self, path: &str) -> Result<PathBuf> {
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
}

/// The ignored files that the languages usually need, and those that `test.carry` names.
fn paths_to_carry(repository: &Repository, settings: &config::Test) -> Result<Vec<String>> {
    if repository.work_tree.is_none() {
        return Ok(Vec::new());
    }
    let mut pathspecs = vec![format!(":!{NEVER_CARRIED}")];
    for language in languages::ALL {
        let rules = language.files().scratch_rules();
        pathspecs.extend(rules.carried.iter().map(|pathspec| pathspec.to_string()));
        pathspecs.extend(
            rules
                .never_carried
                .iter()
                .map(|pathspec| format!(":!{pathspec}")),
        );
    }
    let mut paths = repository.ignored_files(&pathspecs)?;
    if !settings.carry.is_empty() {
        paths.extend(repository.ignored_files(&settings.carry)?);
    }
    Ok(paths)
}

/// The patterns of the build output that survives a switch.
fn spared_output(only_adds_files: bool) -> Vec<&'static str> {
    let mut spared = Vec::new();
    for language in languages::ALL {
        let rules = language.files().scratch_rules();
        spared.extend(rules.spared);
        if only_adds_files {
            spared.extend(rules.spared_while_only_adding);
        }
    }
    spared
}

fn copy_file_or_link(from: &Path, to: &Path) -> std::io::Result<()> {
    if let Ok(target) = fs::read_link(from) {
        return std::os::unix::fs::symlink(target, to);
    }
    fs::copy(from, to)?;
    Ok(())
}
