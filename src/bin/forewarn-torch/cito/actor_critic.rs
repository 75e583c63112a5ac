//! The agent, which learns by advantage actor-critic.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use tch::{Device, Reduction, Tensor};

use super::environment::{Environment, Episodes};
use crate::network::Network;
use crate::protocol::OrderTask;
use crate::tensors::sum_along;

const HIDDEN_UNITS: usize = 64;
/// The paper's rate of 0.0001 needs its 200,000 episodes.
const LEARNING_RATE: f64 = 5e-3;
/// The weight of the policy's entropy at the start of the training. It fades to nothing.
const INITIAL_ENTROPY_WEIGHT: f64 = 0.7;
/// States are aggregated only in this last share of the training.
const AGGREGATION_SHARE: f64 = 0.1;
/// Neighbouring states are aggregated if their values differ by less than this.
const AGGREGATION_TOLERANCE: f64 = 0.05;
/// This keeps a division by the spread of the advantages defined when they are all equal.
const EPSILON: f64 = 1e-8;

pub struct ActorCritic {
    /// Gives, for a state, the logit of placing each class next.
    actor: Network,
    /// Estimates the return from a state.
    critic: Network,
    aggregates_states: bool,
}

impl ActorCritic {
    pub fn new(task: &OrderTask, device: Device) -> Self {
        let classes = task.priorities.len();
        let mut rng = SmallRng::seed_from_u64(task.seed.into());
        let mut network_with = |outputs| {
            let widths = [classes, HIDDEN_UNITS, HIDDEN_UNITS, outputs];
            Network::new(&widths, Tensor::tanh, &mut rng, device)
        };
        Self {
            actor: network_with(classes),
            critic: network_with(1),
            aggregates_states: task.aggregates_states,
        }
    }

    pub fn play(&self, environment: &Environment, episodes: usize) -> Episodes {
        let _no_gradients = tch::no_grad_guard();
        let policy = self.actor.layers();
        environment.play(episodes as i64, |states| policy.forward(states))
    }

    /// Takes one step with each network. `share_done` says how far the training is, from 0 to 1.
    pub fn learn_from(&mut self, episodes: &Episodes, share_done: f64) {
        let values = self.critic.forward(&episodes.states).squeeze_dim(2);
        let mut baselines = values.detach();
        if self.aggregates_states && share_done > 1.0 - AGGREGATION_SHARE {
            baselines = aggregated(&baselines);
        }
        let advantages = standardized(&episodes.returns - baselines);
        let entropy_weight = INITIAL_ENTROPY_WEIGHT * (1.0 - share_done).max(0.0).powi(2);
        let actor_loss = self.actor_loss(episodes, advantages, entropy_weight);
        self.actor.minimize(&actor_loss, LEARNING_RATE);
        let critic_loss = values.mse_loss(&episodes.returns, Reduction::Mean);
        self.critic.minimize(&critic_loss, LEARNING_RATE);
    }

    /// The loss falls as the actions with an advantage become likelier, and as the entropy rises.
    fn actor_loss(&self, episodes: &Episodes, advantages: Tensor, entropy_weight: f64) -> Tensor {
        let logits = self.actor.forward(&episodes.states) + &episodes.masks;
        let log_chances = logits.log_softmax(2, None);
        let log_chances_taken = log_chances
            .gather(2, &episodes.actions.unsqueeze(2), false)
            .squeeze_dim(2);
        let entropy = -sum_along(&(log_chances.softmax(2, None) * &log_chances), 2);
        let objective = log_chances_taken * advantages + entropy * entropy_weight;
        -objective.mean(None)
    }
}

/// Centres each step by itself, since the critic's error at a step is much the same in every
/// episode, and then scales all the steps together.
fn standardized(advantages: Tensor) -> Tensor {
    let centred = &advantages - advantages.mean_dim(0, true, None);
    &centred / (centred.std(true) + EPSILON)
}

/// Where the values of three states in a row barely differ, the middle one takes their mean.
fn aggregated(values: &Tensor) -> Tensor {
    let triples = values.replication_pad1d([1, 1]).unfold(1, 3, 1);
    let spreads = triples.amax(2, false) - triples.amin(2, false);
    let means = triples.mean_dim(2, false, None);
    means.where_self(&spreads.lt(AGGREGATION_TOLERANCE), values)
}
