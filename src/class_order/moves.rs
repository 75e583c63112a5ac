//! Improves an order: its cost, by moving one class at a time, and how early its classes of high
//! priority come.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::deadline::Deadline;
use super::edges::{Edge, Incidence, positions};

/// A smaller gain is taken for rounding, which must never cause a move.
const NOISE: f64 = 1e-11;

/// What a move pays for breaking an edge that costs nothing, since that still calls for a stub.
const LEAST_STUB_COST: f64 = NOISE * 100.0;

/// How many positions a class can move at once.
const LONGEST_MOVE: usize = 2000;

/// How many turns each class gets in an order longer than the longest move. This keeps the time
/// linear. In a shorter order, the classes take turns until none of them moves.
const ROUNDS_IN_LONG_ORDER: usize = 8;

/// Reorders by priority, and keeps every edge that `order` keeps.
///
/// From the back, each position gets the class of the lowest priority that may stand there.
pub fn by_priority(order: &[usize], edges: &[Edge], priorities: &[f64]) -> Vec<usize> {
    let positions = positions(order);
    let mut unplaced_dependents = vec![0; order.len()];
    let mut dependencies = vec![Vec::new(); order.len()];
    for edge in edges {
        if positions[edge.to] < positions[edge.from] {
            unplaced_dependents[edge.to] += 1;
            dependencies[edge.from].push(edge.to);
        }
    }

    // The bits of floats that are not negative sort as the floats do.
    let heap_entry = |class: usize| (Reverse(priorities[class].abs().to_bits()), class);
    let mut ready: BinaryHeap<_> = (0..order.len())
        .filter(|class| unplaced_dependents[*class] == 0)
        .map(heap_entry)
        .collect();
    let mut new_order = Vec::new();
    while let Some((_, class)) = ready.pop() {
        new_order.push(class);
        for &dependency in &dependencies[class] {
            unplaced_dependents[dependency] -= 1;
            if unplaced_dependents[dependency] == 0 {
                ready.push(heap_entry(dependency));
            }
        }
    }
    new_order.reverse();
    new_order
}

/// How much it matters that classes come early.
#[derive(Clone, Copy)]
pub struct Urgency<'a> {
    pub priorities: &'a [f64],
    /// What it costs for a class of priority one to come one position later. Even if this is
    /// zero, the priorities decide between positions of equal cost.
    pub cost_per_position: f64,
}

/// Moves each class to its cheapest position, until none has a cheaper one.
pub fn improve(order: &mut [usize], edges: &[Edge], deadline: &Deadline) {
    let no_urgency = Urgency {
        priorities: &vec![0.0; order.len()],
        cost_per_position: 0.0,
    };
    improve_with_urgency(order, edges, no_urgency, deadline);
}

/// Moves each class to its best position, until none has a better one.
pub fn improve_with_urgency(
    order: &mut [usize],
    edges: &[Edge],
    urgency: Urgency,
    deadline: &Deadline,
) {
    let class_count = order.len();
    let most_turns = if class_count > LONGEST_MOVE {
        class_count * ROUNDS_IN_LONG_ORDER
    } else {
        usize::MAX
    };
    let mut mover = Mover {
        positions: positions(order),
        order,
        edges,
        incidence: Incidence::new(class_count, edges),
        urgency,
        cost_of_passing: vec![0.0; class_count],
    };
    let mut turns_without_move = 0;
    for class in (0..class_count).cycle().take(most_turns) {
        if turns_without_move == class_count || deadline.has_passed() {
            break;
        }
        let best_position = mover.best_position(class);
        if best_position == mover.positions[class] {
            turns_without_move += 1;
        } else {
            mover.move_to(class, best_position);
            turns_without_move = 0;
        }
    }
}

struct Mover<'a> {
    order: &'a mut [usize],
    positions: Vec<usize>,
    edges: &'a [Edge],
    incidence: Incidence,
    urgency: Urgency<'a>,
    /// What it costs for the class whose turn it is to pass each other one towards the front.
    /// Between turns, every entry is zero.
    cost_of_passing: Vec<f64>,
}

/// A position that a class could move to, and what the move would change.
#[derive(Clone, Copy)]
struct Destination {
    position: usize,
    added_cost: f64,
    /// The change in the sum of each class's priority times its position.
    added_delay: f64,
}

impl Destination {
    fn staying_at(position: usize) -> Self {
        Self {
            position,
            added_cost: 0.0,
            added_delay: 0.0,
        }
    }

    fn is_better_than(&self, other: &Self) -> bool {
        let is_cheaper = self.added_cost < other.added_cost - NOISE;
        let is_no_dearer = self.added_cost < other.added_cost + NOISE;
        is_cheaper || (is_no_dearer && self.added_delay < other.added_delay - NOISE)
    }
}

/// The signs with which the costs of passing count in each direction.
const TOWARDS_FRONT: f64 = 1.0;
const TOWARDS_BACK: f64 = -1.0;

impl Mover<'_> {
    fn best_position(&mut self, class: usize) -> usize {
        let current = self.positions[class];
        let earlier = (0..current).rev().take(LONGEST_MOVE);
        let later = (current + 1..self.order.len()).take(LONGEST_MOVE);
        let mut best = Destination::staying_at(current);
        self.set_costs_of_passing(class);
        self.try_positions(class, earlier, TOWARDS_FRONT, &mut best);
        self.try_positions(class, later, TOWARDS_BACK, &mut best);
        self.clear_costs_of_passing(class);
        best.position
    }

    /// Slides the class through these positions, which lead away from it, and keeps the best.
    fn try_positions(
        &self,
        class: usize,
        positions: impl Iterator<Item = usize>,
        direction: f64,
        best: &mut Destination,
    ) {
        let Urgency {
            priorities,
            cost_per_position,
        } = self.urgency;
        let mut reached = Destination::staying_at(self.positions[class]);
        for position in positions {
            let passed = self.order[position];
            let delay = direction * (priorities[passed] - priorities[class]);
            reached.position = position;
            reached.added_cost += direction * self.cost_of_passing[passed];
            reached.added_cost += cost_per_position * delay;
            reached.added_delay += delay;
            if reached.is_better_than(best) {
                *best = reached;
            }
        }
    }

    fn set_costs_of_passing(&mut self, class: usize) {
        for &edge in &self.incidence.leaving[class] {
            let edge = &self.edges[edge];
            self.cost_of_passing[edge.to] += edge.cost_to_break().max(LEAST_STUB_COST);
        }
        for &edge in &self.incidence.entering[class] {
            let edge = &self.edges[edge];
            self.cost_of_passing[edge.from] -= edge.cost_to_break().max(LEAST_STUB_COST);
        }
    }

    fn clear_costs_of_passing(&mut self, class: usize) {
        for &edge in &self.incidence.leaving[class] {
            self.cost_of_passing[self.edges[edge].to] = 0.0;
        }
        for &edge in &self.incidence.entering[class] {
            self.cost_of_passing[self.edges[edge].from] = 0.0;
        }
    }

    fn move_to(&mut self, class: usize, destination: usize) {
        let current = self.positions[class];
        let affected = current.min(destination)..=current.max(destination);
        if destination < current {
            self.order[affected.clone()].rotate_right(1);
        } else {
            self.order[affected.clone()].rotate_left(1);
        }
        for position in affected {
            self.positions[self.order[position]] = position;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::domain::Job;

    #[test]
    fn a_class_crosses_a_long_order_in_several_moves_and_stops_at_its_dependency() {
        let last = LONGEST_MOVE + 500;
        let mut order = Vec::from_iter(0..=last);
        let mut priorities = vec![0.0; order.len()];
        priorities[last] = 1.0;
        let edges = [Edge {
            from: last,
            to: 0,
            cost: 1.0,
            inherits: false,
        }];
        let urgency = Urgency {
            priorities: &priorities,
            cost_per_position: 0.0,
        };
        let job = Job::default();
        let never = Deadline::after(Duration::MAX, &job);
        improve_with_urgency(&mut order, &edges, urgency, &never);
        assert_eq!(order[..2], [0, last]);
    }
}
