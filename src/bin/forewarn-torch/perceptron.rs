//! The test order paper's MLP, with scikit-learn's default shape, rate and penalty.

use tch::{Device, Kind, Reduction, Tensor};

use crate::network::{Network, matrix, values};

const HIDDEN: usize = 100;
const BATCH: usize = 200;
const STEPS: usize = 600;
const RATE: f64 = 1e-3;
const PENALTY: f64 = 1e-4;

pub fn classify(
    examples: &[Vec<f32>],
    labels: &[bool],
    queries: &[Vec<f32>],
    device: Device,
) -> Vec<f32> {
    if queries.is_empty() {
        return Vec::new();
    }
    let mut draw = fastrand::Rng::with_seed(1);
    let mut network = Network::new(
        &[examples[0].len(), HIDDEN, 1],
        Tensor::relu,
        &mut draw,
        device,
    );
    let (inputs, truth) = (
        matrix(examples, device),
        Tensor::from_slice(labels).to_kind(Kind::Float).to(device),
    );
    for _ in 0..STEPS {
        let rows: Vec<_> = (0..BATCH)
            .map(|_| draw.i64(0..labels.len() as i64))
            .collect();
        let rows = Tensor::from_slice(&rows).to(device);
        let logits = network
            .forward(&inputs.index_select(0, &rows))
            .squeeze_dim(1);
        let error = logits.binary_cross_entropy_with_logits::<Tensor>(
            &truth.index_select(0, &rows),
            None,
            None,
            Reduction::Mean,
        );
        let size = network.weights.square().sum(Kind::Float) * (PENALTY / 2.0 / BATCH as f64);
        network.descend(&(error + size), RATE);
    }
    values(&tch::no_grad(|| {
        network.forward(&matrix(queries, device)).sigmoid()
    }))
}
