//! Lists the test runners.

use super::list::ALL;
use crate::language::runner::{CommandRunner, Runner};

/// The runners of all languages.
pub fn own_runners() -> impl Iterator<Item = &'static dyn Runner> {
    ALL.iter().flat_map(|language| language.runners()).copied()
}

/// The runners of all languages, and then the one for a configured command.
pub fn runners() -> impl Iterator<Item = &'static dyn Runner> {
    own_runners().chain([&CommandRunner as &dyn Runner])
}

pub fn runner_named(name: &str) -> Option<&'static dyn Runner> {
    runners().find(|runner| runner.name() == name)
}
