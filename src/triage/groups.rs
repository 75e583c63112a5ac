//! Sorts failures into groups that each seem to have one cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::case::{Case, FailingTest, MethodFrame, MethodIndex};
use super::technique::{RankedMethod, Technique, rank};

/// Each group costs a ranking, and nobody reads more than this many.
const MAX_GROUPS: usize = 50;

/// Groups the failing tests, which are given as indices into [`Case::failing`]. The largest group
/// comes first.
///
/// Failures are split by where they were thrown, and then by whether they ran their best suspect.
/// Those with the same best suspect are joined again.
pub fn group_failures(case: &Case) -> Vec<Vec<usize>> {
    let mut by_best_suspect = BTreeMap::<Option<MethodIndex>, Vec<usize>>::new();
    for mut unexplained in split_by_throw(case) {
        while !unexplained.is_empty() {
            let mut best = None;
            if by_best_suspect.len() < MAX_GROUPS {
                let ranking = rank_group(case, &unexplained, Technique::Default);
                best = ranking.into_iter().next();
            }
            let explained = take_explained(case, &mut unexplained, best.as_ref());
            let suspect = best.map(|best| best.method);
            by_best_suspect
                .entry(suspect)
                .or_default()
                .extend(explained);
        }
    }

    let mut groups: Vec<_> = by_best_suspect.into_values().collect();
    for group in &mut groups {
        group.sort_unstable();
    }
    groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
    groups
}

/// Ranks the methods for the failing tests with these indices.
pub fn rank_group(case: &Case, tests: &[usize], technique: Technique) -> Vec<RankedMethod> {
    let failing: Vec<_> = tests.iter().map(|&test| &case.failing[test]).collect();
    rank(case, &failing, technique)
}

/// Splits the failing tests by their innermost frame outside test code.
fn split_by_throw(case: &Case) -> Vec<Vec<usize>> {
    let mut by_frame = BTreeMap::<Option<MethodFrame>, Vec<usize>>::new();
    for (index, test) in case.failing.iter().enumerate() {
        let innermost = case.production_frames(test).next();
        by_frame.entry(innermost).or_default().push(index);
    }
    by_frame.into_values().collect()
}

/// Takes the tests that `suspect` explains out of `tests`. It always takes at least one.
fn take_explained(
    case: &Case,
    tests: &mut Vec<usize>,
    suspect: Option<&RankedMethod>,
) -> Vec<usize> {
    let Some(suspect) = suspect else {
        return std::mem::take(tests);
    };
    let suspect_lines = suspect.facts.most_telling_lines();
    let ran_suspect_lines = |test: &FailingTest| match test.ran.get(&suspect.method) {
        Some(executed) => !executed.lines.intersection(&suspect_lines).is_empty(),
        None => false,
    };
    let explained: Vec<_> = tests
        .extract_if(.., |test| ran_suspect_lines(&case.failing[*test]))
        .collect();
    if explained.is_empty() {
        // Code that ran on import is in no test's own lines, and explains them all.
        return std::mem::take(tests);
    }
    explained
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::case::{Method, lines_by_method};

    /// A test that ran the first line of one method, and perhaps threw in another.
    fn failing_test(ran: MethodIndex, thrown_in: Option<MethodIndex>) -> FailingTest {
        let frame = thrown_in.map(|method| MethodFrame { method, line: None });
        FailingTest {
            ran: lines_by_method(&[(ran, &[1])]),
            trace: Vec::from_iter(frame),
            ..FailingTest::default()
        }
    }

    #[test]
    fn failures_are_grouped_by_their_best_suspect() {
        let cases = [
            (
                "tests that ran different code are apart, with the larger group first",
                vec![(0, None), (1, None), (1, None)],
                vec![vec![1, 2], vec![0]],
            ),
            (
                "tests that threw in different places are joined by one suspect",
                vec![(0, Some(1)), (0, Some(2))],
                vec![vec![0, 1]],
            ),
        ];
        for (description, tests, expected) in cases {
            let failing = tests
                .into_iter()
                .map(|(ran, thrown_in)| failing_test(ran, thrown_in));
            let case = Case {
                methods: vec![Method::default(); 3],
                failing: failing.collect(),
                ..Case::default()
            };
            assert_eq!(group_failures(&case), expected, "{description}");
        }
    }
}
