//! The paper's rewards, computed for all the steps of many finished episodes at once.

use tch::{Device, Kind, Tensor};

use crate::protocol::OrderTask;
use crate::tensors::{sum_along, vector};

/// The constant c of Eq. 3.
const REWARD_SCALE: f64 = 1.0;
/// The lambda of Eq. 8.
const ENERGY_WEIGHT: f64 = 0.1;
/// The small constant of Eq. 4 and Eq. 6, which keeps their divisions defined.
const EPSILON: f64 = 1e-3;
/// This is small, since importance and fault-proneness should only settle what cost leaves open.
const PRIORITY_WEIGHT: f64 = 0.01;

/// What the rewards are computed from. Each matrix has a row and a column for each class.
pub struct RewardModel {
    classes: i64,
    /// What the row's class pays for a stub, if the column's class comes after it.
    stub_costs: Tensor,
    /// The cost that placing the row's class first saves, less the cost that it incurs. It is
    /// scaled so that the magnitudes of the largest row add up to one.
    net_savings: Tensor,
    priorities: Tensor,
    /// The matrix P of Eq. 4, if the reward has an energy term.
    energy: Option<Tensor>,
}

/// How well some orders did.
pub struct Scores {
    /// The reward of each step of each episode.
    pub rewards: Tensor,
    /// The total cost of the stubs of each episode.
    pub costs: Tensor,
}

/// Finished orders, in the two forms that the rewards need.
struct Orders<'a> {
    /// The class that each step placed.
    actions: &'a Tensor,
    /// For each episode, a matrix with a one where the row's class comes before the column's.
    comes_before: Tensor,
}

impl RewardModel {
    pub fn new(task: &OrderTask, device: Device) -> Self {
        let classes = task.priorities.len();
        let mut stub_costs = vec![0.0; classes * classes];
        for edge in &task.edges {
            stub_costs[edge.from * classes + edge.to] += edge.cost;
        }
        let stub_costs = vector(&stub_costs, device).view([classes as i64, -1]);
        let net_savings = stub_costs.tr() - &stub_costs;
        let largest_row = sum_along(&net_savings.abs(), 1).max().clamp_min(EPSILON);
        let energy = if task.shapes_by_energy {
            Some(energy_matrix(&stub_costs))
        } else {
            None
        };
        Self {
            classes: classes as i64,
            stub_costs,
            net_savings: net_savings / largest_row,
            priorities: vector(&task.priorities, device),
            energy,
        }
    }

    /// Scores the orders, of which `actions` has one in each row.
    pub fn score(&self, actions: &Tensor) -> Scores {
        let orders = Orders::new(actions);
        let costs = sum_along(&orders.sum_over_later_classes(&self.stub_costs), 1);
        // This rises from 0 at the first step to 1 at the last.
        let lateness = Tensor::linspace(0.0, 1.0, self.classes, (Kind::Float, actions.device()));

        let savings = orders.by_step(&orders.sum_over_later_classes(&self.net_savings));
        // Every class is placed at some step, so with no discount its priority can count only by
        // how early it comes.
        let priorities = orders.by_step(&self.priorities.expand_as(actions));
        let priorities = priorities * (-&lateness + 1.0) * PRIORITY_WEIGHT;
        let mut rewards = (savings + priorities) * REWARD_SCALE;
        // This is a view, so adding to it adds to `rewards`.
        let mut last_rewards = rewards.select(1, self.classes - 1);
        last_rewards += (&costs + 1.0).reciprocal() * REWARD_SCALE;
        if let Some(energy) = &self.energy {
            rewards -= relative_energy_rises(energy, &orders).tanh() * lateness * ENERGY_WEIGHT;
        }
        Scores { rewards, costs }
    }
}

impl<'a> Orders<'a> {
    fn new(actions: &'a Tensor) -> Self {
        let places = actions.argsort(1, false).to_kind(Kind::Float);
        let comes_before = (places.unsqueeze(1) - places.unsqueeze(2)).clamp(0.0, 1.0);
        Self {
            actions,
            comes_before,
        }
    }

    /// For each episode and class, sums that class's row over the classes that come after it.
    fn sum_over_later_classes(&self, matrix: &Tensor) -> Tensor {
        sum_along(&(&self.comes_before * matrix), 2)
    }

    /// Rearranges a number for each class into one for each step.
    fn by_step(&self, by_class: &Tensor) -> Tensor {
        by_class.gather(1, self.actions, false)
    }
}

/// The paper's matrix is not positive definite. Adding its row sums to its diagonal makes it so.
fn energy_matrix(stub_costs: &Tensor) -> Tensor {
    let couplings = stub_costs.tr() + stub_costs;
    (sum_along(&couplings, 1) + EPSILON).diag(0) + &couplings
}

/// Returns how much each step raises the energy, as a share of the energy before it. The energy is
/// the sum of the matrix over all pairs of placed classes.
fn relative_energy_rises(energy: &Tensor, orders: &Orders) -> Tensor {
    let with_placed_classes = sum_along(energy, 1) - orders.sum_over_later_classes(energy);
    // A class's pair with another counts in both directions, and its pair with itself only once.
    let rises = orders.by_step(&(with_placed_classes * 2.0 - energy.diag(0)));
    let energy_before = rises.cumsum(1, None) - &rises;
    &rises / (energy_before + EPSILON)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::protocol::OrderEdge;
    use crate::tensors::to_floats;

    /// Classes 0 and 1 use each other, and class 2 is a subtype of class 0.
    pub fn three_classes() -> OrderTask {
        let uses = |from, to, cost| OrderEdge {
            from,
            to,
            cost,
            inherits: false,
        };
        let subtype = OrderEdge {
            inherits: true,
            ..uses(2, 0, 1.0)
        };
        OrderTask {
            priorities: vec![0.0, 0.5, 0.5],
            edges: vec![uses(0, 1, 0.5), uses(1, 0, 0.25), subtype],
            shapes_by_energy: true,
            aggregates_states: false,
            episodes: 1,
            seconds: 1.0,
            seed: 1,
        }
    }

    #[test]
    fn rewards_are_those_of_the_equations() {
        let order = Tensor::from_slice(&[0_i64, 2, 1]).view([1, 3]);
        let without_energy = OrderTask {
            shapes_by_energy: false,
            ..three_classes()
        };
        let plain = RewardModel::new(&without_energy, Device::Cpu).score(&order);
        assert_eq!(to_floats(&plain.costs), [0.5]);
        let rewards = Tensor::from_slice(&[0.75_f32 / 1.25, 0.0025, 1.0 / 1.5]);
        assert!(plain.rewards.allclose(&rewards, 0.0, 1e-6, false));

        let shaped = RewardModel::new(&three_classes(), Device::Cpu).score(&order);
        // The energies after each step are 1.751, 4.752 and 7.003.
        let penalties = Tensor::from_slice(&[
            0.0,
            0.05 * (3.001_f32 / 1.752).tanh(),
            0.1 * (2.251_f32 / 4.753).tanh(),
        ]);
        assert!((plain.rewards - shaped.rewards).allclose(&penalties, 0.0, 1e-5, false));
    }
}
