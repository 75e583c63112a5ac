//! Finds tests that may use what another test worked out, and so depend on code they never ran.
//!
//! A lazy singleton or a static initializer runs for the first test that needs it. In coverage,
//! that test is the first into a file, and takes a branch there that no later test takes, although
//! later tests reach the same line.

use std::collections::BTreeSet;

use crate::domain::{ExecutedLines, Observations, Role, TestId};
use crate::languages::role_of;

/// A test that ran some lines of a file.
struct CoveringTest<'a> {
    test: &'a TestId,
    executed: &'a ExecutedLines,
}

/// The tests of a run that may use what `test` alone worked out. It must have a footprint there.
pub fn tests_reusing_work_of<'a>(test: &TestId, run: &'a Observations) -> BTreeSet<&'a TestId> {
    let mut reusers = BTreeSet::new();
    for (path, executed) in &run.footprints[test].files {
        if role_of(path) != Role::Code {
            continue;
        }
        let visitors = visitors_of(path, run);
        let Some((first_visitor, later_visitors)) = visitors.split_first() else {
            continue;
        };
        if first_visitor.test != test {
            continue;
        }
        for (&line, &ways) in &executed.branches {
            if later_visitors.iter().any(|later| later.took(line, ways)) {
                continue;
            }
            for later in later_visitors {
                if later.executed.branches.contains_key(&line) {
                    reusers.insert(later.test);
                }
            }
        }
    }
    reusers
}

/// The tests that ran any line of the file, in the order in which they ran.
fn visitors_of<'a>(path: &str, run: &'a Observations) -> Vec<CoveringTest<'a>> {
    let mut visitors = Vec::new();
    for result in &run.results {
        let test = &result.id;
        if let Some(footprint) = run.footprints.get(test)
            && let Some(executed) = footprint.files.get(path)
        {
            visitors.push(CoveringTest { test, executed });
        }
    }
    visitors
}

impl CoveringTest<'_> {
    /// Whether the test took all of these ways out of the line. Each bit of `ways` is one way.
    fn took(&self, line: u32, ways: u32) -> bool {
        let own_ways = self.executed.branches.get(&line);
        own_ways.is_some_and(|own_ways| own_ways & ways == ways)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Outcome, TestResult};

    const ENTERED: u32 = 1;
    const SKIPPED: u32 = 2;

    #[test]
    fn a_branch_that_only_the_first_test_takes_may_serve_the_later_ones() {
        // Each case has the way that each test took at one line, and the reusers of test 0's work.
        let cases: [(&[u32], &[&str]); 3] = [
            (&[ENTERED, SKIPPED, SKIPPED], &["1", "2"]),
            (&[ENTERED, SKIPPED, ENTERED], &[]),
            (&[ENTERED], &[]),
        ];
        for (ways_by_test, expected) in cases {
            let mut run = Observations::default();
            for (number, &ways) in ways_by_test.iter().enumerate() {
                let id = TestId(number.to_string());
                let footprint = run.footprints.entry(id.clone()).or_default();
                let executed = footprint.files.entry("cart.py".into()).or_default();
                executed.branches.insert(5, ways);
                run.results.push(TestResult::new(id, Outcome::Pass, 0.0));
            }
            let reusers = tests_reusing_work_of(&TestId("0".into()), &run);
            let reusers: Vec<_> = reusers.iter().map(|test| test.0.as_str()).collect();
            assert_eq!(reusers, expected, "{ways_by_test:?}");
        }
    }
}
