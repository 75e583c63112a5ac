//! An order of classes, and what is known of how good it is.

use super::problem::Problem;
use crate::backend::TrainingReport;

/// Costs that differ by less are equal. The linear program is solved no more exactly than this.
pub const TOLERANCE: f64 = 1e-7;

/// The tolerance for the cost of a whole order, in which the errors of its parts add up.
pub const TOTAL_TOLERANCE: f64 = TOLERANCE * 10.0;

/// What a solver found.
pub struct Solution {
    /// The classes, with the one to integrate first at the front.
    pub order: Vec<usize>,
    /// The sum of the costs of its stubs, which the paper calls OCplx.
    pub cost: f64,
    /// No order costs less than this.
    pub lower_bound: f64,
    pub timed_out: bool,
    /// How the training went, if a learning solver found the order.
    pub training: Option<TrainingReport>,
}

impl Solution {
    pub(super) fn new(problem: &Problem, order: Vec<usize>, lower_bound: f64) -> Self {
        let cost = problem.cost(&order);
        let meets_bound = cost - lower_bound < TOTAL_TOLERANCE;
        Self {
            order,
            cost,
            lower_bound: if meets_bound { cost } else { lower_bound },
            timed_out: false,
            training: None,
        }
    }

    pub fn is_optimal(&self) -> bool {
        self.cost <= self.lower_bound
    }

    /// The share of the cost that a better order might save.
    pub fn gap(&self) -> f64 {
        if self.is_optimal() {
            0.0
        } else {
            1.0 - self.lower_bound / self.cost
        }
    }
}
