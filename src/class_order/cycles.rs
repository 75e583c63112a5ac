//! Finds the cycles themselves: a shortest one through a class, or all up to some length.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::edges::{Edge, Incidence, components};

/// The edges of a graph, prepared for finding cycles. A cycle is given as the indices of its edges.
pub struct CycleFinder {
    edges: Vec<Edge>,
    /// This lists only the edges that lie on a cycle.
    incidence: Incidence,
    /// The number of classes in the largest component. No cycle is longer.
    pub(super) largest_component: usize,
}

/// The shortest way from a class to some target.
struct Way {
    edge_count: usize,
    first_edge: usize,
}

impl CycleFinder {
    pub(super) fn new(class_count: usize, edges: Vec<Edge>) -> Self {
        let mut component_of = vec![0; class_count];
        let mut largest_component = 0;
        for (index, component) in components(class_count, &edges).iter().enumerate() {
            largest_component = largest_component.max(component.classes.len());
            for &class in &component.classes {
                component_of[class] = index;
            }
        }
        let mut incidence = Incidence::new(class_count, &edges);
        for edges_at_class in incidence.leaving.iter_mut().chain(&mut incidence.entering) {
            edges_at_class
                .retain(|edge| component_of[edges[*edge].from] == component_of[edges[*edge].to]);
        }
        Self {
            edges,
            incidence,
            largest_component,
        }
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// A shortest cycle that starts at the class, or nothing if the class is on no cycle. It starts
    /// with `first_edge` if that is given, leaves the class and lies on a cycle.
    pub fn shortest_through(&self, class: usize, first_edge: Option<usize>) -> Vec<usize> {
        let ways = self.ways_to(class, 0);
        let mut next_edge = match first_edge {
            Some(edge) if self.incidence.leaving[class].contains(&edge) => Some(edge),
            _ => ways.get(&class).map(|way| way.first_edge),
        };
        let mut cycle = Vec::new();
        while let Some(edge) = next_edge {
            cycle.push(edge);
            let reached = self.edges[edge].to;
            if reached == class {
                break;
            }
            next_edge = ways.get(&reached).map(|way| way.first_edge);
        }
        cycle
    }

    /// Every cycle of at most `longest` edges, or `None` if listing them takes `step_limit` steps.
    ///
    /// Each cycle is found once, by a search from the class with the lowest number on it.
    pub(super) fn all_up_to(&self, longest: usize, step_limit: usize) -> Option<Vec<Vec<usize>>> {
        let mut cycles = Vec::new();
        let mut steps = 0;
        let mut is_on_path = vec![false; self.incidence.class_count()];
        for start in 0..self.incidence.class_count() {
            let ways_back = self.ways_to(start, start);
            let mut path: Vec<usize> = Vec::new();
            // For each class on the path, these are the edges that are still to be tried from it.
            let mut untried_edges = vec![self.incidence.leaving[start].iter()];
            while let Some(untried) = untried_edges.last_mut() {
                steps += 1;
                if steps >= step_limit {
                    return None;
                }
                let Some(&edge) = untried.next() else {
                    untried_edges.pop();
                    if let Some(last_edge) = path.pop() {
                        is_on_path[self.edges[last_edge].to] = false;
                    }
                    continue;
                };
                let next = self.edges[edge].to;
                if next == start {
                    steps += path.len();
                    cycles.push([&path[..], &[edge]].concat());
                } else if !is_on_path[next]
                    && let Some(way_back) = ways_back.get(&next)
                    && path.len() + way_back.edge_count < longest
                {
                    is_on_path[next] = true;
                    path.push(edge);
                    untried_edges.push(self.incidence.leaving[next].iter());
                }
            }
        }
        Some(cycles)
    }

    /// The way to `target` from each class that has one, among those numbered from `lowest` up.
    fn ways_to(&self, target: usize, lowest: usize) -> FxHashMap<usize, Way> {
        let mut ways = FxHashMap::default();
        let mut queue = VecDeque::from([(target, 0)]);
        while let Some((class, edges_to_target)) = queue.pop_front() {
            for &first_edge in &self.incidence.entering[class] {
                let from = self.edges[first_edge].from;
                if from >= lowest && !ways.contains_key(&from) {
                    let way = Way {
                        edge_count: edges_to_target + 1,
                        first_edge,
                    };
                    queue.push_back((from, way.edge_count));
                    ways.insert(from, way);
                }
            }
        }
        ways
    }
}
