//! Measures how early an order of tests finds its failures.
//!
//! APFD is the average percentage of faults detected, and APFDc is the same measure over time.

use crate::learn::metrics::mean;

/// A test that ran, as the measures see it.
#[derive(Clone, Copy)]
pub struct ScoredTest {
    pub seconds: f64,
    pub failed: bool,
    /// Whether it failed in its previous run too, which makes its failure no news.
    pub failed_before: bool,
}

/// The measures of one order, from zero to one. Each is absent where there is no failure to find.
#[derive(Clone, Copy)]
pub struct DetectionScores {
    pub apfd: Option<f64>,
    pub apfdc: Option<f64>,
    /// These two count only the tests that did not fail in their previous run.
    pub new_apfd: Option<f64>,
    pub new_apfdc: Option<f64>,
}

impl DetectionScores {
    /// Scores tests that ran in this order.
    pub fn of(tests: &[ScoredTest]) -> Self {
        let is_failure = |test: &ScoredTest| test.failed;
        let is_new_failure = |test: &ScoredTest| test.failed && !test.failed_before;
        let unit_cost: fn(&ScoredTest) -> f64 = |_| 1.0;
        let total_seconds: f64 = tests.iter().map(|test| test.seconds).sum();
        let time_cost = if total_seconds == 0.0 {
            unit_cost
        } else {
            |test: &ScoredTest| test.seconds
        };
        Self {
            apfd: unspent_share(tests, unit_cost, is_failure),
            apfdc: unspent_share(tests, time_cost, is_failure),
            new_apfd: unspent_share(tests, unit_cost, is_new_failure),
            new_apfdc: unspent_share(tests, time_cost, is_new_failure),
        }
    }

    /// What a random order of the same tests is expected to score. On average, a test is halfway.
    pub fn of_random_order(self) -> Self {
        Self::from_measures(|measure| measure(&self).and(Some(0.5)))
    }

    /// The mean of each measure, over the runs that have it.
    pub fn mean(runs: &[Self]) -> Self {
        Self::from_measures(|measure| mean(runs.iter().filter_map(measure)))
    }

    /// Works out each measure in the same way. `combine` is given the function that reads it.
    fn from_measures(combine: impl Fn(fn(&Self) -> Option<f64>) -> Option<f64>) -> Self {
        Self {
            apfd: combine(|scores| scores.apfd),
            apfdc: combine(|scores| scores.apfdc),
            new_apfd: combine(|scores| scores.new_apfd),
            new_apfdc: combine(|scores| scores.new_apfdc),
        }
    }
}

/// The mean share of the cost that is still unspent halfway through a test that finds a fault. With
/// equal costs, this is APFD.
fn unspent_share(
    tests: &[ScoredTest],
    cost: fn(&ScoredTest) -> f64,
    finds_fault: fn(&ScoredTest) -> bool,
) -> Option<f64> {
    let total: f64 = tests.iter().map(cost).sum();
    let mut spent = 0.0;
    let mut shares = Vec::new();
    for test in tests {
        spent += cost(test);
        if finds_fault(test) {
            shares.push(1.0 - (spent - cost(test) / 2.0) / total);
        }
    }
    mean(shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(seconds: f64, failed: bool) -> ScoredTest {
        ScoredTest {
            seconds,
            failed,
            failed_before: false,
        }
    }

    #[test]
    fn with_equal_costs_the_score_is_rothermels_apfd() {
        let order = [true, false, false, true].map(|failed| test(1.0, failed));
        let by_formula = 1.0 - (1.0 + 4.0) / (4.0 * 2.0) + 1.0 / 8.0;
        assert_eq!(DetectionScores::of(&order).apfd, Some(by_formula));
    }

    #[test]
    fn a_slow_test_before_the_failure_lowers_only_the_score_over_time() {
        let scores = DetectionScores::of(&[test(3.0, false), test(1.0, true)]);
        assert_eq!(scores.apfd, Some(0.25));
        assert_eq!(scores.apfdc, Some(0.125));
    }
}
