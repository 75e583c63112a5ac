//! Measures how far the order moved when the graph was changed.

use super::variant::Variant;
use crate::class_order::edges::positions;
use crate::class_order::problem::Problem;
use crate::learn::metrics::mean;

/// How the new order differs from the old. Distances go from zero to one, and the other figures
/// are the new value less the old.
#[derive(Debug, Default)]
pub struct Shifts {
    /// The share of the pairs of classes that changed places with each other.
    pub kendall_distance: f64,
    pub cost: f64,
    pub stub_count: f64,
    /// The mean distance that an important class moved, as a share of the order's length.
    pub important_positions: f64,
    /// The same distance for the classes that are fault-prone after the change.
    pub fault_prone_positions: f64,
    pub reward: f64,
}

impl Shifts {
    pub(super) fn between(old: &Problem, variant: &Variant, new_order: &[usize]) -> Self {
        let new = &variant.problem;
        let old_order = variant.old_order;

        // Both of these are indexed by the classes' old numbers.
        let old_positions = positions(old_order);
        let new_positions = variant.positions_by_old_number(new_order);
        let distance_moved = |class: usize| {
            old_positions[class].abs_diff(new_positions[class]) as f64 / old.class_count() as f64
        };
        let important = old.important_classes().into_iter();
        let fault_prone_now = new.fault_prone_classes();
        let fault_prone = (0..old.class_count())
            .filter(|class| fault_prone_now.contains(&variant.new_numbers[*class]));

        let old_stub_count = old.broken_edges(old_order).len();
        let new_stub_count = new.broken_edges(new_order).len();
        Self {
            kendall_distance: kendall_distance(old_order, &new_positions),
            cost: new.cost(new_order) - old.cost(old_order),
            stub_count: new_stub_count as f64 - old_stub_count as f64,
            important_positions: mean(important.map(distance_moved)).unwrap_or(0.0),
            fault_prone_positions: mean(fault_prone.map(distance_moved)).unwrap_or(0.0),
            reward: reward(new, new_order) - reward(old, old_order),
        }
    }
}

fn kendall_distance(old_order: &[usize], new_positions: &[usize]) -> f64 {
    let mut reversed_pairs = 0_usize;
    for (position, &later) in old_order.iter().enumerate() {
        for &earlier in &old_order[..position] {
            if new_positions[earlier] > new_positions[later] {
                reversed_pairs += 1;
            }
        }
    }
    let all_pairs = old_order.len() * (old_order.len() - 1) / 2;
    reversed_pairs as f64 / all_pairs as f64
}

/// The paper's final reward, plus its reward for important and faulty classes, which counts for
/// more the earlier they come.
fn reward(problem: &Problem, order: &[usize]) -> f64 {
    let class_rewards = order.iter().enumerate().map(|(position, &class)| {
        let priority = (problem.importance[class] + problem.fault_probabilities[class]) / 2.0;
        let earliness = 1.0 - position as f64 / order.len() as f64;
        priority * earliness
    });
    1.0 / (1.0 + problem.cost(order)) + mean(class_rewards).unwrap_or(0.0)
}
