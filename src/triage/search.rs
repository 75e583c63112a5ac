//! Finds where tests began to fail in a line of commits. They pass at its first, and fail at its last.

use std::collections::BTreeMap;

use crate::domain::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Strategy {
    /// Bisect for each failing test, sharing the runs
    #[default]
    Auto,
    /// Roll back one commit at a time
    Ridec,
}

/// For each test whether it fails; `None` where the commit does not build.
pub type Verdicts = Vec<Option<bool>>;

/// The test passes at `last_good` and fails at `first_bad`. What lies between does not build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Break {
    pub last_good: usize,
    pub first_bad: usize,
}

/// `suspicion` has for each test a weight for each commit, which only chooses what to try next. `known` are verdicts
/// that cost nothing.
pub fn search(
    strategy: Strategy,
    suspicion: &[Vec<f64>],
    mut known: BTreeMap<usize, Verdicts>,
    probe: &mut dyn FnMut(usize) -> Result<Verdicts>,
) -> Result<Vec<Break>> {
    let mut breaks = Vec::new();
    for (test, weights) in suspicion.iter().enumerate() {
        loop {
            let with = |fails| {
                known
                    .iter()
                    .filter(move |(_, verdicts)| verdicts[test] == Some(fails))
                    .map(|(commit, _)| *commit)
            };
            let last_good = with(false).next_back().unwrap_or(0);
            let first_bad = with(true)
                .find(|commit| *commit > last_good)
                .unwrap_or(weights.len() - 1);
            let next = match strategy {
                Strategy::Ridec => {
                    (last_good + 1..weights.len() - 1).rfind(|commit| !known.contains_key(commit))
                }
                Strategy::Auto => {
                    let half = weights[last_good + 1..=first_bad].iter().sum::<f64>() / 2.0;
                    let balance = |sum: &mut f64, commit: usize| {
                        *sum += weights[commit];
                        Some((commit, (*sum - half).abs()))
                    };
                    let splits = (last_good + 1..first_bad)
                        .scan(0.0, balance)
                        .filter(|(commit, _)| !known.contains_key(commit));
                    splits
                        .min_by(|a, b| a.1.total_cmp(&b.1))
                        .map(|(commit, _)| commit)
                }
            };
            match next {
                Some(commit) => drop(known.insert(commit, probe(commit)?)),
                None => {
                    break breaks.push(Break {
                        last_good,
                        first_bad,
                    });
                }
            }
        }
    }
    Ok(breaks)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Strategy, *};

    fn run(strategy: Strategy, culprits: &[usize], unbuilt: &[usize]) -> (Vec<Break>, usize) {
        let mut probes = 0;
        let mut probe = |commit| {
            probes += 1;
            Ok(culprits
                .iter()
                .map(|culprit| (!unbuilt.contains(&commit)).then_some(commit >= *culprit))
                .collect())
        };
        (
            search(
                strategy,
                &vec![vec![1.0; 25]; culprits.len()],
                BTreeMap::new(),
                &mut probe,
            )
            .unwrap(),
            probes,
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn both_strategies_agree_and_step_over_broken_builds(culprits in prop::collection::vec(1..25usize, 1..4), unbuilt in prop::collection::vec(1..24usize, 0..5)) {
            let (found, _) = run(Strategy::Auto, &culprits, &unbuilt);
            prop_assert_eq!(&found, &run(Strategy::Ridec, &culprits, &unbuilt).0);
            for (found, culprit) in found.iter().zip(&culprits) {
                prop_assert!((found.last_good + 1..=found.first_bad).contains(culprit));
                prop_assert!((found.last_good + 1..found.first_bad).all(|commit| unbuilt.contains(&commit)));
            }
        }

        #[test]
        fn two_culprits_among_24_commits_take_at_most_nine_probes(culprits in [1..25usize, 1..25usize]) {
            prop_assert!(run(Strategy::Auto, &culprits, &[]).1 <= 9);
        }
    }
}
