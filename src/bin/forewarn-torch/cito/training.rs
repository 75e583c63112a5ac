//! The training loop, which plays batches of episodes and keeps the best order of any.

use std::time::Instant;

use tch::Device;

use super::actor_critic::ActorCritic;
use super::environment::{Environment, Episodes};
use crate::device;
use crate::protocol::{ConvergencePoint, LearnedOrder, OrderTask, TrainingReport};
use crate::replies::send_progress;

/// The weight of an episode's return beside its cost. It is so small that it only decides between
/// orders that cost the same.
const TIE_BREAK_WEIGHT: f64 = 1e-4;
/// The report has about this many points of convergence at most.
const MAX_CONVERGENCE_POINTS: usize = 100;

/// How large a batch of episodes may be.
struct BatchLimit {
    episodes: usize,
    /// The most numbers in all the states of its episodes.
    state_numbers: usize,
}

const CPU_BATCH_LIMIT: BatchLimit = BatchLimit {
    episodes: 64,
    state_numbers: 1 << 22,
};
const GPU_BATCH_LIMIT: BatchLimit = BatchLimit {
    episodes: 256,
    state_numbers: 1 << 27,
};
/// Episodes are compared with the others of their batch, so there must be another.
const MIN_BATCH_EPISODES: usize = 2;

/// The best order that has been played.
struct BestOrder {
    order: Vec<usize>,
    cost: f64,
    /// A higher merit is better. It is minus the cost, with the return to break ties.
    merit: f64,
}

/// Trains until the episodes or the time run out, or until an order costs nothing.
pub fn learn_order(task: &OrderTask, device: Device) -> LearnedOrder {
    let started = Instant::now();
    tch::manual_seed(task.seed.into());
    let classes = task.priorities.len();
    let batch_size = batch_size(classes, device);
    let environment = Environment::new(task, device);
    let mut agent = ActorCritic::new(task, device);
    let mut best_so_far = None;
    let mut report = TrainingReport {
        device: device::name(device),
        ..TrainingReport::default()
    };
    loop {
        let episodes = agent.play(&environment, batch_size);
        let best = best_of(&episodes, best_so_far);
        agent.learn_from(&episodes, share_done(task, &report));

        report.episodes += batch_size;
        report.steps = report.episodes * classes;
        report.seconds = started.elapsed().as_secs_f64();
        let has_episodes_left = report.episodes < task.episodes;
        report.timed_out = has_episodes_left && report.seconds >= task.seconds;
        add_convergence_point(&mut report, &episodes, best.cost, task);

        let can_improve = best.cost > 0.0;
        if !has_episodes_left || report.timed_out || !can_improve {
            report.convergence = thinned(report.convergence);
            return LearnedOrder {
                order: best.order,
                report,
            };
        }
        best_so_far = Some(best);
    }
}

fn batch_size(classes: usize, device: Device) -> usize {
    let limit = match device {
        Device::Cpu => CPU_BATCH_LIMIT,
        _ => GPU_BATCH_LIMIT,
    };
    // An episode has a state for each class, with a number for each class.
    let fitting = limit.state_numbers / (classes * classes);
    fitting.clamp(MIN_BATCH_EPISODES, limit.episodes)
}

/// Returns the best order of these episodes, or the earlier one if that is no worse.
fn best_of(episodes: &Episodes, earlier: Option<BestOrder>) -> BestOrder {
    let merits = episodes.returns.select(1, 0) * TIE_BREAK_WEIGHT - &episodes.costs;
    let (merit, episode) = merits.max_dim(0, false);
    let merit = merit.double_value(&[]);
    // A network that has diverged gives a merit that is not a number.
    if let Some(earlier) = earlier
        && (merit <= earlier.merit || merit.is_nan())
    {
        return earlier;
    }
    let episode = episode.int64_value(&[]);
    let order = Vec::<i64>::try_from(episodes.actions.get(episode)).expect("an order is flat");
    BestOrder {
        order: order.into_iter().map(|class| class as usize).collect(),
        cost: episodes.costs.double_value(&[episode]),
        merit,
    }
}

/// Returns the share of the episodes or of the time that has been used, whichever is larger.
fn share_done(task: &OrderTask, report: &TrainingReport) -> f64 {
    let share_of_episodes = report.episodes as f64 / task.episodes as f64;
    let share_of_time = report.seconds / task.seconds;
    share_of_episodes.max(share_of_time)
}

/// Adds the costs after this batch to the report, and shows them as progress.
fn add_convergence_point(
    report: &mut TrainingReport,
    episodes: &Episodes,
    best: f64,
    task: &OrderTask,
) {
    let mean = episodes.costs.mean(None).double_value(&[]);
    report.convergence.push(ConvergencePoint {
        episodes: report.episodes,
        mean,
        best,
    });
    let device = &report.device;
    let activity = format!("Training on {device}: best OCplx {best:.3}, mean {mean:.3}");
    send_progress(&activity, report.episodes.min(task.episodes), task.episodes);
}

/// Keeps evenly spaced points, and the last one.
fn thinned(points: Vec<ConvergencePoint>) -> Vec<ConvergencePoint> {
    let last = points.len() - 1;
    let spacing = points.len().div_ceil(MAX_CONVERGENCE_POINTS);
    let mut kept = Vec::new();
    for (index, point) in points.into_iter().enumerate() {
        if index % spacing == 0 || index == last {
            kept.push(point);
        }
    }
    kept
}
