//! Lays the repository's `.forewarn.toml` over the user's `forewarn/config.toml`, and the clone's
//! own file over both.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::extensions::{Extensions, LanguageSettings, Table};
use super::file::parse_checked;
use super::settings::Config;
use super::trust::remove_untrusted_keys;
use crate::domain::{Context, Result};
use crate::reports::read_whole_file;

/// The file in the repository's root.
pub const REPOSITORY_FILE: &str = ".forewarn.toml";
/// The user's file for one clone. It lies in the git folder, where no commit can put it.
pub const CLONE_FILE: &str = "info/forewarn.toml";

impl Config {
    /// Reads the user's file, and lays the repository's text and the clone's file over it. A file
    /// that is missing counts as empty.
    pub fn load(
        repository_text: Option<&str>,
        clone_file: Option<&Path>,
        extensions: &Extensions,
    ) -> Result<Self> {
        let user_file = user_folder().map(|folder| folder.join("config.toml"));
        let mut merged = read_if_present(user_file.as_deref(), extensions)?;
        let mut repository_table = parse_checked(
            repository_text.unwrap_or_default(),
            REPOSITORY_FILE,
            extensions,
        )?;
        let ignored = remove_untrusted_keys(&mut repository_table, extensions);
        let clone_table = read_if_present(clone_file, extensions)?;
        let own_command = generator_command(&clone_table).or(generator_command(&merged));
        lay_over(&mut merged, repository_table);
        lay_over(&mut merged, clone_table);

        let test_settings = take_language_settings(&mut merged, Table::Test, extensions);
        let generate_settings = take_language_settings(&mut merged, Table::Generate, extensions);
        let mut config: Self = merged.try_into().or_input("bad config")?;
        config.test.language = test_settings;
        config.generate.language = generate_settings;
        config.generate.has_own_command = own_command.is_some();
        config.generate.command = own_command.or(config.generate.command);
        config.ignored = ignored;
        Ok(config)
    }
}

fn generator_command(file: &toml::Table) -> Option<String> {
    Some(file.get("generate")?.get("command")?.as_str()?.into())
}

/// The folder of the user's config and themes.
pub fn user_folder() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .config_dir()
            .join("forewarn"),
    )
}

/// Reads a text file, with or without a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_whole_file(path)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

fn read_if_present(path: Option<&Path>, extensions: &Extensions) -> Result<toml::Table> {
    match path {
        Some(path) if path.exists() => {
            parse_checked(&read_text(path)?, &path.display().to_string(), extensions)
        }
        _ => Ok(toml::Table::new()),
    }
}

/// Tables are merged key by key. Any other value in `top` replaces that in `base`.
fn lay_over(base: &mut toml::Table, top: toml::Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(top)) => lay_over(base, top),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

fn take_language_settings(
    merged: &mut toml::Table,
    table: Table,
    extensions: &Extensions,
) -> LanguageSettings {
    let mut settings = LanguageSettings::default();
    if let Some(toml::Value::Table(entries)) = merged.get_mut(table.into_str()) {
        for key in extensions.keys_in(table) {
            if let Some(value) = entries.remove(key.name) {
                settings.0.insert(key.name, value);
            }
        }
    }
    settings
}
