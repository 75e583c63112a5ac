//! What came of one run of tests.

use std::collections::HashSet;

use crate::domain::{Error, Observations, Outcome, Result, RunUsage, TestId};

/// The results of a run, and what went wrong around them.
#[derive(Default)]
pub struct FinishedRun {
    pub observations: Observations,
    /// What the tests depended on. This is empty if the runner did not watch them.
    pub usage: RunUsage,
    /// Why some or all of the tests could not be built.
    pub broken: Option<Error>,
    /// A crash, a hang or the deadline ended the run early.
    pub cut_short: bool,
    /// The tests that the runner set out to run, if it said so.
    pub planned: Vec<TestId>,
    /// The tests that the runner would have run without a plan, in its own order, if it said so.
    pub own_order: Option<Vec<TestId>>,
    /// The tests that would have been skipped in any order.
    pub unconditional_skips: HashSet<TestId>,
    /// The tests that failed as they were marked to. Their outcome is that of skipped ones.
    pub expected_failures: HashSet<TestId>,
    /// The tests ran without the runner's usual start.
    pub was_warm: bool,
    /// The runner has shown its own output on the terminal.
    pub used_terminal: bool,
    /// The id under which the record holds this run, if it has just been stored.
    pub stored_as: Option<i64>,
    /// Where the runner's status, its reports and our events contradict each other.
    pub disagreements: Vec<String>,
    /// Warnings for the user.
    pub notes: Vec<String>,
    /// What the runner printed. This is kept only if the build is broken.
    pub output: String,
}

impl FinishedRun {
    /// Whether every test that was meant to run did.
    pub fn is_complete(&self) -> bool {
        self.broken.is_none() && !self.cut_short
    }

    /// Whether nothing failed, in the tests or around them.
    pub fn is_green(&self) -> bool {
        self.broken.is_none() && self.observations.count(Outcome::Fail) == 0
    }

    /// Sums the results up in words, such as `12 passed, 1 failed, 2 failed as expected`.
    pub fn tally(&self) -> String {
        self.observations.tally_with(self.expected_failures.len())
    }

    /// Turns the run into an error if the build is so broken that there is no result at all.
    pub fn or_broken(self) -> Result<Self> {
        match &self.broken {
            Some(error) if self.observations.results.is_empty() => Err(error.clone()),
            _ => Ok(self),
        }
    }
}
