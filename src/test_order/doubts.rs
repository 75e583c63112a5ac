//! Finds the outcomes of a run that our order, or our leaving tests out, may have caused.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::domain::{Outcome, TestId, TestResult};
use crate::language::runner::FinishedRun;

/// The results of an earlier run, in the order in which its tests ran.
pub struct PastRun {
    pub results: Vec<TestResult>,
    /// Whether no test was left out.
    pub is_full_run: bool,
}

/// A test whose outcome could be another in the runner's own order.
#[derive(Debug, PartialEq)]
pub struct Doubt {
    pub test: TestId,
    pub reason: DoubtReason,
}

/// What makes an outcome doubtful.
#[derive(Debug, PartialEq)]
pub enum DoubtReason {
    Failed,
    /// It skipped itself, and is not known to do that.
    Skipped {
        ran_last_time: bool,
    },
    /// It passed, but failed last time, after tests of these suites that did not precede it now.
    PassedWithout(BTreeSet<String>),
}

/// A test whose outcome in the runner's own order was not that in ours.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub test: TestId,
    pub in_our_order: Outcome,
    pub in_runner_order: Outcome,
}

/// Takes the earlier runs newest first.
pub fn find_doubts(finished: &FinishedRun, past: &[PastRun]) -> Vec<Doubt> {
    let undisturbed = undisturbed_tests(finished);
    let mut latest = HashMap::new();
    for run in past {
        for (position, result) in run.results.iter().enumerate() {
            let before = &run.results[..position];
            latest.entry(&result.id).or_insert((result.outcome, before));
        }
    }

    let mut doubts = Vec::new();
    let mut ran_before = HashSet::new();
    for result in &finished.observations.results {
        let reason = match (result.outcome, latest.get(&result.id)) {
            _ if undisturbed.contains(&result.id) => None,
            (Outcome::Fail, _) => Some(DoubtReason::Failed),
            (Outcome::Skip, Some((Outcome::Skip, _))) => None,
            (Outcome::Skip, _) if finished.unconditional_skips.contains(&result.id) => None,
            (Outcome::Skip, last_time) => Some(DoubtReason::Skipped {
                ran_last_time: last_time.is_some(),
            }),
            (Outcome::Pass, Some((Outcome::Fail, before))) => passed_without(before, &ran_before),
            (Outcome::Pass, _) => None,
        };
        if let Some(reason) = reason {
            let test = result.id.clone();
            doubts.push(Doubt { test, reason });
        }
        ran_before.insert(&result.id);
    }
    doubts
}

/// A failing test moves to the front, where it escapes any test that had spoiled its state.
fn passed_without(
    before_failure: &[TestResult],
    ran_before: &HashSet<&TestId>,
) -> Option<DoubtReason> {
    let suites: BTreeSet<_> = before_failure
        .iter()
        .filter(|result| !ran_before.contains(&result.id))
        .map(|result| result.id.suite().to_owned())
        .collect();
    if suites.is_empty() {
        return None;
    }
    Some(DoubtReason::PassedWithout(suites))
}

/// The tests of the run in the order that they were given. Parallel workers finish in another.
pub fn order_of(finished: &FinishedRun) -> Vec<&TestId> {
    if finished.planned.is_empty() {
        let results = &finished.observations.results;
        results.iter().map(|result| &result.id).collect()
    } else {
        finished.planned.iter().collect()
    }
}

/// The tests that ran after just those that precede them in the runner's own order.
pub fn undisturbed_tests(finished: &FinishedRun) -> HashSet<&TestId> {
    let own_order = finished.own_order.as_deref().unwrap_or_default();
    let pairs = own_order.iter().zip(order_of(finished));
    pairs
        .take_while(|(own, ours)| own == ours)
        .map(|(own, _)| own)
        .collect()
}

/// The outcome of each test. Of several tests with one id, the worst counts.
pub fn outcomes(finished: &FinishedRun) -> HashMap<&TestId, Outcome> {
    let mut outcomes = HashMap::new();
    for result in &finished.observations.results {
        let outcome = outcomes.entry(&result.id).or_insert(result.outcome);
        if result.is_failure() || *outcome == Outcome::Skip {
            *outcome = result.outcome;
        }
    }
    outcomes
}

/// Compares the tests that both runs have. A pass in place of a skip does no harm, and is let be.
pub fn differences(ours: &FinishedRun, runners: &FinishedRun) -> Vec<Difference> {
    let mut our_outcomes = outcomes(ours);
    let runner_outcomes = outcomes(runners);
    let mut differences = Vec::new();
    for result in &runners.observations.results {
        let Some(in_our_order) = our_outcomes.remove(&result.id) else {
            continue;
        };
        let in_runner_order = runner_outcomes[&result.id];
        let is_harmless = in_our_order == Outcome::Pass && in_runner_order == Outcome::Skip;
        if in_our_order != in_runner_order && !is_harmless {
            differences.push(Difference {
                test: result.id.clone(),
                in_our_order,
                in_runner_order,
            });
        }
    }
    differences
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Reads results such as `a::1 a::2! b::1?`, where `!` marks a failure and `?` a skip.
    pub fn results(text: &str) -> Vec<TestResult> {
        let read = |word: &str| {
            let outcome = match word.chars().last() {
                Some('!') => Outcome::Fail,
                Some('?') => Outcome::Skip,
                _ => Outcome::Pass,
            };
            TestResult::new(
                TestId(word.trim_end_matches(['!', '?']).into()),
                outcome,
                0.0,
            )
        };
        text.split_whitespace().map(read).collect()
    }

    /// Makes a run of a project whose own order is `a::1 a::2 b::1 b::2 c::1 c::2`.
    pub fn run(text: &str) -> FinishedRun {
        let own_order = results("a::1 a::2 b::1 b::2 c::1 c::2");
        let mut finished = FinishedRun {
            own_order: Some(own_order.into_iter().map(|result| result.id).collect()),
            ..FinishedRun::default()
        };
        finished.observations.results = results(text);
        finished
    }

    pub fn past(text: &str) -> [PastRun; 1] {
        [PastRun {
            results: results(text),
            is_full_run: true,
        }]
    }

    #[test]
    fn only_outcomes_that_the_order_can_have_caused_are_doubted() {
        let cases = [
            ("a::1 a::2! b::2!", "", "b::2"),
            ("b::1? a::1?", "a::1?", "b::1"),
            ("b::1 a::1", "a::1 b::1!", "b::1"),
            ("a::2 b::1", "a::2 b::1!", ""),
            ("c::1 b::1 a::1", "a::1 b::1 c::1", ""),
        ];
        for (now, before, expected) in cases {
            let doubts = find_doubts(&run(now), &past(before));
            let doubted: Vec<_> = doubts.iter().map(|doubt| doubt.test.0.as_str()).collect();
            assert_eq!(doubted.join(" "), expected, "{now} after {before}");
        }
    }

    #[test]
    fn a_namesake_that_passes_does_not_overturn_a_failure() {
        assert_eq!(differences(&run("a::1 a::1!"), &run("a::1! a::1")), []);
    }
}
