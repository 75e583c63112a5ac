//! Splitting a plan between machines, and cutting it to a time.

pub use super::ranking::durations;

/// The shard of each test. The longest go first, each to the shard with least so far.
pub fn shards(seconds: &[f32], count: usize) -> Vec<usize> {
    let mut longest_first: Vec<_> = (0..seconds.len()).collect();
    longest_first.sort_by(|a, b| seconds[*b].total_cmp(&seconds[*a]));
    let (mut loads, mut shards) = (
        vec![0.0_f64; count.min(seconds.len())],
        vec![0; seconds.len()],
    );
    for test in longest_first {
        shards[test] = (0..loads.len())
            .min_by(|a, b| loads[*a].total_cmp(&loads[*b]))
            .expect("there is a shard");
        loads[shards[test]] += f64::from(seconds[test]);
    }
    shards
}

/// Whether each test fits, in order. One that is too long does not keep out the shorter ones after it.
pub fn within(seconds: &[f32], mut budget: f32) -> Vec<bool> {
    let fits = |seconds: &f32| {
        let fits = *seconds <= budget;
        budget -= if fits { *seconds } else { 0.0 };
        fits
    };
    seconds.iter().map(fits).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn shards_differ_by_at_most_one_test(seconds in prop::collection::vec(0.01f32..9.0, 1..60), count in 1..7usize) {
            let mut loads = vec![0.0; count];
            super::shards(&seconds, count).iter().zip(&seconds).for_each(|(shard, seconds)| loads[*shard] += seconds);
            let most = |values: &[f32]| values.iter().copied().fold(0.0, f32::max);
            prop_assert!(loads.iter().all(|load| most(&loads) - load <= most(&seconds) + 1e-3));
        }
    }
}
