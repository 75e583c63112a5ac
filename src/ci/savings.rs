//! Estimates what a policy saves over the baseline, from runs in which both met the same commits.

use super::simulator::Cost;

/// A 95% confidence interval reaches 1.96 standard errors to each side. This is that in percent.
const MARGIN_PERCENT_PER_STANDARD_ERROR: f64 = 196.0;

/// What a policy saves over building every commit.
#[derive(Clone, Copy)]
pub struct Savings {
    pub ci_time: Saving,
    pub waiting: Saving,
}

/// The share of one cost that is saved. It is negative where the policy costs more.
#[derive(Clone, Copy, Default)]
pub struct Saving {
    pub percent: f64,
    /// The lower end of the 95% confidence interval.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
}

/// The sums over many runs from which [`Savings`] follow.
#[derive(Clone, Copy, Default)]
pub(super) struct CostSums {
    pub ci_time: PairedSums,
    pub waiting: PairedSums,
}

/// The sums over many runs of one cost, for the baseline and for a policy.
#[derive(Clone, Copy, Default)]
pub(super) struct PairedSums {
    pub baseline: f64,
    policy: f64,
    baseline_squared: f64,
    baseline_times_policy: f64,
    policy_squared: f64,
}

impl CostSums {
    pub fn add_run(&mut self, baseline: Cost, policy: Cost) {
        self.ci_time.add_run(baseline.ci_minutes, policy.ci_minutes);
        self.waiting
            .add_run(baseline.wait_minutes, policy.wait_minutes);
    }

    pub fn merge(&mut self, other: &Self) {
        self.ci_time.merge(&other.ci_time);
        self.waiting.merge(&other.waiting);
    }

    pub fn savings(&self, runs: f64) -> Savings {
        Savings {
            ci_time: self.ci_time.saving(runs),
            waiting: self.waiting.saving(runs),
        }
    }
}

impl PairedSums {
    fn add_run(&mut self, baseline: f64, policy: f64) {
        self.baseline += baseline;
        self.policy += policy;
        self.baseline_squared += baseline * baseline;
        self.baseline_times_policy += baseline * policy;
        self.policy_squared += policy * policy;
    }

    fn merge(&mut self, other: &Self) {
        self.baseline += other.baseline;
        self.policy += other.policy;
        self.baseline_squared += other.baseline_squared;
        self.baseline_times_policy += other.baseline_times_policy;
        self.policy_squared += other.policy_squared;
    }

    /// The interval is that of a ratio of paired means, by the delta method.
    fn saving(&self, runs: f64) -> Saving {
        if self.baseline == 0.0 {
            return Saving::default();
        }
        let ratio = self.policy / self.baseline;
        let squared_residuals = self.policy_squared - 2.0 * ratio * self.baseline_times_policy
            + ratio * ratio * self.baseline_squared;
        let variance = squared_residuals.max(0.0) / (runs - 1.0);
        let margin = MARGIN_PERCENT_PER_STANDARD_ERROR * (variance * runs).sqrt() / self.baseline;
        let percent = 100.0 * (1.0 - ratio);
        Saving {
            percent,
            low: percent - margin,
            high: percent + margin,
        }
    }
}
