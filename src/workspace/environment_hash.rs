//! Sums up all that can change a test's result apart from the tree: the runner, its settings and
//! arguments, the environment's variables and the installed libraries.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::language::runner::DetectedRunner;
use crate::languages;
use crate::store::digest;

/// Variables that start like this differ between shells, and say nothing of how tests will run.
const VOLATILE_PREFIXES: [&str; 16] = [
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "TERM",
    "COLUMNS",
    "LINES",
    "SSH_",
    "TMUX",
    "GIT_",
    "XDG_SESSION",
    "WINDOW",
    "ITERM",
    "KITTY",
    "VSCODE",
    "DBUS",
];

/// The hash is equal for runs of one tree that should give the same results. The record stores it,
/// so a change to what goes in means that no stored run can be reused.
pub fn environment_hash(detected: &DetectedRunner, arguments: &[String]) -> u64 {
    let DetectedRunner { runner, setup } = detected;
    let settings = &setup.settings;
    let variables: BTreeMap<OsString, OsString> = std::env::vars_os()
        .filter(|(name, _)| affects_tests(&name.to_string_lossy()))
        .collect();
    digest(&(
        setup.name,
        &setup.directory,
        setup.program.as_os_str(),
        &settings.command,
        &settings.arguments,
        &settings.setup,
        &settings.carry,
        runner.configured_search_path(setup),
        arguments,
        variables,
        runner.last_installation(setup),
    ))
}

pub(super) fn affects_tests(variable: &str) -> bool {
    let looks_volatile = VOLATILE_PREFIXES
        .iter()
        .any(|prefix| variable.starts_with(prefix));
    !looks_volatile
        || languages::ALL
            .iter()
            .any(|language| language.option_variables().contains(&variable))
}
