//! Jars and class paths, by way of the project's own build.

use std::fs;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::build_tool;
use crate::domain::{Context, Error, Result};
use crate::runner::session::Session;

/// Files get their place in it only when whole, so other runs never see half of one.
pub(super) fn cache() -> Result<PathBuf> {
    let cache = etcetera::choose_base_strategy()
        .or_environment("cannot find your cache folder")?
        .cache_dir()
        .join("forewarn/java");
    fs::create_dir_all(&cache)
        .or_environment(format_args!("cannot write to {}", cache.display()))?;
    Ok(cache)
}

impl Session<'_> {
    /// Builds the project, and gives a module's classes with what they need.
    pub fn class_path(&self, module: &str) -> Result<Vec<PathBuf>> {
        self.require(&mut build_tool::class_path_command(self)?, "the build")?;
        let output = self
            .request
            .root
            .join(module)
            .join(if build_tool::is_maven(self) {
                "target"
            } else {
                "build"
            });
        let listed = fs::read_to_string(output.join("forewarn-class-path")).unwrap_or_default();
        let own = build_tool::is_maven(self).then(|| output.join("classes"));
        Ok(own
            .into_iter()
            .chain(std::env::split_paths(listed.trim()))
            .filter(|entry| entry.exists())
            .collect())
    }

    /// A jar, given as `group:artifact:version:classifier`, from our cache or else the build's repositories.
    pub fn fetched_jar(&self, coordinates: &str) -> Result<PathBuf> {
        let parts: Vec<_> = coordinates.split_terminator(':').collect();
        let (name, cache) = (format!("{}.jar", parts[1..].join("-")), cache()?);
        if cache.join(&name).is_file() {
            return Ok(cache.join(name));
        }
        let staging = tempfile::tempdir_in(&cache)
            .or_environment(format_args!("cannot write to {}", cache.display()))?;
        let repository = std::env::home_dir()
            .unwrap_or_default()
            .join(".m2/repository");
        let local = repository
            .join(parts[0].replace('.', "/"))
            .join(parts[1])
            .join(parts[2])
            .join(&name);
        if fs::copy(local, staging.path().join(&name)).is_err() {
            let mut fetch = build_tool::fetch_command(self, coordinates, staging.path())?;
            if let Some(failure) = self
                .untimed()
                .step(&mut fetch, &format!("the download of {name}"))?
            {
                return Err(Error::environment(failure.message).hint(format!(
                    "the build's repositories must serve {}",
                    parts.join(":")
                )));
            }
        }
        fs::rename(staging.path().join(&name), cache.join(&name))?;
        Ok(cache.join(name))
    }
}
