//! The cycles themselves: one to show, and the dependencies that lie on most of them.

use std::collections::VecDeque;

use super::Problem;
use super::problem::{components, incidence};

/// Cycles are too many to list in a real tangle. Longer ones are left out once a search takes this many steps.
const STEPS: usize = 3_000_000;
const BREAKERS: usize = 5;

#[derive(Default)]
pub struct Census {
    pub cycles: usize,
    /// The most classes in a cycle that was counted; `None` if all were.
    pub longest: Option<usize>,
    /// Places among the edges, each with the cycles that it breaks beyond those before it.
    pub breakers: Vec<(usize, usize)>,
}

pub struct Cycles {
    problem: Problem,
    /// Of the edges that lie on a cycle.
    leaving: Vec<Vec<usize>>,
    entering: Vec<Vec<usize>>,
    largest_tangle: usize,
}

impl Cycles {
    pub fn of(problem: Problem) -> Self {
        let (parts, mut homes) = (
            components(problem.len(), &problem.edges),
            vec![0; problem.len()],
        );
        parts
            .iter()
            .enumerate()
            .for_each(|(home, part)| part.0.iter().for_each(|class| homes[*class] = home));
        let mut lists = incidence(problem.len(), &problem.edges);
        let is_inside =
            |edge: &usize| homes[problem.edges[*edge].from] == homes[problem.edges[*edge].to];
        lists
            .iter_mut()
            .flatten()
            .for_each(|edges| edges.retain(is_inside));
        let [leaving, entering] = lists;
        Self {
            problem,
            leaving,
            entering,
            largest_tangle: parts.iter().map(|part| part.0.len()).max().unwrap_or(0),
        }
    }

    /// For each class from `lowest` up that leads to `target`, the number of steps and the first one.
    fn ways_to(
        &self,
        target: usize,
        lowest: usize,
    ) -> rustc_hash::FxHashMap<usize, (usize, usize)> {
        let (mut ways, mut queue) = (
            rustc_hash::FxHashMap::default(),
            VecDeque::from([(target, 0)]),
        );
        while let Some((class, steps)) = queue.pop_front() {
            for &edge in &self.entering[class] {
                let from = self.problem.edges[edge].from;
                if from >= lowest && !ways.contains_key(&from) {
                    ways.insert(from, (steps + 1, edge));
                    queue.push_back((from, steps + 1));
                }
            }
        }
        ways
    }

    /// The edges of a shortest cycle from the class, by way of `first` if that is given. Empty if it is on none.
    pub fn through(&self, class: usize, first: Option<usize>) -> Vec<usize> {
        let ways = self.ways_to(class, 0);
        let onward = |class: usize| ways.get(&class).map(|way| way.1);
        let next = |edge: &usize| {
            Some(self.problem.edges[*edge].to)
                .filter(|to| *to != class)
                .and_then(onward)
        };
        std::iter::successors(
            first
                .filter(|edge| self.leaving[class].contains(edge))
                .or(onward(class)),
            next,
        )
        .collect()
    }

    pub fn census(&self) -> Census {
        let (mut cycles, mut counted, mut length) = (Vec::new(), 0, 2);
        while counted < self.largest_tangle {
            let Some(found) = self.up_to(length) else {
                break;
            };
            (cycles, counted, length) = (found, length, length + (length / 4).max(1));
        }
        let mut census = Census {
            cycles: cycles.len(),
            longest: Some(counted).filter(|most| *most < self.largest_tangle),
            breakers: Vec::new(),
        };
        let edges = &self.problem.edges;
        while !cycles.is_empty() && census.breakers.len() < BREAKERS {
            let mut counts = vec![0; edges.len()];
            cycles
                .iter()
                .flatten()
                .for_each(|edge| counts[*edge] += usize::from(!edges[*edge].inherits));
            let better = |a: &usize, b: &usize| {
                counts[*a]
                    .cmp(&counts[*b])
                    .then(edges[*b].cost.total_cmp(&edges[*a].cost))
            };
            let best = (0..edges.len()).max_by(better).expect("a cycle has edges");
            census.breakers.push((best, counts[best]));
            cycles.retain(|cycle| !cycle.contains(&best));
        }
        census
    }

    /// Each is found once, from its lowest class. `None` if that takes too long.
    fn up_to(&self, length: usize) -> Option<Vec<Vec<usize>>> {
        let (edges, mut cycles, mut steps) = (&self.problem.edges, Vec::new(), 0);
        let mut on_path = vec![false; self.problem.len()];
        for start in 0..self.problem.len() {
            let ways = self.ways_to(start, start);
            let (mut path, mut choices) = (Vec::<usize>::new(), vec![self.leaving[start].iter()]);
            while let Some(choice) = choices.last_mut() {
                steps = Some(steps + 1).filter(|steps| *steps < STEPS || length == 2)?;
                match choice.next().map(|edge| (*edge, edges[*edge].to)) {
                    Some((edge, to)) if to == start => {
                        steps += path.len();
                        cycles.push([&path[..], &[edge]].concat());
                    }
                    Some((edge, to))
                        if !on_path[to]
                            && ways.get(&to).is_some_and(|way| path.len() + way.0 < length) =>
                    {
                        on_path[to] = true;
                        path.push(edge);
                        choices.push(self.leaving[to].iter());
                    }
                    Some(_) => {}
                    None => {
                        choices.pop();
                        path.pop()
                            .into_iter()
                            .for_each(|edge| on_path[edges[edge].to] = false);
                    }
                }
            }
        }
        Some(cycles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class_order::problem::Edge;

    #[test]
    fn a_complete_graph_has_its_known_number_of_cycles() {
        let pairs = (0..5).flat_map(|from| {
            (0..5).map(move |to| Edge {
                from,
                to,
                cost: 1.0,
                inherits: false,
            })
        });
        let edges = pairs.filter(|edge| edge.from != edge.to).collect();
        let problem = Problem {
            edges,
            importance: vec![0.0; 5],
            fault: vec![0.0; 5],
        };
        let census = Cycles::of(problem).census();
        assert_eq!(
            (census.cycles, census.longest, census.breakers[0].1),
            (10 + 20 + 30 + 24, None, 1 + 3 + 6 + 6)
        );
    }
}
