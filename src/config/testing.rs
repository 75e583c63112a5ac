//! The `[test]` table.

use std::time::Duration;

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    pub runner: Option<RunnerKind>,
    /// Where the runner starts, from the repository's root.
    pub directory: Option<String>,
    pub command: Option<String>,
    pub reports: Vec<String>,
    pub arguments: Vec<String>,
    /// The longest wait for the next result.
    #[serde(deserialize_with = "super::duration")]
    pub timeout: Duration,
    pub setup: Option<String>,
    pub carry: Vec<String>,
    pub python: Option<String>,
    pub python_path: Option<Vec<String>>,
    /// Tests run likeliest to fail first.
    pub order: bool,
    /// A manual plan, for the Tests tab.
    pub plan: Option<std::path::PathBuf>,
    pub keep_coverage: std::num::NonZeroU32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RunnerKind {
    Pytest,
    Maven,
    Gradle,
    /// The configured `test.command`
    Command,
}

impl RunnerKind {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Maven => "maven",
            Self::Gradle => "gradle",
            Self::Command => "command",
        }
    }
}

impl Default for Test {
    fn default() -> Self {
        Self {
            runner: None,
            directory: None,
            command: None,
            reports: Vec::new(),
            arguments: Vec::new(),
            timeout: Duration::from_secs(600),
            setup: None,
            carry: Vec::new(),
            python: None,
            python_path: None,
            order: true,
            plan: None,
            keep_coverage: 5.try_into().expect("five is not zero"),
        }
    }
}
