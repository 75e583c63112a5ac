//! The trained selector. Following it takes a thousand multiplications, and no libtorch.

use serde::{Deserialize, Serialize};

use crate::backend::DQN_LAYERS;
use crate::domain::Advice;
use crate::risk::Example;

pub(super) type State = [f32; DQN_LAYERS[0]];

/// Brings the features, which are logarithms, near the size of a probability.
const FEATURE_SCALE: f32 = 8.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    weights: Vec<f32>,
    /// By how much testing must beat skipping.
    bar: f32,
}

impl Policy {
    /// With a `share` to keep to, the bar is the one that lets that share of the `recent` states pass.
    pub(super) fn new(
        weights: Vec<f32>,
        recent: impl Iterator<Item = State>,
        share: Option<f64>,
    ) -> Self {
        let policy = Self { weights, bar: 0.0 };
        let Some(share) = share else { return policy };
        let mut advantages: Vec<_> = recent.map(|state| policy.advantage(&state)).collect();
        advantages.sort_by(|a, b| b.total_cmp(a));
        let bar = advantages
            .get((share * advantages.len() as f64) as usize)
            .copied()
            .unwrap_or(f32::MIN);
        Self {
            bar: if share == 0.0 { f32::MAX } else { bar },
            ..policy
        }
    }

    pub fn advice(&self, example: &Example, risk: f32) -> Advice {
        let is_worth_it = example.changes_code && self.advantage(&state(example, risk)) > self.bar;
        if is_worth_it {
            Advice::GenerateTests
        } else {
            Advice::Skip
        }
    }

    fn advantage(&self, state: &State) -> f32 {
        let (first, second) = self.weights.split_at((DQN_LAYERS[0] + 1) * DQN_LAYERS[1]);
        let hidden: Vec<_> = layer(first, state).map(|value| value.max(0.0)).collect();
        let values: Vec<_> = layer(second, &hidden).collect();
        values[1] - values[0]
    }
}

pub(super) fn state(example: &Example, risk: f32) -> State {
    std::array::from_fn(|input| {
        example
            .paper_inputs
            .get(input)
            .map_or(risk, |feature| feature / FEATURE_SCALE)
    })
}

fn layer(parameters: &[f32], inputs: &[f32]) -> impl Iterator<Item = f32> {
    let (weights, biases) =
        parameters.split_at(parameters.len() / (inputs.len() + 1) * inputs.len());
    let rows = weights.chunks(inputs.len()).zip(biases);
    rows.map(move |(row, bias)| {
        row.iter()
            .zip(inputs)
            .map(|(weight, input)| weight * input)
            .sum::<f32>()
            + bias
    })
}
