//! The whole config, and its small tables. `docs/configuration.md` describes every key.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::generation::Generate;
use super::hook::Hook;
use super::risk::Risk;
use super::testing::Test;
use super::torch::Torch;
use super::values;

/// All settings, with one field for each table of the file.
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
    /// The keys of the repository's file that had no effect, because only the user may set them.
    #[serde(skip)]
    pub ignored: Vec<String>,
}

/// The `[diff]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Diff {
    /// The branch that changes are measured against, in place of the one that we would guess.
    pub base: Option<String>,
    /// Patterns, as in `.gitignore`, of the files that need no coverage.
    pub exclude: Vec<String>,
}

/// The `[history]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// A commit whose message matches this is a fix.
    #[serde(deserialize_with = "values::optional_regex")]
    pub fix_pattern: Option<regex::Regex>,
    /// Patterns, as in `.gitignore`, of the paths that mining passes over.
    pub ignore: Vec<String>,
}

/// The `[tui]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tui {
    pub theme: Option<String>,
    pub editor: Option<String>,
    /// Styles that replace the theme's, by name.
    pub colors: BTreeMap<String, String>,
    /// Keys that replace the default ones, by action.
    pub keys: BTreeMap<String, Vec<String>>,
}
