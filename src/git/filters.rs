//! Converts files from their stored form as git does in the user's own checkout: by filters, line
//! endings and encodings. Much of that is set in the clone, where no other repository sees it.

use std::collections::BTreeSet;
use std::process::Command;

use super::command::{GitCommand, input_file};
use super::file_change::Blob;
use super::object_store::ObjectStore;
use super::repository::Repository;
use crate::domain::Result;

/// Matches the config keys that decide what a checkout writes.
const CONVERSION_KEYS: &str = r"^(filter\.|lfs\.|core\.(autocrlf|eol|symlinks|attributesfile)$)";
/// The attributes by which a checked-out file may differ from its blob.
const CONVERTING_ATTRIBUTES: [&str; 4] = ["filter", "ident", "eol", "working-tree-encoding"];
/// A filter such as git-crypt's keeps its keys in the clone, so it runs where the user set it up.
pub(super) const ENTER_USERS_CLONE: &str =
    r#"cd "$FOREWARN_CLONE" || exit; export GIT_DIR="$FOREWARN_CLONE_GIT_DIR"; "#;

/// The user's settings for conversion, for use in another repository.
pub(super) struct ConversionSettings {
    /// Each is `key=value`, or a bare key for true. A later one overrides an earlier one.
    settings: Vec<String>,
}

impl ConversionSettings {
    pub fn of(repository: &Repository) -> Result<Self> {
        // Large files come from the user's LFS storage, which lies here unless it is configured.
        let storage = repository.common_dir.join("lfs");
        let mut settings = vec![format!("lfs.storage={}", storage.display())];
        // Git fails if no key matches.
        let listed = repository
            .git()
            .args(["config", "--null", "--get-regexp", CONVERSION_KEYS])
            .run_unchecked()?;
        for entry in String::from_utf8_lossy(&listed.stdout).split_terminator('\0') {
            settings.push(match entry.split_once('\n') {
                Some((key @ "lfs.storage", folder)) => {
                    format!("{key}={}", repository.common_dir.join(folder).display())
                }
                Some((key, command)) if runs_in_users_clone(key) && !command.is_empty() => {
                    format!("{key}={ENTER_USERS_CLONE}{command}")
                }
                Some((key, value)) => format!("{key}={value}"),
                None => entry.to_owned(),
            });
        }
        Ok(Self { settings })
    }

    /// This must come before the subcommand. `source` is the repository that the settings are of.
    pub fn apply_to(&self, git: &mut Command, source: &Repository) {
        git.env("FOREWARN_CLONE", source.root())
            .env("FOREWARN_CLONE_GIT_DIR", &source.git_dir);
        for setting in &self.settings {
            git.with_config(&[setting]);
        }
    }
}

/// Git LFS needs only its storage, and in the user's clone it would go to the network.
fn runs_in_users_clone(key: &str) -> bool {
    let is_command = [".clean", ".smudge", ".process"]
        .iter()
        .any(|ending| key.ends_with(ending));
    key.starts_with("filter.") && !key.starts_with("filter.lfs.") && is_command
}

impl Repository {
    /// The content of each blob as a checkout would write it, by the attributes that hold now.
    pub fn checked_out_contents(
        &self,
        store: &ObjectStore,
        blobs: &[Blob],
    ) -> Result<Vec<Vec<u8>>> {
        let objects = store.open()?;
        let converted_paths = self.converted_paths(blobs)?;
        let mut contents = Vec::with_capacity(blobs.len());
        for blob in blobs {
            if !converted_paths.contains(&blob.path) {
                contents.push(objects.blob(blob.id)?);
                continue;
            }
            let converted = self
                .git()
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", store.folders_for_git())
                .env("GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1")
                .args(["cat-file", "--filters", &format!("--path={}", blob.path)])
                .arg(blob.id.to_string())
                .stdout_bytes()?;
            contents.push(converted);
        }
        Ok(contents)
    }

    fn converted_paths(&self, blobs: &[Blob]) -> Result<BTreeSet<String>> {
        if blobs.is_empty() {
            return Ok(BTreeSet::new());
        }
        let paths: String = blobs.iter().flat_map(|blob| [&blob.path, "\0"]).collect();
        let listed = self
            .git()
            .args(["check-attr", "-z", "--stdin"])
            .args(CONVERTING_ATTRIBUTES)
            .stdin(input_file(paths.as_bytes())?)
            .stdout_text()?;
        let fields: Vec<_> = listed.split_terminator('\0').collect();
        let mut converted = BTreeSet::new();
        for [path, _attribute, value] in fields.as_chunks().0 {
            if !matches!(*value, "unspecified" | "unset" | "lf") {
                converted.insert(path.to_string());
            }
        }
        Ok(converted)
    }
}
