//! Loads the config, with the keys and names that the languages and generators add to it.

use crate::config::{self, Config, Extensions};
use crate::domain::Result;
use crate::generators;
use crate::git::Repository;
use crate::languages;

/// The user's config alone, for use outside a repository.
pub fn user_config() -> Result<Config> {
    Config::load(None, None, &extensions())
}

/// The user's config, the repository's and the clone's, each laid over the one before.
pub(super) fn full_config(repository: &Repository) -> Result<Config> {
    let repository_text = repository.root_file(config::REPOSITORY_FILE)?;
    let clone_file = repository.common_dir.join(config::CLONE_FILE);
    Config::load(repository_text.as_deref(), Some(&clone_file), &extensions())
}

/// The user's config and the clone's, without the file that came with the repository.
pub(super) fn own_config(repository: &Repository) -> Result<Config> {
    let clone_file = repository.common_dir.join(config::CLONE_FILE);
    Config::load(None, Some(&clone_file), &extensions())
}

fn extensions() -> Extensions {
    Extensions {
        language_keys: languages::ALL
            .iter()
            .flat_map(|language| language.config_keys())
            .collect(),
        runner_names: languages::runners().map(|runner| runner.name()).collect(),
        generator_names: generators::all().map(|generator| generator.name).collect(),
    }
}
