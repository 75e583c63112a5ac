//! Settings: the repository's `.forewarn.toml` laid over the user's `forewarn/config.toml`, and the
//! clone's own file over both.
//! Takes the repository's file as text, so it knows nothing of git.

mod generation;
mod risk;
mod testing;
mod torch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use serde::{Deserialize, Deserializer};

pub use generation::{Generate, GeneratorKind};
pub use risk::{Risk, RiskModel, SelectorKind};
pub use testing::{RunnerKind, Test};
pub use torch::{Device, Torch};

use crate::domain::{Context, Result, RiskLevel, time};
use crate::reports::read_whole;

pub const REPOSITORY_FILE: &str = ".forewarn.toml";
/// In the git folder, where no commit can put it.
pub const CLONE_FILE: &str = "info/forewarn.toml";
/// What a cloned repository may not choose.
const OWN_KEYS: [(&str, &str); 15] = [
    ("hook", "tests"),
    ("hook", "generate"),
    ("test", "python"),
    ("tui", "editor"),
    ("generate", "generator"),
    ("generate", "pynguin"),
    ("generate", "evosuite_jar"),
    ("generate", "evosuite_jdk"),
    ("generate", "endpoint"),
    ("generate", "model"),
    ("generate", "api_key"),
    ("torch", "worker"),
    ("torch", "device"),
    ("torch", "sentence_model"),
    ("torch", "timeout"),
];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub history: History,
    pub risk: Risk,
    pub hook: Hook,
    pub tui: Tui,
    pub diff: Diff,
    pub test: Test,
    pub generate: Generate,
    pub torch: Torch,
    /// Keys of the repository's file that only the user may set.
    #[serde(skip)]
    pub ignored: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Diff {
    pub base: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    #[serde(deserialize_with = "pattern")]
    pub fix_pattern: Option<regex::Regex>,
    pub ignore: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hook {
    pub gate: Gate,
    #[serde(deserialize_with = "duration")]
    pub wait: Duration,
    /// The time for running tests; zero only names them.
    #[serde(deserialize_with = "duration")]
    pub tests: Duration,
    pub stop_on_failure: bool,
    /// Follow the advice to generate tests, in the background.
    pub generate: bool,
}

impl Default for Hook {
    fn default() -> Self {
        Self {
            gate: Gate::Off,
            wait: Duration::from_secs(1),
            tests: Duration::ZERO,
            stop_on_failure: false,
            generate: false,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    #[default]
    Off,
    Medium,
    High,
}

impl Gate {
    /// The lowest level that stops a push.
    pub fn level(self) -> Option<RiskLevel> {
        match self {
            Self::Off => None,
            Self::Medium => Some(RiskLevel::Medium),
            Self::High => Some(RiskLevel::High),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tui {
    pub theme: Option<String>,
    pub editor: Option<String>,
    pub colors: BTreeMap<String, String>,
    pub keys: BTreeMap<String, Vec<String>>,
}

impl Config {
    pub fn load(repository_file: Option<&str>, clone_file: Option<&Path>) -> Result<Self> {
        let own = |path: Option<PathBuf>| match path.filter(|path| path.exists()) {
            Some(path) => checked(&read_text(&path)?, &path.display().to_string()),
            None => Ok(toml::Table::new()),
        };
        let mut merged = own(user_folder().map(|folder| folder.join("config.toml")))?;
        let mut theirs = checked(repository_file.unwrap_or_default(), REPOSITORY_FILE)?;
        let mut refuse = |(table, key)| {
            theirs
                .get_mut(table)?
                .as_table_mut()?
                .remove(key)
                .map(|_| format!("{table}.{key}"))
        };
        let ignored = OWN_KEYS.into_iter().filter_map(&mut refuse).collect();
        overlay(&mut merged, theirs);
        overlay(&mut merged, own(clone_file.map(Into::into))?);
        Ok(Self {
            ignored,
            ..merged.try_into().or_input("bad config")?
        })
    }
}

pub fn user_folder() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .config_dir()
            .join("forewarn"),
    )
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_whole(path)?).0.into_owned())
}

/// Each file is checked alone, so that an error names its file and line.
fn checked(text: &str, file: &str) -> Result<toml::Table> {
    let parsed = toml::from_str::<Config>(text).and_then(|_| text.parse::<toml::Table>());
    parsed.map_err(|error| {
        let line = error
            .span()
            .map_or(0, |span| text[..span.start].matches('\n').count());
        let written = text.lines().nth(line).unwrap_or_default().trim();
        // A line that sets a key may be faulty too, and the message may reach a log.
        let name = written.split(['=', ':', ' ']).next().unwrap_or_default();
        let is_secret = ["key", "token", "secret"]
            .iter()
            .any(|word| written.to_lowercase().contains(word));
        let written = if is_secret { name } else { written };
        crate::domain::Error::input(format!(
            "{file}, line {}, `{written}`: {}",
            line + 1,
            error.message()
        ))
    })
}

fn overlay(base: &mut toml::Table, top: toml::Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(top)) => overlay(base, top),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

pub fn checked_share(share: f64) -> std::result::Result<f64, String> {
    if (0.0..=1.0).contains(&share) {
        Ok(share)
    } else {
        Err(format!(
            "a share lies between 0 and 1, such as 0.2, not {share}"
        ))
    }
}

fn share<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Option<f64>, D::Error> {
    checked_share(f64::deserialize(input)?)
        .map(Some)
        .map_err(serde::de::Error::custom)
}

fn duration<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Duration, D::Error> {
    time::parse_duration(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}

fn pattern<'de, D: Deserializer<'de>>(
    input: D,
) -> std::result::Result<Option<regex::Regex>, D::Error> {
    let pattern = String::deserialize(input)?;
    (!pattern.is_empty())
        .then(|| regex::Regex::new(&pattern))
        .transpose()
        .map_err(serde::de::Error::custom)
}
