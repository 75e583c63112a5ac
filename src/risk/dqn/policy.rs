//! Follows the trained DQN selector. That takes a thousand multiplications, and no libtorch.

use serde::{Deserialize, Serialize};

use crate::backend::{DQN_HIDDEN_UNITS, DQN_INPUTS};
use crate::domain::Advice;
use crate::risk::example::Example;

/// The indexes of the network's outputs, which are the values of the two actions.
const SKIP_OUTPUT: usize = 0;
const TEST_OUTPUT: usize = 1;
/// The paper's inputs are logarithms. Dividing by this brings them near the size of a probability.
const INPUT_SCALE: f32 = 8.0;

/// What the network sees of a commit: the paper's inputs, and then the predicted risk.
pub(super) type State = [f32; DQN_INPUTS];

/// A trained network, which advises for each commit whether to test it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    /// For each layer, a row of weights for each output, and then the biases.
    weights: Vec<f32>,
    /// The value of testing must exceed that of skipping by more than this.
    required_advantage: f32,
}

impl Policy {
    /// With a `test_share` to keep to, the policy tests that share of the `recent` states.
    /// Without one, it tests wherever testing is worth more than skipping.
    pub(super) fn new(
        weights: Vec<f32>,
        recent: impl Iterator<Item = State>,
        test_share: Option<f64>,
    ) -> Self {
        let mut policy = Self {
            weights,
            required_advantage: 0.0,
        };
        if let Some(share) = test_share {
            policy.required_advantage = policy.advantage_exceeded_by(share, recent);
        }
        policy
    }

    pub fn advice(&self, example: &Example, risk: f32) -> Advice {
        let state = state_of(example, risk);
        if example.changes_code && self.advantage(&state) > self.required_advantage {
            Advice::GenerateTests
        } else {
            Advice::Skip
        }
    }

    /// The advantage that this share of the states exceeds.
    fn advantage_exceeded_by(&self, share: f64, states: impl Iterator<Item = State>) -> f32 {
        if share == 0.0 {
            return f32::MAX;
        }
        let mut advantages: Vec<f32> = states.map(|state| self.advantage(&state)).collect();
        advantages.sort_by(|a, b| b.total_cmp(a));
        let first_excluded = (share * advantages.len() as f64) as usize;
        advantages.get(first_excluded).copied().unwrap_or(f32::MIN)
    }

    /// How much more testing is worth than skipping.
    fn advantage(&self, state: &State) -> f32 {
        let (hidden_layer, output_layer) =
            self.weights.split_at((DQN_INPUTS + 1) * DQN_HIDDEN_UNITS);
        let mut hidden = apply_layer(hidden_layer, state);
        for value in &mut hidden {
            *value = value.max(0.0);
        }
        let action_values = apply_layer(output_layer, &hidden);
        action_values[TEST_OUTPUT] - action_values[SKIP_OUTPUT]
    }
}

pub(super) fn state_of(example: &Example, risk: f32) -> State {
    std::array::from_fn(|index| match example.paper_inputs.get(index) {
        Some(input) => input / INPUT_SCALE,
        None => risk,
    })
}

fn apply_layer(parameters: &[f32], inputs: &[f32]) -> Vec<f32> {
    let output_count = parameters.len() / (inputs.len() + 1);
    let (weights, biases) = parameters.split_at(output_count * inputs.len());
    let mut outputs = Vec::with_capacity(output_count);
    for (row, bias) in weights.chunks(inputs.len()).zip(biases) {
        let products = row.iter().zip(inputs).map(|(weight, input)| weight * input);
        outputs.push(products.sum::<f32>() + bias);
    }
    outputs
}
