//! LM-CITO and its ablations. The worker trains; this file says on what.

use std::collections::BTreeMap;

use super::problem::scaled;
use super::{Problem, Settings, Solver};
use crate::backend::{Backend, Course, Training};
use crate::domain::{Error, Result};

/// A batch of episodes grows with the square of this.
const MOST_ACTIONS: usize = 4000;

/// The cheapest order of any episode, as the agent played it.
pub(super) fn order(
    problem: &Problem,
    settings: Settings,
    backend: &mut Backend,
) -> Result<(Vec<usize>, Course)> {
    backend.require()?;
    let aggregates = settings.solver != Solver::CdCito;
    let groups = if aggregates {
        alike(problem)
    } else {
        (0..problem.len()).map(|class| vec![class]).collect()
    };
    if groups.is_empty() {
        return Ok(Default::default());
    }
    if groups.len() > MOST_ACTIONS {
        let message = format!(
            "the learning solvers take up to {MOST_ACTIONS} classes, and this is {}",
            groups.len()
        );
        return Err(Error::input(message).hint("name a folder, or use --solver exact"));
    }
    let mut actions = vec![0; problem.len()];
    groups
        .iter()
        .enumerate()
        .for_each(|(action, group)| group.iter().for_each(|class| actions[*class] = action));
    let importance = scaled(&problem.importance);
    let priority = |group: &Vec<usize>| {
        group
            .iter()
            .map(|class| importance[*class] + problem.fault[*class])
            .sum::<f64>()
            / (2 * group.len()) as f64
    };
    let edges = problem.edges.iter().map(|edge| {
        (
            actions[edge.from],
            actions[edge.to],
            edge.cost as f32,
            edge.inherits,
        )
    });
    let trained = backend.order(Training {
        priorities: groups.iter().map(|group| priority(group) as f32).collect(),
        edges: edges.collect(),
        shapes_by_energy: settings.solver == Solver::LmCito,
        aggregates_states: aggregates,
        episodes: settings.episodes as usize,
        seconds: settings.time_limit.as_secs_f64(),
        seed: settings.seed,
    })?;
    let order: Vec<_> = trained
        .order
        .iter()
        .filter_map(|action| groups.get(*action))
        .flatten()
        .copied()
        .collect();
    if !problem.allows(&order) {
        return Err(
            Error::environment("the training diverged, and gave no valid order")
                .hint("try another --seed"),
        );
    }
    Ok((order, trained.course))
}

/// Action aggregation: classes with the same dependencies and dependents are placed together, most pressing first.
fn alike(problem: &Problem) -> Vec<Vec<usize>> {
    let mut ties = vec![Vec::new(); problem.len()];
    for edge in &problem.edges {
        ties[edge.from].push((edge.to, true, edge.inherits));
        ties[edge.to].push((edge.from, false, edge.inherits));
    }
    let (mut groups, priorities) = (BTreeMap::<_, Vec<_>>::new(), problem.priorities());
    for (class, mut ties) in ties.into_iter().enumerate() {
        ties.sort_unstable();
        groups.entry(ties).or_default().push(class);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_unstable();
    groups
        .iter_mut()
        .for_each(|group| group.sort_by(|a, b| priorities[*b].total_cmp(&priorities[*a])));
    groups
}

#[cfg(test)]
mod tests {
    use super::super::problem::Edge;
    use super::*;

    #[test]
    fn only_classes_with_the_same_ties_are_one_action() {
        let edges = [(1, false), (2, false), (3, true)].map(|(from, inherits)| Edge {
            from,
            to: 0,
            cost: 1.0,
            inherits,
        });
        let problem = Problem {
            edges: edges.into(),
            importance: vec![1.0, 0.1, 0.2, 0.1],
            fault: vec![0.0; 4],
        };
        assert_eq!(alike(&problem), [vec![0], vec![2, 1], vec![3]]);
    }
}
