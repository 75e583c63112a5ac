//! Decides which methods to generate tests for, and which of the generated tests to believe. This
//! module takes values and returns values: it starts no generator, and runs no test itself.
//!
//! The oracle is the commit's parent. Tests are written for the parent's code, and one that passes
//! there but fails on the commit shows that behaviour has changed.

mod callers;
mod difference;
mod filter;
#[cfg(test)]
mod filter_tests;
mod lines_to_reach;
mod location;
mod run_results;
mod schedule;
mod targets;
mod test_files;

pub use filter::{TestFilter, TestedVersion, VersionRunner};
pub use lines_to_reach::ChangeToReach;
pub use location::locate_tests;
pub use schedule::{round_tag, search_time};
pub use targets::{ChosenTarget, TargetChoice, choose_targets};
pub use test_files::{as_test_file, tests_worth_saving};

// SCAFFOLD: remove when unused.
pub struct Suite(Option<crate::language::generation::TestFile>);

impl Suite {
    pub fn new(path: &str, source: &str) -> Self {
        let rules = crate::languages::of_path(path).and_then(|language| language.generation());
        Self(rules.map(|rules| {
            crate::language::generation::TestFile::new(rules.test_syntax(), path, source)
        }))
    }

    pub fn tests(&self) -> Vec<(crate::domain::TestId, u32)> {
        let tests = self.0.iter().flat_map(|file| file.tests());
        tests.map(|test| (test.id, test.line)).collect()
    }
}
