//! The `[generate]` table.

use std::time::Duration;

use serde::Deserialize;

use super::extensions::LanguageSettings;
use super::values;

/// How tests are generated.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generate {
    /// The name of a generator. Without it, each language uses its own.
    pub generator: Option<String>,
    /// How long the whole job may take. Without it, that depends on the generators.
    #[serde(deserialize_with = "values::optional_duration")]
    pub budget: Option<Duration>,
    /// The shell command of the `command` generator.
    pub command: Option<String>,
    /// Whether the user set `command`. One that the repository set runs only when it is asked for.
    #[serde(skip)]
    pub has_own_command: bool,
    /// The address of an OpenAI-compatible API, for the `llm` generator.
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub api_key: Option<Secret>,
    /// The most tokens that one reply may have.
    pub reply_tokens: u32,
    /// The longest wait for one reply.
    #[serde(deserialize_with = "values::duration")]
    pub timeout: Duration,
    #[serde(skip)]
    pub language: LanguageSettings,
}

impl Default for Generate {
    fn default() -> Self {
        Self {
            generator: None,
            budget: None,
            command: None,
            has_own_command: false,
            endpoint: None,
            model: None,
            api_key: None,
            reply_tokens: 1500,
            timeout: Duration::from_secs(120),
            language: LanguageSettings::default(),
        }
    }
}

/// Text that debug output does not show.
#[derive(Clone, Deserialize)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("[key]")
    }
}
