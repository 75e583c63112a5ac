//! Finds the cycles that an answer of the linear program does not break.
//!
//! The answer gives each edge a share of being broken. A cycle is violated if the shares of its
//! edges come to less than one, so with the shares as lengths this is a search for short cycles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::deadline::Deadline;
use super::edges::{Edge, Incidence};

/// A share, or a sum of shares, that is nearer than this to a whole number counts as whole.
pub const SHARE_TOLERANCE: f64 = 1e-6;

/// The length of an edge that is wholly broken. Lengths are whole numbers, and each edge is one
/// longer than its share makes it, so that cycles of few edges are preferred.
const BROKEN_LENGTH: f64 = 1e9;

/// A cycle is violated if it is shorter than this.
const LENGTH_LIMIT: u64 = ((1.0 - 2.0 * SHARE_TOLERANCE) * BROKEN_LENGTH) as u64;

/// Gives the shortest cycle through each edge, if it is violated, as the sorted indices of its
/// edges. Those with the fewest edges come first. Some are missing if the deadline passes.
pub fn find(
    edges: &[Edge],
    incidence: &Incidence,
    shares: &[f64],
    deadline: &Deadline,
) -> Vec<Vec<usize>> {
    let graph = ShareGraph {
        edges,
        incidence,
        shares,
    };
    let mut cycles = Vec::new();
    for start in 0..incidence.class_count() {
        if deadline.has_passed() {
            break;
        }
        let paths = graph.shortest_paths_from(start);
        for &closing_edge in &incidence.entering[start] {
            let length = paths[edges[closing_edge].from].length + graph.length(closing_edge);
            if length < LENGTH_LIMIT {
                cycles.push(graph.trace_back(&paths, start, closing_edge));
            }
        }
    }
    cycles.sort_unstable_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
    cycles.dedup();
    cycles
}

struct ShareGraph<'a> {
    edges: &'a [Edge],
    incidence: &'a Incidence,
    shares: &'a [f64],
}

/// The shortest known path to a class. Its length is the limit if there is no shorter one.
#[derive(Clone, Copy)]
struct ShortestPath {
    length: u64,
    last_edge: usize,
}

impl ShareGraph<'_> {
    fn length(&self, edge: usize) -> u64 {
        (self.shares[edge] * BROKEN_LENGTH) as u64 + 1
    }

    /// This is Dijkstra's algorithm, cut off at the limit.
    fn shortest_paths_from(&self, start: usize) -> Vec<ShortestPath> {
        let unreached = ShortestPath {
            length: LENGTH_LIMIT,
            last_edge: 0,
        };
        let mut paths = vec![unreached; self.incidence.class_count()];
        paths[start].length = 0;
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((length_so_far, class))) = queue.pop() {
            let is_outdated = length_so_far != paths[class].length;
            if is_outdated {
                continue;
            }
            for &last_edge in &self.incidence.leaving[class] {
                let next = self.edges[last_edge].to;
                let length = length_so_far + self.length(last_edge);
                if length < paths[next].length {
                    paths[next] = ShortestPath { length, last_edge };
                    queue.push(Reverse((length, next)));
                }
            }
        }
        paths
    }

    /// The cycle of the edge that enters `start`, and of the shortest path from `start` to it.
    fn trace_back(&self, paths: &[ShortestPath], start: usize, closing_edge: usize) -> Vec<usize> {
        let mut cycle = vec![closing_edge];
        let mut class = self.edges[closing_edge].from;
        while class != start {
            let edge = paths[class].last_edge;
            cycle.push(edge);
            class = self.edges[edge].from;
        }
        cycle.sort_unstable();
        cycle
    }
}
