//! All that one run of tests showed.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::{Coverage, Footprint, merge_coverage};
use super::testing::{Outcome, TestId, TestResult};

/// The results and the coverage of one run. Any part may be empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observations {
    /// The results are in the order in which the tests ran.
    pub results: Vec<TestResult>,
    pub coverage: Coverage,
    /// The code that each test ran.
    pub footprints: BTreeMap<TestId, Footprint>,
    /// The code that ran outside any test, such as on import.
    pub outside_tests: Footprint,
}

impl Observations {
    /// Takes in another report or shard of the same run.
    pub fn add(&mut self, other: Self) {
        if self.results.is_empty() {
            // Taking the list whole saves a large report from being copied.
            self.results = other.results;
        } else {
            self.results.extend(other.results);
        }
        merge_coverage(&mut self.coverage, other.coverage);
        for (test, footprint) in other.footprints {
            self.footprints.entry(test).or_default().add(&footprint);
        }
        self.outside_tests.add(&other.outside_tests);
    }

    /// Adds what an older run of the same code knows of the tests that this one left out.
    pub fn fill_from(&mut self, older: Self) {
        let known: BTreeSet<_> = self
            .results
            .iter()
            .map(|result| result.id.clone())
            .collect();
        self.results.extend(
            older
                .results
                .into_iter()
                .filter(|result| !known.contains(&result.id)),
        );
        for (test, footprint) in older.footprints {
            self.footprints.entry(test).or_insert(footprint);
        }
        merge_coverage(&mut self.coverage, older.coverage);
        self.outside_tests.add(&older.outside_tests);
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.results
            .iter()
            .filter(|result| result.outcome == outcome)
            .count()
    }

    /// Sums the results up in words, such as `12 passed, 1 failed`.
    pub fn tally(&self) -> String {
        self.tally_with(0)
    }

    /// As [`Observations::tally`], where some of the skipped tests really failed as expected.
    pub fn tally_with(&self, expected_failure_count: usize) -> String {
        let skipped = self.count(Outcome::Skip);
        let counts = [
            (self.count(Outcome::Pass), "passed"),
            (self.count(Outcome::Fail), "failed"),
            (skipped.saturating_sub(expected_failure_count), "skipped"),
            (expected_failure_count, "failed as expected"),
        ];
        let mut parts = Vec::new();
        for (count, words) in counts {
            if count > 0 {
                parts.push(format!("{count} {words}"));
            }
        }
        if parts.is_empty() {
            return "no tests".into();
        }
        parts.join(", ")
    }
}
