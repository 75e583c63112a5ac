//! A fully connected network that is trained with Adam.
//!
//! Its weights are one flat tensor, which makes a training step a few large operations. The
//! optimizer is written out here because the state of tch's cannot be saved.

use rand::Rng;
use rand::rngs::SmallRng;
use tch::{Device, Tensor};

use crate::tensors::vector;

// These are Adam's usual settings, which its paper calls beta 1, beta 2 and epsilon.
const GRADIENT_DECAY: f64 = 0.9;
const SQUARED_GRADIENT_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// The function that follows each layer but the last.
type Activation = fn(&Tensor) -> Tensor;

pub struct Network {
    /// The number of inputs, followed by the number of units in each layer.
    widths: Vec<i64>,
    activation: Activation,
    /// Each layer in turn, as a row of weights for each of its outputs, followed by its biases.
    pub weights: Tensor,
    pub mean_gradient: Tensor,
    pub mean_squared_gradient: Tensor,
    /// How many training steps it has taken.
    pub steps: i32,
}

/// Flat weights that have been cut into layers, so that many calls can share that work.
pub struct Layers {
    layers: Vec<Linear>,
    activation: Activation,
}

struct Linear {
    weights: Tensor,
    biases: Tensor,
}

impl Network {
    /// Draws weights as PyTorch does for a linear layer. They come from the given generator and not
    /// from libtorch's, so that every device starts alike.
    pub fn new(
        widths: &[usize],
        activation: Activation,
        rng: &mut SmallRng,
        device: Device,
    ) -> Self {
        let mut weights = Vec::new();
        for &[inputs, outputs] in widths.array_windows() {
            let bound = (inputs as f32).sqrt().recip();
            let count = (inputs + 1) * outputs;
            weights.extend((0..count).map(|_| rng.gen_range(-bound..bound)));
        }
        let weights = vector(&weights, device);
        Self {
            widths: widths.iter().map(|&width| width as i64).collect(),
            activation,
            mean_gradient: weights.zeros_like(),
            mean_squared_gradient: weights.zeros_like(),
            weights: weights.set_requires_grad(true),
            steps: 0,
        }
    }

    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        self.layers().forward(inputs)
    }

    pub fn layers(&self) -> Layers {
        self.layers_with(&self.weights)
    }

    /// Returns a network of this shape with other weights.
    pub fn layers_with(&self, flat_weights: &Tensor) -> Layers {
        let mut sizes = Vec::new();
        for &[inputs, outputs] in self.widths.array_windows() {
            sizes.extend([inputs * outputs, outputs]);
        }
        let parts = flat_weights.split_with_sizes(sizes, 0);
        let (pairs, _) = parts.as_chunks();
        let mut layers = Vec::new();
        for ([weights, biases], &inputs) in pairs.iter().zip(&self.widths) {
            layers.push(Linear {
                weights: weights.view([-1, inputs]),
                biases: biases.shallow_clone(),
            });
        }
        Layers {
            layers,
            activation: self.activation,
        }
    }

    /// Takes one step of Adam to lower the loss.
    pub fn minimize(&mut self, loss: &Tensor, learning_rate: f64) {
        let gradient = Tensor::run_backward(&[loss], &[&self.weights], false, false).remove(0);
        let _no_gradients = tch::no_grad_guard();
        self.steps += 1;
        update_mean(&mut self.mean_gradient, &gradient, GRADIENT_DECAY);
        update_mean(
            &mut self.mean_squared_gradient,
            &gradient.square(),
            SQUARED_GRADIENT_DECAY,
        );
        // Both means start at zero, so the early ones are too small by these factors.
        let gradient_bias = 1.0 - GRADIENT_DECAY.powi(self.steps);
        let squared_gradient_bias = 1.0 - SQUARED_GRADIENT_DECAY.powi(self.steps);
        let scale = (&self.mean_squared_gradient / squared_gradient_bias).sqrt() + EPSILON;
        self.weights -= &self.mean_gradient * (learning_rate / gradient_bias) / scale;
    }
}

fn update_mean(mean: &mut Tensor, latest: &Tensor, decay: f64) {
    // This works in place, and returns the same tensor.
    let _ = mean.lerp_(latest, 1.0 - decay);
}

impl Layers {
    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        let (first, rest) = self.layers.split_first().expect("there is a layer");
        let mut values = first.apply(inputs);
        for layer in rest {
            values = layer.apply(&(self.activation)(&values));
        }
        values
    }
}

impl Linear {
    fn apply(&self, inputs: &Tensor) -> Tensor {
        inputs.linear(&self.weights, Some(&self.biases))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use tch::Kind;
    use tch::nn::{self, OptimizerConfig};

    use super::*;
    use crate::tensors::matrix;

    #[test]
    fn steps_equal_those_of_libtorchs_adam() {
        const LEARNING_RATE: f64 = 0.01;
        let mut rng = SmallRng::seed_from_u64(1);
        let mut network = Network::new(&[2, 3, 1], Tensor::tanh, &mut rng, Device::Cpu);
        let store = nn::VarStore::new(Device::Cpu);
        let reference_weights = store.root().var_copy("weights", &network.weights);
        let mut reference_adam = nn::Adam::default().build(&store, LEARNING_RATE).unwrap();
        let inputs = matrix(&[[1.0, -2.0], [0.5, 3.0]], Device::Cpu);
        let loss_of = |layers: Layers| layers.forward(&inputs).square().sum(Kind::Float);
        for _ in 0..20 {
            reference_adam.backward_step(&loss_of(network.layers_with(&reference_weights)));
            network.minimize(&loss_of(network.layers()), LEARNING_RATE);
        }
        assert!(
            network
                .weights
                .allclose(&reference_weights, 1e-4, 1e-5, false)
        );
    }
}
