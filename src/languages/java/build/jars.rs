//! Fetches jars by way of the project's own build, and keeps them in the user's cache.

use std::fs;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use tempfile::TempDir;

use super::build_tool::{Artifact, BuildTool};
use crate::domain::{Context, Error, Result};
use crate::language::runner::Session;

/// The folder of jars in the user's cache.
pub struct JarCache {
    pub folder: PathBuf,
}

impl JarCache {
    pub fn open() -> Result<Self> {
        let user_folders =
            etcetera::choose_base_strategy().or_environment("cannot find your cache folder")?;
        let folder = user_folders.cache_dir().join("forewarn/java");
        fs::create_dir_all(&folder)
            .or_environment(format_args!("cannot write to {}", folder.display()))?;
        Ok(Self { folder })
    }

    /// A folder to make a jar in. It is moved into the cache only when whole, so that other runs
    /// never see half of one.
    pub fn staging_folder(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.folder)
            .or_environment(format_args!("cannot write to {}", self.folder.display()))
    }
}

/// Gives the path of a jar in our cache. One that is not yet there comes from Maven's local
/// repository, or else from the build's repositories.
pub fn fetch_jar(tool: &dyn BuildTool, session: &Session, jar: &Artifact) -> Result<PathBuf> {
    let cache = JarCache::open()?;
    let file_name = jar.file_name();
    let cached = cache.folder.join(&file_name);
    if cached.is_file() {
        return Ok(cached);
    }
    let staging = cache.staging_folder()?;
    let staged = staging.path().join(&file_name);
    if fs::copy(path_in_local_repository(jar), &staged).is_err() {
        let mut fetch = tool.fetch_command(session, jar, staging.path())?;
        let what = format!("the download of {file_name}");
        if let Some(failure) = session.untimed().attempt(&mut fetch, &what)? {
            let hint = format!("the build's repositories must serve {}", jar.coordinates());
            return Err(Error::environment(failure.message).hint(hint));
        }
    }
    fs::rename(staged, &cached)?;
    Ok(cached)
}

fn path_in_local_repository(jar: &Artifact) -> PathBuf {
    std::env::home_dir()
        .unwrap_or_default()
        .join(".m2/repository")
        .join(jar.group.replace('.', "/"))
        .join(jar.name)
        .join(jar.version)
        .join(jar.file_name())
}
