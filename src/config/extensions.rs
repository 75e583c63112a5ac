//! The keys and names that languages, runners and generators add to the config.

use std::collections::BTreeMap;

use strum::{IntoStaticStr, VariantArray};

/// What the config must accept beyond its own keys.
pub struct Extensions {
    pub language_keys: Vec<&'static LanguageKey>,
    /// The values that `test.runner` may have.
    pub runner_names: Vec<&'static str>,
    /// The values that `generate.generator` may have.
    pub generator_names: Vec<&'static str>,
}

/// A key that belongs to one language.
pub struct LanguageKey {
    pub table: Table,
    pub name: &'static str,
    pub kind: ValueKind,
    /// Whether a cloned repository's own file may set it. It may not if it chooses a program.
    pub repository_may_set: bool,
}

/// The tables to which a language may add keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Table {
    Test,
    Generate,
}

/// The type that a language's key must have.
#[derive(Debug, Clone, Copy)]
pub enum ValueKind {
    Text,
    TextList,
}

/// The values of the languages' keys in one table. Their types were checked as they were read.
#[derive(Debug, Clone, Default)]
pub struct LanguageSettings(pub(super) BTreeMap<&'static str, toml::Value>);

impl LanguageSettings {
    pub fn text(&self, key: &LanguageKey) -> Option<&str> {
        self.0.get(key.name)?.as_str()
    }

    pub fn text_list(&self, key: &LanguageKey) -> Option<Vec<String>> {
        self.0.get(key.name)?.clone().try_into().ok()
    }
}

impl Extensions {
    pub(super) fn keys_in(&self, table: Table) -> impl Iterator<Item = &'static LanguageKey> {
        self.language_keys
            .iter()
            .copied()
            .filter(move |key| key.table == table)
    }
}
