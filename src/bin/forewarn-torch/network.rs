//! A fully connected network with Adam. Its weights are one flat tensor, which makes a step a few large
//! operations. The optimizer is written out because tch's cannot be saved.

use tch::{Device, Kind, Tensor};

const FADING: [f64; 2] = [0.9, 0.999];

pub struct Network {
    layers: Vec<i64>,
    activation: fn(&Tensor) -> Tensor,
    pub weights: Tensor,
    pub moments: [Tensor; 2],
    pub steps: i32,
}

impl Network {
    /// Drawn as PyTorch draws a linear layer, but from our generator, so that every device starts alike.
    pub fn new(
        layers: &[usize],
        activation: fn(&Tensor) -> Tensor,
        draw: &mut fastrand::Rng,
        device: Device,
    ) -> Self {
        let bounds = layers
            .windows(2)
            .flat_map(|pair| vec![(pair[0] as f32).sqrt().recip(); (pair[0] + 1) * pair[1]]);
        let weights: Vec<_> = bounds
            .map(|bound| bound * (2.0 * draw.f32() - 1.0))
            .collect();
        let weights = Tensor::from_slice(&weights).to(device);
        Self {
            layers: layers.iter().map(|size| *size as i64).collect(),
            activation,
            moments: [weights.zeros_like(), weights.zeros_like()],
            weights: weights.set_requires_grad(true),
            steps: 0,
        }
    }

    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        self.with_weights(&self.weights)(inputs)
    }

    pub fn with_weights(&self, weights: &Tensor) -> impl Fn(&Tensor) -> Tensor + use<> {
        let sizes: Vec<_> = self
            .layers
            .windows(2)
            .flat_map(|pair| [pair[0] * pair[1], pair[1]])
            .collect();
        let (parts, activation) = (weights.split_with_sizes(sizes, 0), self.activation);
        let layer = |(part, inputs): (&[Tensor], &i64)| {
            (part[0].view([-1, *inputs]), part[1].shallow_clone())
        };
        let layers: Vec<_> = parts.chunks(2).zip(&self.layers).map(layer).collect();
        move |inputs| {
            let first = inputs.linear(&layers[0].0, Some(&layers[0].1));
            layers[1..].iter().fold(first, |values, (weights, biases)| {
                activation(&values).linear(weights, Some(biases))
            })
        }
    }

    pub fn descend(&mut self, loss: &Tensor, rate: f64) {
        let gradient = Tensor::run_backward(&[loss], &[&self.weights], false, false).remove(0);
        let _no_gradients = tch::no_grad_guard();
        self.steps += 1;
        let [mean, square] = &mut self.moments;
        let _in_place = (
            mean.lerp_(&gradient, 1.0 - FADING[0]),
            square.lerp_(&gradient.square(), 1.0 - FADING[1]),
        );
        let [mean_bias, square_bias] = FADING.map(|fading| 1.0 - fading.powi(self.steps));
        self.weights -= &*mean * (rate / mean_bias) / ((&*square / square_bias).sqrt() + 1e-8);
    }
}

pub fn matrix<T: AsRef<[f32]>>(rows: &[T], device: Device) -> Tensor {
    let values: Vec<_> = rows.iter().flat_map(|row| row.as_ref()).copied().collect();
    Tensor::from_slice(&values)
        .view([rows.len() as i64, -1])
        .to(device)
}

pub fn values(tensor: &Tensor) -> Vec<f32> {
    Vec::try_from(
        tensor
            .detach()
            .to_kind(Kind::Float)
            .flatten(0, -1)
            .to(Device::Cpu),
    )
    .expect("it is flat")
}

#[cfg(test)]
mod tests {
    use tch::nn::{self, OptimizerConfig};

    use super::*;

    #[test]
    fn steps_equal_those_of_libtorchs_adam() {
        let mut ours = Network::new(
            &[2, 3, 1],
            Tensor::tanh,
            &mut fastrand::Rng::with_seed(1),
            Device::Cpu,
        );
        let store = nn::VarStore::new(Device::Cpu);
        let theirs = store.root().var_copy("weights", &ours.weights);
        let mut adam = nn::Adam::default().build(&store, 0.01).unwrap();
        let inputs = matrix(&[[1.0, -2.0], [0.5, 3.0]], Device::Cpu);
        for _ in 0..20 {
            adam.backward_step(
                &ours.with_weights(&theirs)(&inputs)
                    .square()
                    .sum(Kind::Float),
            );
            ours.descend(&ours.forward(&inputs).square().sum(Kind::Float), 0.01);
        }
        assert!(ours.weights.allclose(&theirs, 1e-4, 1e-5, false));
    }
}
