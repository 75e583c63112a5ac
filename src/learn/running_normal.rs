//! A normal distribution that is estimated one value at a time.

use serde::{Deserialize, Serialize};

/// This floor keeps an input that has been constant so far from deciding a prediction alone.
const MIN_DEVIATION: f64 = 0.01;

/// The weighted mean, deviation and extremes of the values seen so far.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct RunningNormal {
    weight: f64,
    mean: f64,
    /// The weighted sum of squared distances from the mean.
    sum_of_squares: f64,
    extremes: Option<Extremes>,
}

/// The lowest and the highest of some values.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Extremes {
    pub lowest: f64,
    pub highest: f64,
}

impl Extremes {
    pub fn union(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
        }
    }
}

impl RunningNormal {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        let distance = value - self.mean;
        self.mean += distance * weight / self.weight;
        self.sum_of_squares += weight * distance * (value - self.mean);

        let only_this = Extremes {
            lowest: value,
            highest: value,
        };
        self.extremes = Some(self.extremes.unwrap_or(only_this).union(only_this));
    }

    /// How many standard deviations the value lies above the mean.
    pub fn z_score(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation()
    }

    pub(super) fn weight(&self) -> f64 {
        self.weight
    }

    pub(super) fn extremes(&self) -> Option<Extremes> {
        self.extremes
    }

    /// The logarithm of the density at the value, less a constant that all distributions share.
    pub(super) fn log_density(&self, value: f64) -> f64 {
        -self.z_score(value).powi(2) / 2.0 - self.deviation().ln()
    }

    /// Estimates how much of the weight belongs to values at or below `limit`.
    pub(super) fn weight_up_to(&self, limit: f64) -> f64 {
        let Some(extremes) = self.extremes else {
            return 0.0;
        };
        if limit >= extremes.highest {
            self.weight
        } else if limit >= extremes.lowest {
            self.weight * libm::erfc(-self.z_score(limit) / 2_f64.sqrt()) / 2.0
        } else {
            0.0
        }
    }

    fn deviation(&self) -> f64 {
        let variance = self.sum_of_squares / (self.weight - 1.0).max(1.0);
        variance.sqrt().max(MIN_DEVIATION)
    }
}
