//! The multi-layer perceptron of the test order paper, with scikit-learn's default shape, learning
//! rate and penalty.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use tch::{Device, Kind, Reduction, Tensor};

use crate::network::Network;
use crate::tensors::{matrix, to_floats, vector};

const HIDDEN_UNITS: usize = 100;
const BATCH_SIZE: usize = 200;
const TRAINING_STEPS: usize = 600;
const LEARNING_RATE: f64 = 1e-3;
const L2_PENALTY: f64 = 1e-4;
const SEED: u64 = 1;

/// Trains on the examples, and returns each query's chance of being positive.
pub fn classify(
    examples: &[Vec<f32>],
    labels: &[bool],
    queries: &[Vec<f32>],
    device: Device,
) -> Vec<f32> {
    if queries.is_empty() {
        return Vec::new();
    }
    let network = train(examples, labels, device);
    let chances = tch::no_grad(|| network.forward(&matrix(queries, device)).sigmoid());
    to_floats(&chances)
}

fn train(examples: &[Vec<f32>], labels: &[bool], device: Device) -> Network {
    let mut rng = SmallRng::seed_from_u64(SEED);
    let widths = [examples[0].len(), HIDDEN_UNITS, 1];
    let mut network = Network::new(&widths, Tensor::relu, &mut rng, device);
    let inputs = matrix(examples, device);
    let targets = vector(labels, device).to_kind(Kind::Float);
    for _ in 0..TRAINING_STEPS {
        let rows: Vec<i64> = (0..BATCH_SIZE)
            .map(|_| rng.gen_range(0..labels.len() as i64))
            .collect();
        let rows = vector(&rows, device);
        let batch_inputs = inputs.index_select(0, &rows);
        let batch_targets = targets.index_select(0, &rows);
        network.minimize(
            &loss(&network, &batch_inputs, &batch_targets),
            LEARNING_RATE,
        );
    }
    network
}

fn loss(network: &Network, inputs: &Tensor, targets: &Tensor) -> Tensor {
    let logits = network.forward(inputs).squeeze_dim(1);
    let error =
        logits.binary_cross_entropy_with_logits::<Tensor>(targets, None, None, Reduction::Mean);
    let squared_weights = network.weights.square().sum(Kind::Float);
    error + squared_weights * (L2_PENALTY / 2.0 / BATCH_SIZE as f64)
}
