//! The weighted heuristic of Eades, Lin and Smyth, changed so that no class precedes its supertype.

use super::edges::{Edge, Incidence};

/// A class's edges to and from the classes that have no position yet.
#[derive(Clone, Copy, Default)]
struct OpenEdges {
    dependencies: i32,
    dependents: i32,
    supertypes: i32,
    /// What placing the class next saves its dependents, less what its own stubs then cost.
    gain: f64,
}

/// Fills the order from both ends. A class that nothing depends on goes to the back.
pub fn order(class_count: usize, edges: &[Edge]) -> Vec<usize> {
    let incidence = Incidence::new(class_count, edges);
    let mut open_edges = vec![OpenEdges::default(); class_count];
    for edge in edges {
        count_edge(&mut open_edges, edge, 1);
    }

    let mut unplaced = Vec::from_iter(0..class_count);
    let mut front = Vec::new();
    let mut back = Vec::new();
    while !unplaced.is_empty() {
        let class = unplaced.swap_remove(choose_next(&unplaced, &open_edges));
        if open_edges[class].dependents == 0 {
            back.push(class);
        } else {
            front.push(class);
        }
        let own_edges = incidence.leaving[class]
            .iter()
            .chain(&incidence.entering[class]);
        for &edge in own_edges {
            count_edge(&mut open_edges, &edges[edge], -1);
        }
    }
    front.extend(back.into_iter().rev());
    front
}

/// Counts the edge at both its ends if `sign` is one, and takes it away again if it is minus one.
fn count_edge(open_edges: &mut [OpenEdges], edge: &Edge, sign: i32) {
    let dependent = &mut open_edges[edge.from];
    dependent.dependencies += sign;
    dependent.gain -= f64::from(sign) * edge.cost;
    if edge.inherits {
        dependent.supertypes += sign;
    }
    let dependency = &mut open_edges[edge.to];
    dependency.dependents += sign;
    dependency.gain += f64::from(sign) * edge.cost;
}

/// The index in `unplaced` of a class that can be placed at no cost, or else of the one that gains
/// most among those whose supertypes are placed.
fn choose_next(unplaced: &[usize], open_edges: &[OpenEdges]) -> usize {
    let open_at = |index: usize| &open_edges[unplaced[index]];
    for index in 0..unplaced.len() {
        if open_at(index).dependencies == 0 || open_at(index).dependents == 0 {
            return index;
        }
    }
    (0..unplaced.len())
        .filter(|index| open_at(*index).supertypes == 0)
        .max_by(|left, right| open_at(*left).gain.total_cmp(&open_at(*right).gain))
        .expect("inheritance has no cycle")
}
