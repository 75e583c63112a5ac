//! Counts a graph's cycles, and finds the dependencies whose removal would break the most.

use super::cycles::CycleFinder;
use super::edges::Edge;

/// A real project has too many cycles to list. Longer ones are left out once listing them takes
/// this many steps.
const STEP_LIMIT: usize = 3_000_000;

/// Cycles of this length are no more than the edges, so they are listed whatever it takes.
const SHORTEST_CYCLE: usize = 2;

const MOST_BREAKERS: usize = 5;

/// How many cycles a graph has, and how to have fewer.
pub struct Census {
    pub cycle_count: usize,
    /// The most classes in a cycle that was counted. It is `None` if every cycle was.
    pub length_limit: Option<usize>,
    /// The edges to remove, with the best first.
    pub breakers: Vec<Breaker>,
}

/// An edge that lies on many cycles.
pub struct Breaker {
    pub edge: usize,
    /// How many cycles its removal breaks, beyond those that the breakers before it do.
    pub cycle_count: usize,
}

impl Census {
    pub(super) fn of(finder: &CycleFinder) -> Self {
        let mut cycles = Vec::new();
        let mut counted_up_to = 0;
        let mut length = SHORTEST_CYCLE;
        while counted_up_to < finder.largest_component {
            let step_limit = match length {
                SHORTEST_CYCLE => usize::MAX,
                _ => STEP_LIMIT,
            };
            let Some(found) = finder.all_up_to(length, step_limit) else {
                break;
            };
            cycles = found;
            counted_up_to = length;
            // Each round starts over, so long lengths grow by a quarter to keep the rounds few.
            length += (length / 4).max(1);
        }
        let length_limit = if counted_up_to < finder.largest_component {
            Some(counted_up_to)
        } else {
            None
        };
        Self {
            cycle_count: cycles.len(),
            length_limit,
            breakers: choose_breakers(finder.edges(), cycles),
        }
    }
}

fn choose_breakers(edges: &[Edge], mut cycles: Vec<Vec<usize>>) -> Vec<Breaker> {
    let mut breakers = Vec::new();
    while !cycles.is_empty() && breakers.len() < MOST_BREAKERS {
        let breaker = best_breaker(edges, &cycles);
        cycles.retain(|cycle| !cycle.contains(&breaker.edge));
        breakers.push(breaker);
    }
    breakers
}

/// The edge that lies on the most cycles, inheritance aside. Of equals, the cheapest wins.
fn best_breaker(edges: &[Edge], cycles: &[Vec<usize>]) -> Breaker {
    let mut cycle_counts = vec![0; edges.len()];
    for &edge in cycles.iter().flatten() {
        if !edges[edge].inherits {
            cycle_counts[edge] += 1;
        }
    }
    let edge = (0..edges.len())
        .max_by(|&left, &right| {
            let by_cheapness = edges[right].cost.total_cmp(&edges[left].cost);
            cycle_counts[left]
                .cmp(&cycle_counts[right])
                .then(by_cheapness)
        })
        .expect("a cycle has edges");
    Breaker {
        edge,
        cycle_count: cycle_counts[edge],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complete_graph(class_count: usize) -> CycleFinder {
        let mut edges = Vec::new();
        for from in 0..class_count {
            for to in (0..class_count).filter(|to| *to != from) {
                edges.push(Edge {
                    from,
                    to,
                    cost: 1.0,
                    inherits: false,
                });
            }
        }
        CycleFinder::new(class_count, edges)
    }

    #[test]
    fn a_complete_graph_has_its_known_number_of_cycles() {
        let census = Census::of(&complete_graph(5));
        // The terms are the cycles of two, three, four and five classes.
        assert_eq!(census.cycle_count, 10 + 20 + 30 + 24);
        assert_eq!(census.breakers[0].cycle_count, 1 + 3 + 6 + 6);
        assert_eq!(census.length_limit, None);
    }
}
