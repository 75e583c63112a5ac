//! Assertions on text, waiting for a condition, and the settings of property tests.

use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngSeed};

/// This limit only ends a test that would hang. It measures nothing.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL_INTERVAL: Duration = Duration::from_millis(15);

#[track_caller]
pub fn assert_has(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}

/// Waits until the condition holds, and returns whether it ever did.
#[must_use]
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if condition() {
            return true;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    false
}

/// Makes a property test try the same few cases in every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}
