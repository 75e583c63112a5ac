//! Branch and cut on one component. The LP has a share of breaking for each edge, and a row for each cycle
//! that its answers were found to leave whole.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use microlp::{ComparisonOp, OptimizationDirection, Solution, Variable};

use super::problem::{Edge, cost, incidence};
use super::{Clock, TOLERANCE, greedy, moves};

/// Lengths are whole numbers: this for a broken edge, and one more for each step, so that short cycles are found.
const UNIT: f64 = 1e9;
const VIOLATION: f64 = 1e-6;

struct Search<'a> {
    edges: &'a [Edge],
    incidence: [Vec<Vec<usize>>; 2],
    variables: Vec<Variable>,
    best: Vec<usize>,
    best_cost: f64,
    clock: &'a Clock<'a>,
}

/// The best order found, and a cost that none is below.
pub fn solve(classes: usize, edges: &[Edge], clock: &Clock) -> (Vec<usize>, f64) {
    if edges.is_empty() {
        return ((0..classes).collect(), 0.0);
    }
    let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
    let variables = edges
        .iter()
        .map(|edge| program.add_var(edge.cost, (0.0, f64::from(!edge.inherits))))
        .collect();
    let incidence = incidence(classes, edges);
    let mut search = Search {
        edges,
        incidence,
        variables,
        best: Vec::new(),
        best_cost: f64::INFINITY,
        clock,
    };
    search.offer(greedy::order(classes, edges));

    // Each is its parent's LP, with the edge that is now to be broken or kept.
    let mut open: Vec<(Solution, Option<(usize, bool)>)> = program
        .solve()
        .into_iter()
        .map(|root| (root, None))
        .collect();
    let mut unexplored = if open.is_empty() { 0.0 } else { f64::INFINITY };
    while let Some((parent, choice)) = open.pop() {
        let mut bound = parent.objective();
        match search.tighten(parent, choice, &mut bound) {
            Err(microlp::Error::Infeasible) => {}
            _ if bound > search.best_cost - TOLERANCE => {}
            Ok(Some((solution, edge))) => {
                let breaks = solution[search.variables[edge]] > 0.5;
                open.extend([
                    (solution.clone(), Some((edge, !breaks))),
                    (solution, Some((edge, breaks))),
                ]);
            }
            // Out of time, or the LP lost its precision.
            Ok(None) | Err(_) => unexplored = unexplored.min(bound),
        }
    }
    (search.best, search.best_cost.min(unexplored))
}

impl Search<'_> {
    fn offer(&mut self, mut order: Vec<usize>) {
        moves::improve(&mut order, self.edges, None, self.clock);
        let cost = cost(&order, self.edges);
        if cost < self.best_cost {
            (self.best, self.best_cost) = (order, cost);
        }
    }

    /// Adds rows until no cycle is left whole, raising `bound`. Gives the edge to branch on, if that is needed.
    fn tighten(
        &mut self,
        mut solution: Solution,
        choice: Option<(usize, bool)>,
        bound: &mut f64,
    ) -> Result<Option<(Solution, usize)>, microlp::Error> {
        let is_over = |search: &Self, bound: f64| {
            bound > search.best_cost - TOLERANCE || search.clock.is_up()
        };
        if let Some((edge, breaks)) = choice.filter(|_| !is_over(self, *bound)) {
            let sense = if breaks {
                ComparisonOp::Ge
            } else {
                ComparisonOp::Le
            };
            solution =
                solution.add_constraint([(self.variables[edge], 1.0)], sense, f64::from(breaks))?;
            *bound = solution.objective();
        }
        while !is_over(self, *bound) {
            self.clock.job.report(
                &format!(
                    "ordering a tangle of {} classes: cost {:.3}, at least {bound:.3}",
                    self.best.len(),
                    self.best_cost
                ),
                0,
                0,
            );
            let shares: Vec<_> = self
                .variables
                .iter()
                .map(|variable| solution[*variable].clamp(0.0, 1.0))
                .collect();
            self.offer(self.rounded(&shares));
            let cycles = self.whole_cycles(&shares);
            if cycles.is_empty() && !self.clock.is_up() {
                let doubt = |edge: &usize| shares[*edge].min(1.0 - shares[*edge]);
                let stake = |edge: &usize| doubt(edge) * (self.edges[*edge].cost + TOLERANCE);
                let fractional = (0..shares.len()).filter(|edge| doubt(edge) > VIOLATION);
                return Ok(fractional
                    .max_by(|a, b| stake(a).total_cmp(&stake(b)))
                    .map(|edge| (solution, edge)));
            }
            for cycle in cycles {
                let row: Vec<_> = cycle
                    .iter()
                    .filter(|edge| !self.edges[**edge].inherits)
                    .map(|edge| (self.variables[*edge], 1.0))
                    .collect();
                if row
                    .iter()
                    .map(|(variable, _)| solution[*variable])
                    .sum::<f64>()
                    < 1.0 - VIOLATION
                    && !is_over(self, *bound)
                {
                    solution = solution.add_constraint(row, ComparisonOp::Ge, 1.0)?;
                    *bound = solution.objective();
                }
            }
        }
        Ok(None)
    }

    /// An order that keeps what the LP keeps, as far as it can.
    fn rounded(&self, shares: &[f64]) -> Vec<usize> {
        let kept = self
            .edges
            .iter()
            .zip(shares)
            .filter(|(_, share)| **share < 1.0 - VIOLATION);
        let edges: Vec<_> = kept
            .map(|(edge, share)| Edge {
                cost: edge.cost * (1.0 - share).powi(2),
                ..*edge
            })
            .collect();
        greedy::order(self.best.len(), &edges)
    }

    /// The shortest cycle through each edge, where its shares come to less than one. Fewest edges first.
    fn whole_cycles(&self, shares: &[f64]) -> Vec<Vec<usize>> {
        let ([leaving, entering], limit) =
            (&self.incidence, ((1.0 - 2.0 * VIOLATION) * UNIT) as u64);
        let length = |edge: usize| (shares[edge] * UNIT) as u64 + 1;
        let mut cycles = Vec::new();
        for start in (0..leaving.len()).take_while(|_| !self.clock.is_up()) {
            // Each class's distance, and the edge that leads to it.
            let (mut reached, mut queue) = (
                vec![(limit, 0); leaving.len()],
                BinaryHeap::from([Reverse((0, start))]),
            );
            reached[start].0 = 0;
            while let Some(Reverse((distance, class))) = queue.pop() {
                for &edge in if distance == reached[class].0 {
                    &leaving[class][..]
                } else {
                    &[]
                } {
                    let (next, farther) = (self.edges[edge].to, distance + length(edge));
                    if farther < reached[next].0 {
                        reached[next] = (farther, edge);
                        queue.push(Reverse((farther, next)));
                    }
                }
            }
            for &closing in entering[start]
                .iter()
                .filter(|edge| reached[self.edges[**edge].from].0 + length(**edge) < limit)
            {
                let before = |edge: &usize| {
                    Some(self.edges[*edge].from)
                        .filter(|class| *class != start)
                        .map(|class| reached[class].1)
                };
                let mut cycle: Vec<_> = std::iter::successors(Some(closing), before).collect();
                cycle.sort_unstable();
                cycles.push(cycle);
            }
        }
        cycles.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        cycles.dedup();
        cycles
    }
}
