//! Which failures have one cause.

use std::collections::BTreeMap;

use super::{Case, Ranked, Technique, Trial, rank};

/// Each group costs a ranking, and nobody reads more.
const MAX_GROUPS: usize = 50;

pub struct Group {
    /// Places in [`Case::failing`].
    pub tests: Vec<usize>,
    pub suspects: Vec<Ranked>,
}

/// Failures are split by where they were thrown, then by whether they ran their best suspect, and those with the
/// same best suspect are joined again. Largest group first.
pub fn group(case: &Case, technique: Technique) -> Vec<Group> {
    let trials = |tests: &[usize]| {
        tests
            .iter()
            .map(|test| &case.failing[*test])
            .collect::<Vec<&Trial>>()
    };
    let mut by_site = BTreeMap::<_, Vec<usize>>::new();
    for (index, test) in case.failing.iter().enumerate() {
        by_site
            .entry(
                test.trace
                    .iter()
                    .find(|(method, _)| !case.methods[*method].is_test),
            )
            .or_default()
            .push(index);
    }
    let mut by_suspect = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for mut rest in by_site.into_values() {
        while !rest.is_empty() {
            let best = (by_suspect.len() < MAX_GROUPS)
                .then(|| {
                    rank(case, &trials(&rest), Technique::Default)
                        .into_iter()
                        .next()
                })
                .flatten();
            let reaches = |test: &usize| {
                best.as_ref().is_some_and(|best| {
                    case.failing[*test]
                        .ran
                        .get(&best.method)
                        .is_some_and(|ran| !ran.lines.intersection(&best.lines).is_empty())
                })
            };
            let (explained, others): (Vec<_>, Vec<_>) = rest.iter().partition(|test| reaches(test));
            // Code that ran on import is in no test's own lines, and explains them all.
            let (explained, others) = if explained.is_empty() {
                (others, explained)
            } else {
                (explained, others)
            };
            by_suspect
                .entry(best.map(|best| best.method))
                .or_default()
                .extend(explained);
            rest = others;
        }
    }
    let ranked = |mut tests: Vec<usize>| {
        tests.sort_unstable();
        Group {
            suspects: rank(case, &trials(&tests), technique),
            tests,
        }
    };
    let mut groups: Vec<_> = by_suspect.into_values().map(ranked).collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.tests.len()), group.tests[0]));
    groups
}
