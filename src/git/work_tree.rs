//! Questions about the files in the user's working tree.

use std::fs;
use std::path::Path;

use super::command::GitCommand;
use super::repository::Repository;
use crate::domain::{Context, Result};

impl Repository {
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
