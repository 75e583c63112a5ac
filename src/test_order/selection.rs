//! Estimates how long tests take, splits them between machines, and cuts an order to a time.

use std::collections::BTreeMap;

use super::history::TestHistory;
use crate::domain::{TestId, TestResult};

/// What it costs to start any test.
const OVERHEAD_SECONDS: f32 = 0.002;

/// When shards are dealt and no test has been timed, each is taken to last this long.
const UNTIMED_SECONDS: f32 = 1.0;

/// Seconds by the id of a test function, over all of its parameter sets.
pub type SecondsByFunction = BTreeMap<String, f32>;

/// How long each test is expected to take. One that has never run counts as the median one.
pub fn durations<'a>(history: &TestHistory, tests: impl Iterator<Item = &'a TestId>) -> Vec<f32> {
    let recorded: Vec<_> = tests
        .map(|test| history.track_record(test).seconds)
        .collect();
    let usual = median(recorded.iter().flatten().copied()).unwrap_or(0.0);
    recorded
        .into_iter()
        .map(|seconds| seconds.unwrap_or(usual) + OVERHEAD_SECONDS)
        .collect()
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f32::total_cmp);
    sorted.get(sorted.len() / 2).copied()
}

/// Whether each test fits into the budget, taking them in order. One that is too long does not keep
/// out the shorter ones after it.
pub fn fit_into_budget(durations: &[f32], budget_seconds: f32) -> Vec<bool> {
    let mut seconds_left = budget_seconds;
    let mut fits = Vec::with_capacity(durations.len());
    for &seconds in durations {
        let has_room = seconds <= seconds_left;
        if has_room {
            seconds_left -= seconds;
        }
        fits.push(has_room);
    }
    fits
}

/// Adds up how long each test function took in one run.
pub fn seconds_by_function(results: &[TestResult]) -> SecondsByFunction {
    let mut sums = SecondsByFunction::new();
    for result in results {
        let function = result.id.without_parameters().into();
        *sums.entry(function).or_default() += result.seconds as f32 + OVERHEAD_SECONDS;
    }
    sums
}

/// Gives each test function a shard, so that all shards take about as long. A function that is in
/// the source but was never timed counts as the median one.
pub fn deal_shards(
    timed: SecondsByFunction,
    functions_in_source: impl Iterator<Item = TestId>,
    shard_count: usize,
) -> BTreeMap<String, usize> {
    let usual = median(timed.values().copied()).unwrap_or(UNTIMED_SECONDS);
    let mut functions = timed;
    for function in functions_in_source {
        functions.entry(function.0).or_insert(usual);
    }
    let durations: Vec<_> = functions.values().copied().collect();
    let shards = balance(&durations, shard_count);
    functions.into_keys().zip(shards).collect()
}

/// The shard of each test. The longest go first, each to the shard that has least so far.
fn balance(durations: &[f32], shard_count: usize) -> Vec<usize> {
    let mut longest_first: Vec<_> = (0..durations.len()).collect();
    longest_first.sort_by(|&first, &second| durations[second].total_cmp(&durations[first]));

    let mut loads = vec![0.0_f64; shard_count.min(durations.len())];
    let mut shards = vec![0; durations.len()];
    for test in longest_first {
        let lightest = (0..loads.len())
            .min_by(|&first, &second| loads[first].total_cmp(&loads[second]))
            .expect("there is a shard");
        shards[test] = lightest;
        loads[lightest] += f64::from(durations[test]);
    }
    shards
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed};
    use proptest::{prop_assert, proptest};

    use super::*;

    fn largest(values: &[f32]) -> f32 {
        values.iter().copied().fold(0.0, f32::max)
    }

    #[test]
    fn a_long_test_does_not_keep_out_shorter_ones() {
        let fits = fit_into_budget(&[2.0, 5.0, 1.0, 1.0], 3.0);
        assert_eq!(fits, [true, false, true, false]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn shards_differ_by_at_most_one_test(
            durations in vec(0.01_f32..9.0, 1..60),
            shard_count in 1..7_usize,
        ) {
            let mut loads = vec![0.0; shard_count];
            for (shard, seconds) in balance(&durations, shard_count).into_iter().zip(&durations) {
                loads[shard] += seconds;
            }
            let rounding = 1e-3;
            for load in &loads {
                prop_assert!(largest(&loads) - load <= largest(&durations) + rounding);
            }
        }
    }
}
