//! Trains the selector's deep Q-network, with the settings of the paper's authors.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use tch::{Device, Reduction, Tensor};

use crate::network::Network;
use crate::protocol::{DQN_HIDDEN_UNITS, DQN_INPUTS, DqnAgent, Transition};
use crate::replies::send_progress;
use crate::tensors::{matrix, to_floats, vector};

/// The actions are to skip a commit and to test it, in that order.
const ACTIONS: usize = 2;
const LEARNING_RATE: f64 = 1e-3;
const DISCOUNT: f32 = 0.95;
const STEPS_BETWEEN_TARGET_SYNCS: i32 = 100;
const STEPS_BETWEEN_REPORTS: usize = 500;
const SEED: u64 = 1;

/// Takes one step on each batch, starting from a new agent if none is given.
pub fn train(agent: Option<DqnAgent>, batches: &[Vec<Transition>], device: Device) -> DqnAgent {
    let mut learner = Learner::new(device);
    if let Some(agent) = agent {
        learner.restore(&agent);
    }
    for (done, batch) in batches.iter().enumerate() {
        if (done + 1) % STEPS_BETWEEN_REPORTS == 0 {
            send_progress("Training the selector", done, batches.len());
        }
        learner.learn_from(batch);
    }
    learner.to_agent()
}

/// A [`DqnAgent`] whose numbers lie on the device.
struct Learner {
    network: Network,
    target_weights: Tensor,
    device: Device,
}

impl Learner {
    fn new(device: Device) -> Self {
        let mut rng = SmallRng::seed_from_u64(SEED);
        let widths = [DQN_INPUTS, DQN_HIDDEN_UNITS, ACTIONS];
        let network = Network::new(&widths, Tensor::relu, &mut rng, device);
        Self {
            target_weights: network.weights.detach().copy(),
            network,
            device,
        }
    }

    fn restore(&mut self, agent: &DqnAgent) {
        self.network.weights = vector(&agent.weights, self.device).set_requires_grad(true);
        self.network.mean_gradient = vector(&agent.mean_gradient, self.device);
        self.network.mean_squared_gradient = vector(&agent.mean_squared_gradient, self.device);
        self.network.steps = agent.steps;
        self.target_weights = vector(&agent.target_weights, self.device);
    }

    fn to_agent(&self) -> DqnAgent {
        DqnAgent {
            weights: to_floats(&self.network.weights),
            target_weights: to_floats(&self.target_weights),
            mean_gradient: to_floats(&self.network.mean_gradient),
            mean_squared_gradient: to_floats(&self.network.mean_squared_gradient),
            steps: self.network.steps,
        }
    }

    fn learn_from(&mut self, batch: &[Transition]) {
        let targets = self.target_values(batch);
        let predictions = self.values_of_actions_taken(batch);
        let loss = predictions.mse_loss(&targets, Reduction::Mean);
        self.network.minimize(&loss, LEARNING_RATE);
        if self.network.steps % STEPS_BETWEEN_TARGET_SYNCS == 0 {
            self.target_weights = self.network.weights.detach().copy();
        }
    }

    /// Returns each reward, plus the discounted value of the best action in the next state.
    fn target_values(&self, batch: &[Transition]) -> Tensor {
        let rewards: Vec<f32> = batch.iter().map(|step| step.reward).collect();
        // Where an episode ends, the next state is a placeholder, and counts for nothing.
        let next_states: Vec<_> = batch
            .iter()
            .map(|step| step.next.unwrap_or_default())
            .collect();
        let discounts: Vec<f32> = batch
            .iter()
            .map(|step| if step.next.is_some() { DISCOUNT } else { 0.0 })
            .collect();
        let target_network = self.network.layers_with(&self.target_weights);
        let next_values = target_network.forward(&matrix(&next_states, self.device));
        let best_next_values = next_values.amax(1, false);
        vector(&rewards, self.device) + vector(&discounts, self.device) * best_next_values
    }

    fn values_of_actions_taken(&self, batch: &[Transition]) -> Tensor {
        let states: Vec<_> = batch.iter().map(|step| step.state).collect();
        let actions: Vec<i64> = batch.iter().map(|step| i64::from(step.tested)).collect();
        let values = self.network.forward(&matrix(&states, self.device));
        let actions = vector(&actions, self.device).unsqueeze(1);
        values.gather(1, &actions, false).squeeze_dim(1)
    }
}
