//! Training steps for the selector's deep Q-network, with the authors' settings.

use tch::{Device, Reduction, Tensor};

use crate::network::{Network, matrix, values};
use crate::protocol::{Agent, DQN_LAYERS, Transition};

const RATE: f64 = 1e-3;
const DISCOUNT: f32 = 0.95;
const TARGET_SYNC: i32 = 100;

pub fn teach(agent: Option<Agent>, batches: &[Vec<Transition>], device: Device) -> Agent {
    let tensor = |values: &[f32]| Tensor::from_slice(values).to(device);
    let mut network = Network::new(
        &DQN_LAYERS,
        Tensor::relu,
        &mut fastrand::Rng::with_seed(1),
        device,
    );
    let mut target = network.weights.detach().copy();
    if let Some(agent) = agent {
        (network.weights, target) = (
            tensor(&agent.weights).set_requires_grad(true),
            tensor(&agent.target),
        );
        (network.moments, network.steps) =
            (agent.moments.map(|moment| tensor(&moment)), agent.steps);
    }
    for (done, batch) in batches.iter().enumerate() {
        if done % 500 == 499 {
            crate::report("Training the selector", done, batches.len());
        }
        let column =
            |value: fn(&Transition) -> f32| tensor(&batch.iter().map(value).collect::<Vec<_>>());
        let states = |state: fn(&Transition) -> _| {
            matrix(&batch.iter().map(state).collect::<Vec<_>>(), device)
        };
        let best_next =
            network.with_weights(&target)(&states(|step| step.next.unwrap_or_default()))
                .amax(1, false);
        let wanted = column(|step| step.reward)
            + column(|step| step.next.map_or(0.0, |_| DISCOUNT)) * best_next;
        let actions = Tensor::from_slice(
            &batch
                .iter()
                .map(|step| i64::from(step.tested))
                .collect::<Vec<_>>(),
        );
        let taken = network.forward(&states(|step| step.state)).gather(
            1,
            &actions.to(device).unsqueeze(1),
            false,
        );
        network.descend(
            &taken.squeeze_dim(1).mse_loss(&wanted, Reduction::Mean),
            RATE,
        );
        if network.steps % TARGET_SYNC == 0 {
            target = network.weights.detach().copy();
        }
    }
    let (weights, moments) = (
        values(&network.weights),
        network.moments.each_ref().map(values),
    );
    Agent {
        weights,
        target: values(&target),
        moments,
        steps: network.steps,
    }
}
