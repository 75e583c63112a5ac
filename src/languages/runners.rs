//! Lists the test runners.

use super::list::ALL;
use crate::language::Language;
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

/// The language whose tests the runner runs. The configured command has none.
pub fn of_runner(runner: &dyn Runner) -> Option<&'static dyn Language> {
    ALL.iter().copied().find(|language| {
        let mut runners = language.runners().iter();
        runners.any(|own| own.name() == runner.name())
    })
}
