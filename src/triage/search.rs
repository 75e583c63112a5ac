//! Finds where tests began to fail in a line of commits.
//!
//! Commits are identified by their index in the line. Every test passes at the first commit and
//! fails at the last. The caller runs the tests, and this module chooses where to run them.

use std::collections::BTreeMap;

use crate::domain::{Observations, Result, Role, TestId};
use crate::languages::role_of;

/// The suspicion of a commit that touches something that the test may depend on.
const LIKELY: f64 = 1.0;

/// The suspicion of a commit that touches no code that the test ran. It can still be at fault,
/// through a flag or a file.
const UNLIKELY: f64 = 0.05;

/// How the next commit is chosen. The comments on the variants are the help text of `--strategy`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Strategy {
    /// Bisect for each failing test, sharing the runs
    #[default]
    Auto,
    /// Roll back one commit at a time
    Ridec,
}

/// What one test does at one commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProbeOutcome {
    Passes,
    Fails,
    /// The test could not be run there, as when the commit does not build.
    Unknown,
}

/// The outcome of each test, by the index of the commit.
pub type OutcomesByCommit = BTreeMap<usize, Vec<ProbeOutcome>>;

/// Where a test broke. The commits between these two, if there are any, do not build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breakage {
    pub first_bad: usize,
    pub last_good: usize,
}

/// Finds where each test broke, calling `probe` to run all the tests on a commit.
///
/// `suspicion` has, for each test, a weight for each commit. It only chooses what to try next.
/// `known` has the outcomes that cost nothing to get.
pub fn find_breakages(
    strategy: Strategy,
    suspicion: &[Vec<f64>],
    mut known: OutcomesByCommit,
    mut probe: impl FnMut(usize) -> Result<Vec<ProbeOutcome>>,
) -> Result<Vec<Breakage>> {
    let mut breakages = Vec::new();
    for (test, weights) in suspicion.iter().enumerate() {
        let last_commit = weights.len() - 1;
        loop {
            let bounds = narrowest_bounds(&known, test, last_commit);
            let next = match strategy {
                Strategy::Auto => untried_midpoint(bounds, weights, &known),
                Strategy::Ridec => newest_untried(bounds, last_commit, &known),
            };
            let Some(commit) = next else {
                breakages.push(bounds);
                break;
            };
            known.insert(commit, probe(commit)?);
        }
    }
    Ok(breakages)
}

/// The newest commit where the test is known to pass, and the next one where it is known to fail.
fn narrowest_bounds(known: &OutcomesByCommit, test: usize, last_commit: usize) -> Breakage {
    let last_good = known
        .iter()
        .rfind(|(_, outcomes)| outcomes[test] == ProbeOutcome::Passes)
        .map_or(0, |(commit, _)| *commit);
    let first_bad = known
        .range(last_good + 1..)
        .find(|(_, outcomes)| outcomes[test] == ProbeOutcome::Fails)
        .map_or(last_commit, |(commit, _)| *commit);
    Breakage {
        first_bad,
        last_good,
    }
}

/// The untried commit that comes nearest to halving the suspicion between the bounds.
fn untried_midpoint(bounds: Breakage, weights: &[f64], known: &OutcomesByCommit) -> Option<usize> {
    let first_suspect = bounds.last_good + 1;
    let suspects = &weights[first_suspect..=bounds.first_bad];
    let half = suspects.iter().sum::<f64>() / 2.0;

    let mut midpoint = None;
    let mut least_imbalance = f64::INFINITY;
    let mut weight_so_far = 0.0;
    for (commit, weight) in (first_suspect..bounds.first_bad).zip(suspects) {
        weight_so_far += weight;
        let imbalance = (weight_so_far - half).abs();
        if imbalance < least_imbalance && !known.contains_key(&commit) {
            midpoint = Some(commit);
            least_imbalance = imbalance;
        }
    }
    midpoint
}

fn newest_untried(bounds: Breakage, last_commit: usize, known: &OutcomesByCommit) -> Option<usize> {
    (bounds.last_good + 1..last_commit).rfind(|commit| !known.contains_key(commit))
}

/// How likely each commit of a line is to have broken the test.
///
/// `changed_paths` has an entry for each commit after the first, which is known to be good.
/// `at_bad_end` is what the tests ran at the last commit.
pub fn suspicion(
    test: &TestId,
    at_bad_end: &Observations,
    changed_paths: &[Vec<String>],
) -> Vec<f64> {
    let mut weights = vec![0.0];
    for paths in changed_paths {
        if paths.iter().any(|path| may_matter(path, test, at_bad_end)) {
            weights.push(LIKELY);
        } else {
            weights.push(UNLIKELY);
        }
    }
    weights
}

fn may_matter(path: &str, test: &TestId, observations: &Observations) -> bool {
    match role_of(path) {
        Role::Docs => false,
        Role::Config | Role::Ignored => true,
        Role::Code | Role::Test => match observations.footprints.get(test) {
            Some(footprint) if !footprint.incomplete => {
                footprint.files.contains_key(path)
                    || observations.outside_tests.files.contains_key(path)
            }
            _ => true,
        },
    }
}

/// The commits that the default strategy would build, in order, to find the defective ones in a
/// batch. Each is counted from one. As in the predictive CI paper, each defective commit fails a
/// test of its own.
pub fn simulated_probes(is_defective: &[bool]) -> Vec<usize> {
    let commits = 1..=is_defective.len();
    let culprits: Vec<_> = commits.filter(|commit| is_defective[commit - 1]).collect();
    let suspicion = vec![vec![LIKELY; is_defective.len() + 1]; culprits.len()];
    let mut probed = Vec::new();
    let probe = |commit| {
        probed.push(commit);
        Ok(simulated_outcomes(&culprits, commit))
    };
    find_breakages(Strategy::Auto, &suspicion, BTreeMap::new(), probe)
        .expect("a simulated probe cannot fail");
    probed
}

/// The outcomes at `commit` of tests that each break at one of `culprits`.
fn simulated_outcomes(culprits: &[usize], commit: usize) -> Vec<ProbeOutcome> {
    let mut outcomes = vec![ProbeOutcome::Passes; culprits.len()];
    for (outcome, &culprit) in outcomes.iter_mut().zip(culprits) {
        if commit >= culprit {
            *outcome = ProbeOutcome::Fails;
        }
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed};
    use proptest::{prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::domain::Footprint;

    /// The index of the last commit in the line that the tests search.
    const LAST: usize = 24;

    fn search_line(strategy: Strategy, culprits: &[usize], unbuilt: &[usize]) -> Vec<Breakage> {
        let suspicion = vec![vec![LIKELY; LAST + 1]; culprits.len()];
        let probe = |commit| {
            if unbuilt.contains(&commit) {
                return Ok(vec![ProbeOutcome::Unknown; culprits.len()]);
            }
            Ok(simulated_outcomes(culprits, commit))
        };
        find_breakages(strategy, &suspicion, BTreeMap::new(), probe).unwrap()
    }

    #[test]
    fn a_commit_is_suspected_by_the_files_that_it_changes() {
        let test = TestId("tests/test_cart.py::test_total".into());
        let mut footprint = Footprint::default();
        footprint.files.entry("cart.py".into()).or_default();
        let mut at_bad_end = Observations::default();
        at_bad_end.footprints.insert(test.clone(), footprint);

        let cases = [
            ("cart.py", LIKELY),
            ("pyproject.toml", LIKELY),
            ("mail.py", UNLIKELY),
            ("README.md", UNLIKELY),
        ];
        for (path, expected) in cases {
            let weights = suspicion(&test, &at_bad_end, &[vec![path.into()]]);
            assert_eq!(weights, [0.0, expected], "{path}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn both_strategies_agree_and_step_over_broken_builds(
            culprits in vec(1..=LAST, 1..4),
            unbuilt in vec(1..LAST, 0..5),
        ) {
            let breakages = search_line(Strategy::Auto, &culprits, &unbuilt);
            prop_assert_eq!(&breakages, &search_line(Strategy::Ridec, &culprits, &unbuilt));
            for (breakage, culprit) in breakages.iter().zip(&culprits) {
                prop_assert!((breakage.last_good + 1..=breakage.first_bad).contains(culprit));
                let mut stepped_over = breakage.last_good + 1..breakage.first_bad;
                prop_assert!(stepped_over.all(|commit| unbuilt.contains(&commit)));
            }
        }

        #[test]
        fn two_culprits_among_24_commits_take_at_most_nine_probes(
            culprits in [0..LAST, 0..LAST],
        ) {
            let is_defective: Vec<_> = (0..LAST).map(|commit| culprits.contains(&commit)).collect();
            prop_assert!(simulated_probes(&is_defective).len() <= 9);
        }
    }
}
