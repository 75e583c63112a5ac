//! The paper's decision process, played for many episodes at once.

use tch::{Device, Kind, Tensor};

use super::rewards::RewardModel;
use crate::protocol::OrderTask;
use crate::tensors::{sum_along, vector};

/// The logit of a class that may not be placed. Minus infinity would make the entropy undefined.
const FORBIDDEN: f64 = -1e4;
/// What a state holds for a class that has not been placed.
const UNPLACED: f64 = -1.0;
/// This keeps a random draw below the total of the chances, in spite of rounding.
const JUST_BELOW_ONE: f64 = 1.0 - 1e-6;

/// The task that the agent learns: placing one class at each step, for a reward.
pub struct Environment {
    classes: i64,
    device: Device,
    /// Each row marks the direct subtypes of its class.
    subtypes: Tensor,
    reward_model: RewardModel,
}

/// A batch of episodes that have been played to their end.
pub struct Episodes {
    /// The class that each step placed.
    pub actions: Tensor,
    /// The state before each step. It holds each placed class's place, as a share of the order.
    pub states: Tensor,
    /// What was added to the policy's logits at each step, to rule out the forbidden classes.
    pub masks: Tensor,
    /// The sum of the rewards from each step on. There is no discount, since the paper's 0.8 makes
    /// the agent greedy.
    pub returns: Tensor,
    /// The cost of each episode's order, which the paper calls OCplx.
    pub costs: Tensor,
}

impl Environment {
    pub fn new(task: &OrderTask, device: Device) -> Self {
        let classes = task.priorities.len();
        let mut subtypes = vec![0.0_f32; classes * classes];
        for edge in task.edges.iter().filter(|edge| edge.inherits) {
            subtypes[edge.to * classes + edge.from] += 1.0;
        }
        Self {
            classes: classes as i64,
            device,
            subtypes: vector(&subtypes, device).view([classes as i64, -1]),
            reward_model: RewardModel::new(task, device),
        }
    }

    /// Plays that many episodes. `policy` gives, for each state, a logit for each class.
    pub fn play(&self, episodes: i64, policy: impl Fn(&Tensor) -> Tensor) -> Episodes {
        let size = [episodes, self.classes];
        let floats = (Kind::Float, self.device);
        // A class is forbidden while it has an unplaced supertype, and again once it is placed.
        let mut mask = (sum_along(&self.subtypes, 0) * FORBIDDEN).expand(size, false);
        let mask_changes = (Tensor::eye(self.classes, floats) - &self.subtypes) * FORBIDDEN;
        let mut state = Tensor::full(size, UNPLACED, floats);

        let mut actions = Vec::new();
        let mut states = Vec::new();
        let mut masks = Vec::new();
        for step in 0..self.classes {
            let action = self.draw_classes(episodes, &(policy(&state) + &mask));
            let place = step as f64 / self.classes as f64;
            let next_state = state.scatter_value(1, &action, place);
            let next_mask = &mask + mask_changes.index_select(0, &action.squeeze_dim(1));
            actions.push(action);
            states.push(state);
            masks.push(mask);
            state = next_state;
            mask = next_mask;
        }

        let actions = Tensor::cat(&actions, 1);
        let scores = self.reward_model.score(&actions);
        Episodes {
            actions,
            states: Tensor::stack(&states, 1),
            masks: Tensor::stack(&masks, 1),
            returns: scores.rewards.flip(1).cumsum(1, None).flip(1),
            costs: scores.costs,
        }
    }

    /// Draws a class for each episode: the first whose running total of chances passes a random
    /// number. A forbidden class adds nothing to the total, and so is never drawn.
    fn draw_classes(&self, episodes: i64, logits: &Tensor) -> Tensor {
        let running_totals = logits.softmax(1, None).cumsum(1, None);
        let totals = running_totals.narrow(1, self.classes - 1, 1);
        let uniform = Tensor::rand([episodes, 1], (Kind::Float, self.device));
        let draws = uniform * totals * JUST_BELOW_ONE;
        let is_passed_over = running_totals.le_tensor(&draws);
        is_passed_over.sum_dim_intlist(1, true, Kind::Int64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::cito::rewards::tests::three_classes;

    #[test]
    fn every_allowed_order_is_played_and_no_other() {
        let environment = Environment::new(&three_classes(), Device::Cpu);
        let played = environment.play(300, Tensor::zeros_like);
        let orders: Vec<Vec<i64>> = Vec::try_from(played.actions).unwrap();
        let allowed = [vec![0, 1, 2], vec![0, 2, 1], vec![1, 0, 2]];
        assert_eq!(BTreeSet::from_iter(orders), BTreeSet::from(allowed));
    }
}
