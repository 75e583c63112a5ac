//! A changed copy of a problem, and the small edits that the relations make it with.

use std::collections::BTreeMap;

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use crate::class_order::edges::{Edge, positions};
use crate::class_order::problem::Problem;

/// What a new edge costs if there is no other edge to take a cost from.
const FIRST_EDGE_COST: f64 = 1.0;

/// A problem that is being changed. The edges that it had keep their costs.
pub struct Variant<'a> {
    pub problem: Problem,
    /// The number that each of the original classes has in the changed problem.
    pub new_numbers: Vec<usize>,
    /// The solver's order for the original problem.
    pub old_order: &'a [usize],
}

impl<'a> Variant<'a> {
    pub fn of(problem: &Problem, old_order: &'a [usize]) -> Self {
        Self {
            problem: problem.clone(),
            new_numbers: (0..problem.class_count()).collect(),
            old_order,
        }
    }

    /// Where each of the original classes stands in an order of the changed problem.
    pub fn positions_by_old_number(&self, new_order: &[usize]) -> Vec<usize> {
        let positions = positions(new_order);
        self.new_numbers
            .iter()
            .map(|class| positions[*class])
            .collect()
    }

    /// Picks one of the original classes. They must not have been renumbered.
    pub fn random_class(&self, random: &mut SmallRng) -> usize {
        random.gen_range(0..self.new_numbers.len())
    }

    /// Adds a faultless class that is as important as some other, and returns its number.
    pub fn add_class(&mut self, random: &mut SmallRng) -> usize {
        let importance = self.problem.importance[self.random_class(random)];
        self.problem.importance.push(importance);
        self.problem.fault_probabilities.push(0.0);
        self.problem.class_count() - 1
    }

    /// Adds an edge that costs as much as some other, unless it is there already or is a loop.
    pub fn add_edge(&mut self, from: usize, to: usize, random: &mut SmallRng) {
        if from == to || self.problem.has_edge(from, to) {
            return;
        }
        let cost = match self.problem.edges.choose(random) {
            Some(other) => other.cost,
            None => FIRST_EDGE_COST,
        };
        self.problem.edges.push(Edge {
            from,
            to,
            cost,
            inherits: false,
        });
    }

    /// Classes that get the same number become one, which has the larger of each of their values.
    pub fn renumber(&mut self, new_numbers: Vec<usize>) {
        self.problem = Problem {
            edges: renumbered_edges(&self.problem.edges, &new_numbers),
            importance: renumbered_values(&self.problem.importance, &new_numbers),
            fault_probabilities: renumbered_values(&self.problem.fault_probabilities, &new_numbers),
        };
        self.new_numbers = new_numbers;
    }
}

fn renumbered_values(values: &[f64], new_numbers: &[usize]) -> Vec<f64> {
    let class_count = match new_numbers.iter().max() {
        Some(highest) => highest + 1,
        None => 0,
    };
    let mut renumbered = vec![0.0; class_count];
    for (value, &class) in values.iter().zip(new_numbers) {
        renumbered[class] = value.max(renumbered[class]);
    }
    renumbered
}

fn renumbered_edges(edges: &[Edge], new_numbers: &[usize]) -> Vec<Edge> {
    let mut edges_by_ends = BTreeMap::new();
    for edge in edges {
        let from = new_numbers[edge.from];
        let to = new_numbers[edge.to];
        if from == to {
            continue;
        }
        let merged = edges_by_ends
            .entry((from, to))
            .or_insert(Edge { from, to, ..*edge });
        merged.cost = merged.cost.max(edge.cost);
        merged.inherits |= edge.inherits;
    }
    edges_by_ends.into_values().collect()
}
