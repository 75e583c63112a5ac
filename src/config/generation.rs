//! The `[generate]` table.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generate {
    pub generator: Option<GeneratorKind>,
    #[serde(deserialize_with = "super::duration")]
    pub budget: Duration,
    pub command: Option<String>,
    /// The program, where the project's interpreter lacks it.
    pub pynguin: Option<PathBuf>,
    pub evosuite_jar: Option<PathBuf>,
    pub evosuite_jdk: Option<PathBuf>,
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub api_key: Option<Secret>,
    pub reply_tokens: u32,
    /// The longest wait for one reply.
    #[serde(deserialize_with = "super::duration")]
    pub timeout: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum GeneratorKind {
    /// Search, for Python
    Pynguin,
    /// Search, for Java
    Evosuite,
    /// A language model at `generate.endpoint`
    Llm,
    /// The configured `generate.command`
    Command,
}

impl GeneratorKind {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Pynguin => "pynguin",
            Self::Evosuite => "evosuite",
            Self::Llm => "llm",
            Self::Command => "command",
        }
    }
}

#[derive(Clone, Deserialize)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("[key]")
    }
}

impl Default for Generate {
    fn default() -> Self {
        Self {
            generator: None,
            budget: Duration::from_secs(180),
            command: None,
            pynguin: None,
            evosuite_jar: None,
            evosuite_jdk: None,
            endpoint: None,
            model: None,
            api_key: None,
            reply_tokens: 1500,
            timeout: Duration::from_secs(120),
        }
    }
}
