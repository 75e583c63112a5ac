//! Questions about the files in the user's working tree.

use std::fs;
use std::path::Path;

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{Context, Result};

/// A file in the working tree that git does not ignore.
pub struct WorkTreeFile {
    pub path: String,
    pub is_tracked: bool,
}

impl Repository {
    /// The tracked and untracked files, with those of the submodules that are checked out.
    pub fn work_tree_files(&self) -> Result<Vec<WorkTreeFile>> {
        let listed = self
            .git()
            .args(["ls-files", "-z", "-t", "--stage", "--others"])
            .arg("--exclude-standard")
            .stdout_text()?;
        let mut files = Vec::new();
        // An entry is `? <path>` for an untracked file, or else `<tag> <mode> <id> <stage>\t<path>`.
        for entry in listed.split_terminator('\0') {
            if let Some(path) = entry.strip_prefix("? ") {
                files.push(WorkTreeFile {
                    path: path.into(),
                    is_tracked: false,
                });
            } else if let Some((details, path)) = entry.split_once('\t') {
                if details.contains(" 160000 ") {
                    files.extend(self.files_of_submodule(path)?);
                } else {
                    files.push(WorkTreeFile {
                        path: path.into(),
                        is_tracked: true,
                    });
                }
            }
        }
        Ok(files)
    }

    fn files_of_submodule(&self, path: &str) -> Result<Vec<WorkTreeFile>> {
        let Some(submodule) = self.submodule(path)? else {
            return Ok(Vec::new());
        };
        let mut files = submodule.work_tree_files()?;
        for file in &mut files {
            file.path = format!("{path}/{}", file.path);
        }
        Ok(files)
    }

    /// The text of a file at the root of the working tree, or of HEAD in a bare repository.
    pub fn root_file(&self, name: &str) -> Result<Option<String>> {
        let bytes = match (&self.work_tree, self.head) {
            (Some(work_tree), _) => read_regular_file(work_tree, name)?,
            (None, Some(head)) => self.objects.open()?.file_at(head, name)?,
            (None, None) => None,
        };
        let Some(bytes) = bytes else {
            return Ok(None);
        };
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Some(text.into_owned()))
    }

    /// Whether the index has this path, or any below it. Links on the way there are followed.
    pub fn tracks(&self, path: &Path) -> bool {
        let Some(folder) = path.parent().and_then(|folder| folder.canonicalize().ok()) else {
            return false;
        };
        let Some(name) = path.file_name() else {
            return false;
        };
        self.git()
            .args(["--literal-pathspecs", "ls-files", "--"])
            .arg(folder.join(name))
            .stdout_bytes()
            .is_ok_and(|listed| !listed.is_empty())
    }

    /// Whether git's ignore rules exclude the path.
    pub fn ignores(&self, path: &str) -> Result<bool> {
        let arguments = ["check-ignore", "--quiet", path];
        Ok(self.git().args(arguments).run_unchecked()?.status.success())
    }

    /// The files that git ignores and that match these pathspecs.
    pub fn ignored_files(&self, pathspecs: &[String]) -> Result<Vec<String>> {
        let listed = self
            .git()
            .args(["ls-files", "-z", "--others", "--ignored"])
            .args(["--exclude-standard", "--"])
            .args(pathspecs)
            .stdout_text()?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }
}

/// A symlink counts as absent, since a cloned one could point at any file of the user's, or at a
/// device.
fn read_regular_file(folder: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let path = folder.join(name);
    if !fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
        return Ok(None);
    }
    let bytes = fs::read(&path).or_input(format_args!("cannot read {name}"))?;
    Ok(Some(bytes))
}
