//! Improves an order: its cost by moving single classes, and how early the pressing ones come.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Clock;
use super::problem::{Edge, incidence, places};

/// Rounding alone must never make a move.
const NOISE: f64 = 1e-11;
/// How far a class moves at once. An order longer than this also gets only so many rounds, to keep the time linear.
const REACH: usize = 2000;
const ROUNDS: usize = 8;

/// Keeps every edge that `order` keeps. From the back, each place gets the least pressing class that may stand there.
pub fn pressing_first(order: &[usize], edges: &[Edge], priorities: &[f64]) -> Vec<usize> {
    let (places, mut dependents, mut dependencies) = (
        places(order),
        vec![0; order.len()],
        vec![Vec::new(); order.len()],
    );
    for edge in edges
        .iter()
        .filter(|edge| places[edge.to] < places[edge.from])
    {
        dependents[edge.to] += 1;
        dependencies[edge.from].push(edge.to);
    }
    // The bits of floats that are not negative sort as the floats do.
    let entry = |class: usize| (Reverse(priorities[class].abs().to_bits()), class);
    let mut free: BinaryHeap<_> = (0..order.len())
        .filter(|class| dependents[*class] == 0)
        .map(entry)
        .collect();
    let mut backward = Vec::new();
    while let Some((_, class)) = free.pop() {
        backward.push(class);
        for dependency in &dependencies[class] {
            dependents[*dependency] -= 1;
            free.extend((dependents[*dependency] == 0).then(|| entry(*dependency)));
        }
    }
    backward.into_iter().rev().collect()
}

/// Moves each class to its best place until none has a better one. `urgency` has the priorities, and what it
/// costs for a priority of one to come one place later. They decide between equal costs even if that is nothing.
pub fn improve(order: &mut [usize], edges: &[Edge], urgency: Option<(&[f64], f64)>, clock: &Clock) {
    let ([leaving, entering], none) = (incidence(order.len(), edges), vec![0.0; order.len()]);
    let (priorities, per_place) = urgency.unwrap_or((&none, 0.0));
    // What it costs for the moving class to pass each other one toward the front.
    let mut tolls = vec![0.0; order.len()];
    let (mut places, mut settled) = (places(order), 0);
    let turns = if order.len() > REACH {
        order.len() * ROUNDS
    } else {
        usize::MAX
    };
    for class in (0..order.len())
        .cycle()
        .take(turns)
        .take_while(|_| !clock.is_up())
    {
        // A dependency that is free to break still costs a stub.
        let price = |edge: &Edge| edge.price().max(NOISE * 100.0);
        leaving[class]
            .iter()
            .for_each(|edge| tolls[edges[*edge].to] += price(&edges[*edge]));
        entering[class]
            .iter()
            .for_each(|edge| tolls[edges[*edge].from] -= price(&edges[*edge]));
        let at = places[class];
        let mut best = (0.0, 0.0, at);
        for (sign, steps) in [(1.0, at), (-1.0, order.len() - 1 - at)] {
            let (mut cost, mut delay) = (0.0, 0.0);
            for place in
                (1..=steps.min(REACH)).map(|step| if sign > 0.0 { at - step } else { at + step })
            {
                let later = sign * (priorities[order[place]] - priorities[class]);
                (cost, delay) = (
                    cost + sign * tolls[order[place]] + per_place * later,
                    delay + later,
                );
                if cost < best.0 - NOISE || (cost < best.0 + NOISE && delay < best.1 - NOISE) {
                    best = (cost, delay, place);
                }
            }
        }
        leaving[class]
            .iter()
            .for_each(|edge| tolls[edges[*edge].to] = 0.0);
        entering[class]
            .iter()
            .for_each(|edge| tolls[edges[*edge].from] = 0.0);
        let passed = at.min(best.2)..=at.max(best.2);
        if best.2 < at {
            order[passed.clone()].rotate_right(1);
        } else {
            order[passed.clone()].rotate_left(1);
        }
        passed.for_each(|place| places[order[place]] = place);
        settled = if best.2 == at { settled + 1 } else { 0 };
        if settled == order.len() {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class_order::problem::cost;
    use crate::domain::Job;

    #[test]
    fn a_class_crosses_a_long_order_in_several_moves_and_stops_at_its_dependency() {
        let last = REACH + 500;
        let mut order: Vec<_> = (0..=last).collect();
        let priorities: Vec<_> = order
            .iter()
            .map(|class| f64::from(*class == last))
            .collect();
        let edges = [Edge {
            from: last,
            to: 0,
            cost: 1.0,
            inherits: false,
        }];
        improve(
            &mut order,
            &edges,
            Some((&priorities, 0.0)),
            &Clock {
                deadline: None,
                job: &Job::default(),
            },
        );
        assert_eq!((&order[..2], cost(&order, &edges)), (&[0, last][..], 0.0));
    }
}
