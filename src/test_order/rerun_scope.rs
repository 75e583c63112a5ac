//! Decides how much must run again, in the runner's own order, to settle the doubts about a run.
//!
//! Only all the tests that come before a test settle its outcome for sure. Where those take long,
//! they are spent on one failure, which is enough to show that the run is red. The other doubtful
//! tests are then rerun with their own suites, where most tests find what they depend on.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::doubts::{Doubt, DoubtReason, PastRun, undisturbed_tests};
use crate::domain::{TestId, TestResult};
use crate::language::runner::FinishedRun;

/// A rerun that takes no longer than this is never cut down.
const SHORT_RERUN_SECONDS: f64 = 10.0;
/// The same for a user who has asked for few tests.
const SHORT_RERUN_SECONDS_IN_A_HURRY: f64 = 1.0;

/// The tests to run again.
#[derive(Debug, Default, PartialEq)]
pub struct RerunScope {
    /// Only these suites run. With `None` all do, and so the outcomes are the runner's own.
    pub suites: Option<BTreeSet<String>>,
    /// These come after the last doubtful test, and so cannot matter.
    pub leave_out: Vec<TestId>,
    /// Whether the rerun is too narrow to prove that the runner would fail by itself.
    pub leaves_verdict_open: bool,
}

/// Runs everything up to the last of these tests.
pub fn exact_scope<'a>(
    finished: &FinishedRun,
    tests: impl Iterator<Item = &'a TestId>,
) -> RerunScope {
    let own_order = finished.own_order.as_deref().unwrap_or_default();
    let end = length_through(own_order, &tests.collect());
    RerunScope {
        leave_out: own_order[end..].to_vec(),
        ..RerunScope::default()
    }
}

/// Takes the earlier runs newest first. A user who `is_in_a_hurry` has asked for few tests, and is
/// not made to wait for all the others.
pub fn first_scope(
    finished: &FinishedRun,
    doubts: &[Doubt],
    past: &[PastRun],
    is_in_a_hurry: bool,
) -> RerunScope {
    let mut scope = exact_scope(finished, doubts.iter().map(|doubt| &doubt.test));
    let short_seconds = if is_in_a_hurry {
        SHORT_RERUN_SECONDS_IN_A_HURRY
    } else {
        SHORT_RERUN_SECONDS
    };
    if expected_seconds(finished, past, &scope.leave_out) <= short_seconds {
        return scope;
    }
    let mut suites = BTreeSet::new();
    for doubt in doubts {
        suites.insert(doubt.test.suite().to_owned());
        if let DoubtReason::PassedWithout(others) = &doubt.reason {
            suites.extend(others.iter().cloned());
        }
    }

    let deciding = deciding_tests(finished, doubts, past);
    if is_in_a_hurry {
        scope.leaves_verdict_open = !deciding.is_empty();
    } else if !deciding.is_empty() {
        let Some(own_order) = &finished.own_order else {
            return scope;
        };
        let before = &own_order[..length_through(own_order, &deciding)];
        suites.extend(before.iter().map(|test| test.suite().to_owned()));
    }
    scope.suites = Some(suites);
    scope
}

/// The doubtful tests on which the verdict hangs: the first failure in the runner's order, and
/// each test that has begun to skip itself, since that may hide a failure.
fn deciding_tests<'a>(
    finished: &'a FinishedRun,
    doubts: &'a [Doubt],
    past: &[PastRun],
) -> HashSet<&'a TestId> {
    let results = &finished.observations.results;
    let failures = failure_messages(results);
    let is_surely_red = undisturbed_tests(finished)
        .iter()
        .any(|test| failures.contains_key(test));
    // A run of all the tests has had its verdict settled, and this one says nothing new.
    let repeats_last_run = past.first().is_some_and(|last| {
        last.is_full_run && !failures.is_empty() && failure_messages(&last.results) == failures
    });
    if is_surely_red || repeats_last_run {
        return HashSet::new();
    }

    let newly_skipped = DoubtReason::Skipped {
        ran_last_time: true,
    };
    let mut deciding: HashSet<_> = doubts
        .iter()
        .filter(|doubt| doubt.reason == newly_skipped)
        .map(|doubt| &doubt.test)
        .collect();
    let own_order = finished.own_order.iter().flatten();
    let mut candidates = own_order.chain(results.iter().map(|result| &result.id));
    deciding.extend(candidates.find(|test| failures.contains_key(test)));
    deciding
}

fn failure_messages(results: &[TestResult]) -> HashMap<&TestId, Option<&str>> {
    let mut messages = HashMap::new();
    for result in results.iter().filter(|result| result.is_failure()) {
        let failure = result.failure.as_ref();
        messages.insert(&result.id, failure.map(|failure| failure.message.as_str()));
    }
    messages
}

/// How many tests of the order it takes to reach all of these.
fn length_through(order: &[TestId], tests: &HashSet<&TestId>) -> usize {
    match order.iter().rposition(|test| tests.contains(test)) {
        Some(last) => last + 1,
        None => order.len(),
    }
}

/// How long all the tests but these take. One that was never timed counts as an average one.
fn expected_seconds(finished: &FinishedRun, past: &[PastRun], left_out: &[TestId]) -> f64 {
    let past_results = past.iter().flat_map(|run| &run.results);
    let mut seconds = HashMap::new();
    for result in finished.observations.results.iter().chain(past_results) {
        seconds.entry(&result.id).or_insert(result.seconds);
    }
    let total: f64 = seconds.values().sum();
    let Some(own_order) = &finished.own_order else {
        return total;
    };
    let average = total / seconds.len() as f64;
    let rerun = &own_order[..own_order.len() - left_out.len()];
    rerun
        .iter()
        .map(|test| seconds.get(test).copied().unwrap_or(average))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_order::doubts::find_doubts;
    use crate::test_order::doubts::tests::{past, run};

    /// Gives the suites that run again, or `all`, and then the tests that are left out.
    fn scope(now: &str, before: &str, seconds_each: f64, is_in_a_hurry: bool) -> String {
        let mut finished = run(now);
        for result in &mut finished.observations.results {
            result.seconds = seconds_each;
        }
        let past = past(before);
        let doubts = find_doubts(&finished, &past);
        let scope = first_scope(&finished, &doubts, &past, is_in_a_hurry);
        let suites = match scope.suites {
            Some(suites) => suites.into_iter().collect(),
            None => "all".to_owned(),
        };
        let left_out: Vec<_> = scope.leave_out.into_iter().map(|test| test.0).collect();
        format!("{suites} without {}", left_out.join(" "))
    }

    #[test]
    fn a_quick_suite_is_rerun_up_to_the_last_doubtful_test() {
        assert_eq!(scope("b::2! a::1", "", 1.0, false), "all without c::1 c::2");
        assert_eq!(scope("b::2! a::1", "", 0.1, true), "all without c::1 c::2");
        assert_eq!(scope("b::2! a::1", "", 1.0, true), "b without c::1 c::2");
    }

    #[test]
    fn a_slow_suite_is_rerun_only_as_far_as_the_verdict_needs() {
        let cases = [
            ("c::1! a::2!", "", "ac without c::2"),
            ("c::1! a::1", "", "abc without c::2"),
            ("c::1! a::1", "c::1!", "c without c::2"),
            ("a::1! c::1!", "", "c without c::2"),
            ("c::1? a::1", "", "c without c::2"),
            ("c::1? a::1", "c::1", "abc without c::2"),
            ("c::1 a::1", "a::1 c::1!", "ac without c::2"),
        ];
        for (now, before, expected) in cases {
            assert_eq!(scope(now, before, 60.0, false), expected, "{now}, {before}");
        }
        assert_eq!(scope("c::1!", "", 60.0, true), "c without c::2");
    }
}
