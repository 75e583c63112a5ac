//! The paper's decision process, for many episodes at once. An episode places one class a step.
//! Tensors are indexed by episode, then by step, then by class.

use tch::{Device, Kind, Tensor};

use crate::protocol::Training;

/// Eq. 3's c, Eq. 8's lambda, and the small constants of Eq. 4 and 6.
const SCALE: f64 = 1.0;
const ENERGY_WEIGHT: f64 = 0.1;
const SMALL: f64 = 1e-3;
/// Importance and fault-proneness only settle what cost leaves open.
const PRIORITY_WEIGHT: f64 = 0.01;
/// Stands for minus infinity, which would make the entropy undefined.
const FORBIDDEN: f64 = -1e4;

pub struct Environment {
    pub classes: i64,
    /// A row holds what that class pays for each class that comes after it.
    costs: Tensor,
    /// The cost that placing a class first saves, less the cost that it incurs, with one for the largest total.
    revenues: Tensor,
    /// A row marks that class's direct subtypes.
    subtypes: Tensor,
    priorities: Tensor,
    /// Eq. 4's P.
    energy: Option<Tensor>,
}

pub struct Episodes {
    pub actions: Tensor,
    pub states: Tensor,
    /// To add to the policy's logits.
    pub masks: Tensor,
    pub rewards: Tensor,
    pub costs: Tensor,
}

impl Environment {
    pub fn new(training: &Training, device: Device) -> Self {
        let classes = training.priorities.len();
        let (mut costs, mut subtypes) = (
            vec![0.0; classes * classes],
            vec![0.0_f32; classes * classes],
        );
        for &(from, to, cost, inherits) in &training.edges {
            costs[from * classes + to] += cost;
            subtypes[to * classes + from] += f32::from(u8::from(inherits));
        }
        let [costs, subtypes] = [costs, subtypes].map(|all| {
            Tensor::from_slice(&all)
                .view([classes as i64, -1])
                .to(device)
        });
        let (revenues, ties) = (costs.tr() - &costs, costs.tr() + &costs);
        let row_sums = |matrix: &Tensor| matrix.sum_dim_intlist(1, false, None);
        Self {
            classes: classes as i64,
            revenues: &revenues / row_sums(&revenues.abs()).max().clamp_min(SMALL),
            // The row sums make it positive definite, which the paper's is not.
            energy: training
                .shapes_by_energy
                .then(|| (row_sums(&ties) + SMALL).diag(0) + &ties),
            priorities: Tensor::from_slice(&training.priorities).to(device),
            costs,
            subtypes,
        }
    }

    /// `policy` gives the logits for states, which hold -1 for an unplaced class and else its place.
    pub fn play(&self, episodes: i64, policy: impl Fn(&Tensor) -> Tensor) -> Episodes {
        let (size, options) = ([episodes, self.classes], (Kind::Float, self.costs.device()));
        // A class is closed while it has an unplaced supertype, and again once it is placed.
        let changes = (Tensor::eye(self.classes, options) - &self.subtypes) * FORBIDDEN;
        let mut mask =
            (self.subtypes.sum_dim_intlist(0, false, None) * FORBIDDEN).expand(size, false);
        let mut state = Tensor::full(size, -1.0, options);
        let (mut actions, mut states, mut masks) = (Vec::new(), Vec::new(), Vec::new());
        for step in 0..self.classes {
            let chances = (policy(&state) + &mask).softmax(1, None).cumsum(1, None);
            // The first class whose running total passes the draw. A closed class adds nothing to the total.
            let draw = Tensor::rand([episodes, 1], options)
                * chances.narrow(1, self.classes - 1, 1)
                * (1.0 - 1e-6);
            let action = chances
                .le_tensor(&draw)
                .sum_dim_intlist(1, true, Kind::Int64);
            let next_state = state.scatter_value(1, &action, step as f64 / self.classes as f64);
            let next_mask = &mask + changes.index_select(0, &action.squeeze_dim(1));
            states.push(std::mem::replace(&mut state, next_state));
            masks.push(std::mem::replace(&mut mask, next_mask));
            actions.push(action);
        }
        let actions = Tensor::cat(&actions, 1);
        let (rewards, costs) = self.judge(&actions);
        Episodes {
            actions,
            states: Tensor::stack(&states, 1),
            masks: Tensor::stack(&masks, 1),
            rewards,
            costs,
        }
    }

    /// Each step's reward, and each episode's OCplx.
    fn judge(&self, actions: &Tensor) -> (Tensor, Tensor) {
        let places = actions.argsort(1, false).to_kind(Kind::Float);
        let comes_before = (places.unsqueeze(1) - places.unsqueeze(2)).clamp(0.0, 1.0);
        let toward_later =
            |matrix: &Tensor| (&comes_before * matrix).sum_dim_intlist(2, false, None);
        let costs = toward_later(&self.costs).sum_dim_intlist(1, false, None);
        // Every class is placed at some step, so without a discount its priority counts only by coming early.
        let lateness = Tensor::linspace(0.0, 1.0, self.classes, (Kind::Float, actions.device()));
        let priorities = self.priorities.take(actions) * (-&lateness + 1.0) * PRIORITY_WEIGHT;
        let mut rewards =
            (toward_later(&self.revenues).gather(1, actions, false) + priorities) * SCALE;
        let mut last = rewards.select(1, self.classes - 1);
        last += (&costs + 1.0).reciprocal() * SCALE;
        if let Some(energy) = &self.energy {
            let toward_earlier = energy.sum_dim_intlist(1, false, None) - toward_later(energy);
            let rises = (toward_earlier * 2.0 - energy.diag(0)).gather(1, actions, false);
            let relative = &rises / (rises.cumsum(1, None) - &rises + SMALL);
            rewards -= relative.tanh() * lateness * ENERGY_WEIGHT;
        }
        (rewards, costs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::values;

    fn environment(shapes_by_energy: bool) -> Environment {
        let (priorities, edges) = (
            vec![0.0, 0.5, 0.5],
            vec![(0, 1, 0.5, false), (1, 0, 0.25, false), (2, 0, 1.0, true)],
        );
        let training = Training {
            priorities,
            edges,
            shapes_by_energy,
            aggregates_states: false,
            episodes: 1,
            seconds: 1.0,
            seed: 1,
        };
        Environment::new(&training, Device::Cpu)
    }

    #[test]
    fn rewards_are_those_of_the_equations() {
        let order = Tensor::from_slice(&[0_i64, 2, 1]).view([1, 3]);
        let ((plain, costs), (shaped, _)) = (
            environment(false).judge(&order),
            environment(true).judge(&order),
        );
        assert_eq!(values(&costs), [0.5]);
        assert!(plain.allclose(
            &Tensor::from_slice(&[0.75_f32 / 1.25, 0.0025, 1.0 / 1.5]),
            0.0,
            1e-6,
            false
        ));
        // The energies after each step are 1.751, 4.752 and 7.003.
        let penalties = [
            0.0,
            0.05 * (3.001_f32 / 1.752).tanh(),
            0.1 * (2.251_f32 / 4.753).tanh(),
        ];
        assert!((plain - shaped).allclose(&Tensor::from_slice(&penalties), 0.0, 1e-5, false));
    }

    #[test]
    fn every_allowed_order_is_played_and_no_other() {
        let played = environment(true).play(300, Tensor::zeros_like).actions;
        let orders: std::collections::BTreeSet<Vec<i64>> =
            Vec::try_from(played).unwrap().into_iter().collect();
        assert_eq!(Vec::from_iter(orders), [[0, 1, 2], [0, 2, 1], [1, 0, 2]]);
    }
}
