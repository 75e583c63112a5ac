//! Random problems for the tests of the solvers.

use std::ops::Range;

use proptest::strategy::Strategy;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::edges::Edge;
use super::problem::Problem;

const DENSITIES: Range<f64> = 0.1..0.9;

/// There are only a few costs, and one is zero, so that orders often tie.
const COSTS: [f64; 4] = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0];

const CHANCE_OF_INHERITANCE: f64 = 1.0 / 8.0;

pub fn problems(class_counts: Range<usize>) -> impl Strategy<Value = Problem> {
    (class_counts, DENSITIES, proptest::num::u64::ANY).prop_map(|(class_count, density, seed)| {
        random_problem(class_count, density, &mut SmallRng::seed_from_u64(seed))
    })
}

/// Inheritance leads to lower numbers only, and so has no cycle.
fn random_problem(class_count: usize, density: f64, random: &mut SmallRng) -> Problem {
    let mut edges = Vec::new();
    for from in 0..class_count {
        for to in 0..class_count {
            if from != to && random.gen_bool(density) {
                edges.push(Edge {
                    from,
                    to,
                    cost: COSTS[random.gen_range(0..COSTS.len())],
                    inherits: to < from && random.gen_bool(CHANCE_OF_INHERITANCE),
                });
            }
        }
    }
    Problem {
        edges,
        importance: random_fractions(class_count, random),
        fault_probabilities: random_fractions(class_count, random),
    }
}

fn random_fractions(count: usize, random: &mut SmallRng) -> Vec<f64> {
    (0..count).map(|_| random.gen_range(0.0..1.0)).collect()
}
