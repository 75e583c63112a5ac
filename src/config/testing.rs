//! The `[test]` table.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::extensions::LanguageSettings;
use super::values;

/// How tests are run.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    /// The name of a runner. Without it, the project's files decide.
    pub runner: Option<String>,
    /// Where the runner starts, from the repository's root.
    pub directory: Option<String>,
    /// The shell command of the `command` runner.
    pub command: Option<String>,
    /// Patterns of the report files which that command writes.
    pub reports: Vec<String>,
    /// These are passed to the runner on every run.
    pub arguments: Vec<String>,
    /// The longest wait for the next result.
    #[serde(deserialize_with = "values::duration")]
    pub timeout: Duration,
    /// A shell command that makes a scratch checkout ready to run.
    pub setup: Option<String>,
    /// Git pathspecs of the ignored files that a scratch checkout needs.
    pub carry: Vec<String>,
    /// Whether the tests that are likeliest to fail run first.
    pub order: bool,
    /// Whether a run may skip the runner's usual start.
    pub warm: bool,
    /// Whether shards are balanced by the durations on record, which all of them must then share.
    pub shard_by_duration: bool,
    /// The tests that `--affected` never leaves out, by id, suite or folder, or by a pattern.
    pub always_run: Vec<String>,
    /// The paths whose changes matter to no test, written as in `.gitignore`.
    pub ignored_paths: Vec<String>,
    /// A manual test plan, for the Tests tab.
    pub plan: Option<PathBuf>,
    /// How many runs keep their coverage.
    pub keep_coverage: NonZeroU32,
    #[serde(skip)]
    pub language: LanguageSettings,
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
            order: true,
            warm: true,
            shard_by_duration: false,
            always_run: Vec::new(),
            ignored_paths: Vec::new(),
            plan: None,
            keep_coverage: NonZeroU32::new(5).expect("five is not zero"),
            language: LanguageSettings::default(),
        }
    }
}
