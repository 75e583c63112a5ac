//! LM-CITO and its ablations: advantage actor-critic over class orders.

mod environment;

use std::time::Instant;

use environment::{Environment, Episodes};
use tch::{Device, Reduction, Tensor};

use crate::network::Network;
use crate::protocol::{Course, Milestone, Trained, Training};

const HIDDEN: usize = 64;
/// The paper's rate of 0.0001 needs its 200,000 episodes. Its discount of 0.8 makes the agent greedy, so there is none.
const RATE: f64 = 5e-3;
/// The weight of the policy's entropy at the start. It fades to nothing.
const CURIOSITY: f64 = 0.7;
/// Of two orders that cost the same, the one with the higher return is kept.
const TIE_BREAK: f64 = 1e-4;
/// The episodes in a batch and the numbers in its states, at most: on a CPU, and on a GPU.
const BATCH_LIMITS: [(usize, usize); 2] = [(64, 1 << 22), (256, 1 << 27)];
/// States are aggregated in this last share of the training, where neighbours' values differ by less than that.
const LATE: f64 = 0.1;
const STEADY: f64 = 0.05;
const MILESTONES: usize = 100;

pub fn train(training: &Training, device: Device) -> Trained {
    let (started, classes) = (Instant::now(), training.priorities.len());
    tch::manual_seed(training.seed.into());
    let mut draw = fastrand::Rng::with_seed(training.seed.into());
    let environment = Environment::new(training, device);
    let mut actor = Network::new(
        &[classes, HIDDEN, HIDDEN, classes],
        Tensor::tanh,
        &mut draw,
        device,
    );
    let mut critic = Network::new(
        &[classes, HIDDEN, HIDDEN, 1],
        Tensor::tanh,
        &mut draw,
        device,
    );
    let (most_episodes, most_numbers) = BATCH_LIMITS[usize::from(device != Device::Cpu)];
    let batch = (most_numbers / (classes * classes)).clamp(2, most_episodes);

    let (mut order, mut best, mut best_merit) = (Vec::new(), 0.0, 0.0);
    let mut course = Course {
        device: crate::device::name(device),
        ..Course::default()
    };
    while order.is_empty()
        || (course.episodes < training.episodes && !course.timed_out && best > 0.0)
    {
        let played =
            tch::no_grad(|| environment.play(batch as i64, actor.with_weights(&actor.weights)));
        let returns = played.rewards.flip(1).cumsum(1, None).flip(1);
        let (merit, episode) = (returns.select(1, 0) * TIE_BREAK - &played.costs).max_dim(0, false);
        let (merit, episode) = (merit.double_value(&[]), episode.int64_value(&[]));
        if order.is_empty() || merit > best_merit {
            (best, best_merit) = (played.costs.double_value(&[episode]), merit);
            order = Vec::<i64>::try_from(played.actions.get(episode)).expect("it is flat");
        }
        let progress = (course.episodes as f64 / training.episodes as f64)
            .max(course.seconds / training.seconds);
        learn(
            &mut actor,
            &mut critic,
            &played,
            &returns,
            progress,
            training.aggregates_states,
        );

        (course.episodes, course.seconds) =
            (course.episodes + batch, started.elapsed().as_secs_f64());
        course.timed_out =
            course.seconds >= training.seconds && course.episodes < training.episodes;
        let mean = played.costs.mean(None).double_value(&[]);
        course.convergence.push(Milestone {
            episodes: course.episodes,
            mean,
            best,
        });
        let activity = format!(
            "Training on {}: best OCplx {best:.3}, mean {mean:.3}",
            course.device
        );
        crate::report(
            &activity,
            course.episodes.min(training.episodes),
            training.episodes,
        );
    }
    course.steps = course.episodes * classes;
    let (last, every) = (
        course.convergence.len() - 1,
        course.convergence.len().div_ceil(MILESTONES),
    );
    let mut numbers = 0..;
    course.convergence.retain(|_| {
        numbers
            .next()
            .is_some_and(|number| number % every == 0 || number == last)
    });
    Trained {
        order: order.into_iter().map(|class| class as usize).collect(),
        course,
    }
}

fn learn(
    actor: &mut Network,
    critic: &mut Network,
    played: &Episodes,
    returns: &Tensor,
    progress: f64,
    aggregates_states: bool,
) {
    let aggregates = aggregates_states && progress > 1.0 - LATE;
    let values = critic.forward(&played.states).squeeze_dim(2);
    let advantages = returns
        - if aggregates {
            aggregated(&values.detach())
        } else {
            values.detach()
        };
    // Step by step, since the critic's error at a step is much the same in every episode.
    let advantages = &advantages - advantages.mean_dim(0, true, None);
    let advantages = &advantages / (advantages.std(true) + 1e-8);
    let log_chances = (actor.forward(&played.states) + &played.masks).log_softmax(2, None);
    let taken = log_chances
        .gather(2, &played.actions.unsqueeze(2), false)
        .squeeze_dim(2);
    let entropy = -(log_chances.softmax(2, None) * &log_chances).sum_dim_intlist(2, false, None);
    let gain = taken * advantages + entropy * (CURIOSITY * (1.0 - progress).max(0.0).powi(2));
    actor.descend(&-gain.mean(None), RATE);
    critic.descend(&values.mse_loss(returns, Reduction::Mean), RATE);
}

/// Where the values of three states in a row barely differ, the middle one takes their mean.
fn aggregated(values: &Tensor) -> Tensor {
    let windows = values.replication_pad1d([1, 1]).unfold(1, 3, 1);
    let is_steady = (windows.amax(2, false) - windows.amin(2, false)).lt(STEADY);
    windows
        .mean_dim(2, false, None)
        .where_self(&is_steady, values)
}
