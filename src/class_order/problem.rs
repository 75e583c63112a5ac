//! The problem that the solvers see: numbered classes, and what each edge costs to break.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::edges::{Edge, order_cost, positions};

/// Rounding must not make classes that are all equally fault-prone fall below their own mean.
const MEAN_TOLERANCE: f64 = 1e-12;

/// Classes to order, numbered from zero.
#[derive(Debug, Clone)]
pub struct Problem {
    pub edges: Vec<Edge>,
    /// How important each class is, on any scale.
    pub importance: Vec<f64>,
    /// How likely each class is to be faulty, from zero to one.
    pub fault_probabilities: Vec<f64>,
}

/// A problem's edges, without the part of their cost that no order avoids.
pub(super) struct Reduction {
    /// These rank all orders as the problem's own edges do.
    pub edges: Vec<Edge>,
    /// What every order costs beyond those edges.
    pub unavoidable_cost: f64,
}

impl Problem {
    pub fn class_count(&self) -> usize {
        self.importance.len()
    }

    pub(super) fn has_edge(&self, from: usize, to: usize) -> bool {
        self.edges
            .iter()
            .any(|edge| edge.from == from && edge.to == to)
    }

    /// How early each class should come: its importance and its chance of a fault in equal parts.
    /// The highest priority is one.
    pub(super) fn priorities(&self) -> Vec<f64> {
        let sums: Vec<_> = scaled_to_one(&self.importance)
            .iter()
            .zip(&self.fault_probabilities)
            .map(|(importance, fault_probability)| importance + fault_probability)
            .collect();
        scaled_to_one(&sums)
    }

    /// The cost of the order's stubs. It is infinite if a class comes before its supertype.
    pub(super) fn cost(&self, order: &[usize]) -> f64 {
        order_cost(order, &self.edges)
    }

    /// The indices of the edges that the order breaks.
    pub(super) fn broken_edges(&self, order: &[usize]) -> Vec<usize> {
        let positions = positions(order);
        (0..self.edges.len())
            .filter(|edge| self.edges[*edge].is_broken(&positions))
            .collect()
    }

    /// Whether the order has every class once, after its supertypes.
    pub(super) fn allows(&self, order: &[usize]) -> bool {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        sorted.into_iter().eq(0..self.class_count()) && self.cost(order).is_finite()
    }

    /// The more important half of the classes, with the most important first.
    pub(super) fn important_classes(&self) -> Vec<usize> {
        let mut classes = Vec::from_iter(0..self.class_count());
        classes.sort_by(|left, right| self.importance[*right].total_cmp(&self.importance[*left]));
        classes.truncate(self.class_count().div_ceil(2));
        classes
    }

    /// The classes that may be faulty, and are at least as likely to be as the average class.
    pub(super) fn fault_prone_classes(&self) -> Vec<usize> {
        let mean = self.fault_probabilities.iter().sum::<f64>() / self.class_count() as f64;
        let is_fault_prone =
            |probability: f64| probability > 0.0 && probability >= mean - MEAN_TOLERANCE;
        (0..self.class_count())
            .filter(|class| is_fault_prone(self.fault_probabilities[*class]))
            .collect()
    }

    /// Each class's supertypes, however indirect. A class among its own is on a cycle.
    pub(super) fn ancestors(&self) -> Vec<BTreeSet<usize>> {
        let mut direct_supertypes = vec![Vec::new(); self.class_count()];
        for edge in &self.edges {
            if edge.inherits {
                direct_supertypes[edge.from].push(edge.to);
            }
        }
        (0..self.class_count())
            .map(|class| ancestors_of(class, &direct_supertypes))
            .collect()
    }

    /// Takes out what no order can change. An edge to a subtype is always broken, an edge to a
    /// supertype never is, and of two opposite edges exactly one is.
    pub(super) fn reduced(&self) -> Reduction {
        let cost_between: FxHashMap<_, _> = self
            .edges
            .iter()
            .map(|edge| ((edge.from, edge.to), edge.cost))
            .collect();
        let ancestors = self.ancestors();

        let mut edges = Vec::new();
        let mut unavoidable_cost = 0.0;
        for &edge in &self.edges {
            if edge.inherits {
                edges.push(edge);
            } else if ancestors[edge.to].contains(&edge.from) {
                unavoidable_cost += edge.cost;
            } else if ancestors[edge.from].contains(&edge.to) {
                continue;
            } else if let Some(&opposite_cost) = cost_between.get(&(edge.to, edge.from)) {
                // The cheaper of the two is paid in any case. Each edge of the pair adds half.
                let shared_cost = opposite_cost.min(edge.cost);
                unavoidable_cost += shared_cost / 2.0;
                if edge.cost > shared_cost {
                    let cost = edge.cost - shared_cost;
                    edges.push(Edge { cost, ..edge });
                }
            } else {
                // Even an edge that is free to break stays, so that it is not broken for nothing.
                edges.push(edge);
            }
        }
        Reduction {
            edges,
            unavoidable_cost,
        }
    }
}

fn ancestors_of(class: usize, direct_supertypes: &[Vec<usize>]) -> BTreeSet<usize> {
    let mut ancestors = BTreeSet::new();
    let mut pending = direct_supertypes[class].clone();
    while let Some(supertype) = pending.pop() {
        if ancestors.insert(supertype) {
            pending.extend(&direct_supertypes[supertype]);
        }
    }
    ancestors
}

/// Divides the values by the largest of them. If all are zero, they stay so.
pub fn scaled_to_one(values: &[f64]) -> Vec<f64> {
    let largest = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    values.iter().map(|value| value / largest).collect()
}
