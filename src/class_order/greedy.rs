//! The weighted order of Eades, Lin and Smyth, which never places a class before its supertype.

use super::problem::{Edge, incidence};

/// Of a class's edges to and from those that are not placed yet.
#[derive(Clone, Copy, Default)]
struct Open {
    dependencies: i32,
    dependents: i32,
    supertypes: i32,
    /// What placing it next saves, less what that costs.
    gain: f64,
}

pub fn order(classes: usize, edges: &[Edge]) -> Vec<usize> {
    let ([leaving, entering], mut open) =
        (incidence(classes, edges), vec![Open::default(); classes]);
    let count = |open: &mut [Open], edge: &Edge, sign: i32| {
        open[edge.from].dependencies += sign;
        open[edge.from].supertypes += sign * i32::from(edge.inherits);
        open[edge.from].gain -= f64::from(sign) * edge.cost;
        open[edge.to].dependents += sign;
        open[edge.to].gain += f64::from(sign) * edge.cost;
    };
    edges.iter().for_each(|edge| count(&mut open, edge, 1));
    let (mut left, mut front, mut back): (Vec<_>, _, _) =
        ((0..classes).collect(), Vec::new(), Vec::new());
    while !left.is_empty() {
        let is_free =
            |class: &usize| open[*class].dependencies == 0 || open[*class].dependents == 0;
        let allowed = (0..left.len()).filter(|at| open[left[*at]].supertypes == 0);
        let best = || allowed.max_by(|a, b| open[left[*a]].gain.total_cmp(&open[left[*b]].gain));
        let class = left.swap_remove(
            left.iter()
                .position(is_free)
                .or_else(best)
                .expect("inheritance has no cycle"),
        );
        if open[class].dependents == 0 {
            &mut back
        } else {
            &mut front
        }
        .push(class);
        leaving[class]
            .iter()
            .chain(&entering[class])
            .for_each(|edge| count(&mut open, &edges[*edge], -1));
    }
    front.into_iter().chain(back.into_iter().rev()).collect()
}
