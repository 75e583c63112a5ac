//! LM-CITO and its ablations. A [`Trainer`] does the learning, and this file says on what.
//!
//! In each episode an agent builds an order. Each of its actions places one group of classes.

use std::collections::{BTreeMap, BTreeSet};

use super::problem::{Problem, scaled_to_one};
use super::settings::{Settings, Solver};
use super::solution::Solution;
use crate::backend::{LearnedOrder, OrderEdge, OrderTask, TrainingReport};
use crate::domain::{Error, Result};

/// The memory for a batch of episodes grows with the square of the number of actions.
const MOST_ACTIONS: usize = 4000;

/// Trains the agent of a learning solver.
pub trait Trainer {
    /// Fails if nothing can be trained on this machine.
    fn check_available(&self) -> Result<()>;

    fn train(&mut self, task: OrderTask) -> Result<LearnedOrder>;
}

/// Gives the cheapest order of any episode, as the agent played it.
pub(super) fn solve(
    problem: &Problem,
    settings: Settings,
    trainer: &mut impl Trainer,
) -> Result<Solution> {
    trainer.check_available()?;
    let groups = if aggregates(settings.solver) {
        interchangeable_groups(problem)
    } else {
        (0..problem.class_count())
            .map(|class| vec![class])
            .collect()
    };
    if groups.is_empty() {
        return Ok(solution(problem, Vec::new(), TrainingReport::default()));
    }
    if groups.len() > MOST_ACTIONS {
        let message = format!(
            "the learning solvers take up to {MOST_ACTIONS} classes, and this is {}",
            groups.len()
        );
        return Err(Error::input(message).hint("name a folder, or use --solver exact"));
    }

    let learned = trainer.train(training_task(problem, &groups, settings))?;
    let mut order = Vec::new();
    for &action in &learned.order {
        if let Some(group) = groups.get(action) {
            order.extend(group);
        }
    }
    if !problem.allows(&order) {
        let error = Error::environment("the training diverged, and gave no valid order");
        return Err(error.hint("try another --seed"));
    }
    Ok(solution(problem, order, learned.report))
}

fn aggregates(solver: Solver) -> bool {
    solver != Solver::CdCito
}

fn solution(problem: &Problem, order: Vec<usize>, report: TrainingReport) -> Solution {
    Solution {
        timed_out: report.timed_out,
        training: Some(report),
        ..Solution::new(problem, order, problem.reduced().unavoidable_cost)
    }
}

/// Restates the problem with one action for each group.
fn training_task(problem: &Problem, groups: &[Vec<usize>], settings: Settings) -> OrderTask {
    let importance = scaled_to_one(&problem.importance);
    let mut action_of = vec![0; problem.class_count()];
    let mut priorities = Vec::new();
    for (action, group) in groups.iter().enumerate() {
        let mut total = 0.0;
        for &class in group {
            action_of[class] = action;
            total += importance[class] + problem.fault_probabilities[class];
        }
        priorities.push((total / (2 * group.len()) as f64) as f32);
    }
    let edges = problem.edges.iter().map(|edge| OrderEdge {
        from: action_of[edge.from],
        to: action_of[edge.to],
        cost: edge.cost as f32,
        inherits: edge.inherits,
    });
    OrderTask {
        priorities,
        edges: edges.collect(),
        shapes_by_energy: settings.solver == Solver::LmCito,
        aggregates_states: aggregates(settings.solver),
        episodes: settings.episodes as usize,
        seconds: settings.time_limit.as_secs_f64(),
        seed: settings.seed,
    }
}

/// The paper's action aggregation. Classes with the same dependencies and dependents are placed
/// together, with those of the highest priority first.
fn interchangeable_groups(problem: &Problem) -> Vec<Vec<usize>> {
    let mut classes_by_neighbours: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (class, neighbours) in neighbours_of_each(problem).into_iter().enumerate() {
        classes_by_neighbours
            .entry(neighbours)
            .or_default()
            .push(class);
    }
    let mut groups: Vec<_> = classes_by_neighbours.into_values().collect();
    groups.sort_unstable();
    let priorities = problem.priorities();
    for group in &mut groups {
        group.sort_by(|left, right| priorities[*right].total_cmp(&priorities[*left]));
    }
    groups
}

/// An edge as one of its ends sees it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Neighbour {
    Dependency { class: usize, inherits: bool },
    Dependent { class: usize, inherits: bool },
}

fn neighbours_of_each(problem: &Problem) -> Vec<BTreeSet<Neighbour>> {
    let mut neighbours = vec![BTreeSet::new(); problem.class_count()];
    for edge in &problem.edges {
        neighbours[edge.from].insert(Neighbour::Dependency {
            class: edge.to,
            inherits: edge.inherits,
        });
        neighbours[edge.to].insert(Neighbour::Dependent {
            class: edge.from,
            inherits: edge.inherits,
        });
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class_order::edges::Edge;

    #[test]
    fn only_classes_with_the_same_edges_are_one_action() {
        let edge_to_first = |from, inherits| Edge {
            from,
            to: 0,
            cost: 1.0,
            inherits,
        };
        let problem = Problem {
            edges: vec![
                edge_to_first(1, false),
                edge_to_first(2, false),
                edge_to_first(3, true),
            ],
            importance: vec![1.0, 0.1, 0.2, 0.1],
            fault_probabilities: vec![0.0; 4],
        };
        let expected = [vec![0], vec![2, 1], vec![3]];
        assert_eq!(interchangeable_groups(&problem), expected);
    }
}
