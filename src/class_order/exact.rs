//! Finds the cheapest order of one component, by branch and cut.
//!
//! The linear program has a variable for each edge, which is its share of being broken. It gains a
//! row for each cycle that one of its answers is found to leave unbroken.

use microlp::{ComparisonOp, OptimizationDirection, Variable};

use super::deadline::Deadline;
use super::edges::{Edge, Incidence, order_cost};
use super::solution::TOLERANCE;
use super::violated_cycles::{self, SHARE_TOLERANCE};
use super::{greedy, moves};

/// The linear program with its rows so far, and its best answer.
type Relaxation = microlp::Solution;

/// The best order found, and a cost that no order is below.
pub struct BoundedOrder {
    pub order: Vec<usize>,
    pub lower_bound: f64,
}

pub fn solve(class_count: usize, edges: &[Edge], deadline: &Deadline) -> BoundedOrder {
    if edges.is_empty() {
        return BoundedOrder {
            order: (0..class_count).collect(),
            lower_bound: 0.0,
        };
    }
    let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
    let mut variables = Vec::new();
    for edge in edges {
        let largest_share = if edge.inherits { 0.0 } else { 1.0 };
        variables.push(program.add_var(edge.cost, (0.0, largest_share)));
    }
    let mut search = ExactSearch {
        edges,
        incidence: Incidence::new(class_count, edges),
        variables,
        deadline,
        best_order: Vec::new(),
        best_cost: f64::INFINITY,
        branch_bound: 0.0,
    };
    search.try_order(greedy::order(class_count, edges));
    let lower_bound = match program.solve() {
        Ok(root) => search.explore(root),
        Err(_) => 0.0,
    };
    BoundedOrder {
        order: search.best_order,
        lower_bound,
    }
}

/// A part of the search that is still to do: its parent's program, and one decision more.
struct Branch {
    parent: Relaxation,
    /// The root has none.
    decision: Option<Decision>,
}

/// Says that an edge is wholly broken, or wholly kept.
#[derive(Clone, Copy)]
struct Decision {
    edge: usize,
    is_broken: bool,
}

/// An answer that violates no cycle but breaks an edge only in part, so that its branch must split.
struct Split {
    relaxation: Relaxation,
    edge: usize,
}

struct ExactSearch<'a> {
    edges: &'a [Edge],
    incidence: Incidence,
    /// The variable of each edge.
    variables: Vec<Variable>,
    deadline: &'a Deadline<'a>,
    best_order: Vec<usize>,
    best_cost: f64,
    /// No order in the current branch costs less than this.
    branch_bound: f64,
}

impl ExactSearch<'_> {
    /// Searches depth first, and returns a cost that no order is below.
    fn explore(&mut self, root: Relaxation) -> f64 {
        let mut least_abandoned_bound = f64::INFINITY;
        let mut branches = vec![Branch {
            parent: root,
            decision: None,
        }];
        while let Some(branch) = branches.pop() {
            match self.tighten(branch) {
                Err(microlp::Error::Infeasible) => {}
                _ if self.branch_cannot_improve() => {}
                Ok(Some(split)) => branches.extend(self.branches_of(split)),
                // The time is up, or the linear program has lost its precision.
                Ok(None) | Err(_) => {
                    least_abandoned_bound = least_abandoned_bound.min(self.branch_bound);
                }
            }
        }
        self.best_cost.min(least_abandoned_bound)
    }

    /// The branch that the answer leans towards comes last, and so is searched first.
    fn branches_of(&self, Split { relaxation, edge }: Split) -> [Branch; 2] {
        let leans_to_broken = relaxation[self.variables[edge]] > 0.5;
        let branch = |parent, is_broken| Branch {
            parent,
            decision: Some(Decision { edge, is_broken }),
        };
        [
            branch(relaxation.clone(), !leans_to_broken),
            branch(relaxation, leans_to_broken),
        ]
    }

    fn branch_cannot_improve(&self) -> bool {
        self.branch_bound > self.best_cost - TOLERANCE
    }

    fn should_leave_branch(&self) -> bool {
        self.branch_cannot_improve() || self.deadline.has_passed()
    }

    /// Adds rows until no cycle is violated, which raises the branch's bound.
    fn tighten(&mut self, branch: Branch) -> Result<Option<Split>, microlp::Error> {
        let mut relaxation = branch.parent;
        self.branch_bound = relaxation.objective();
        if let Some(decision) = branch.decision
            && !self.should_leave_branch()
        {
            relaxation = self.add_decision(relaxation, decision)?;
        }
        while !self.should_leave_branch() {
            self.report_progress();
            let shares = self.shares(&relaxation);
            self.try_order(self.rounded_order(&shares));
            let cycles = violated_cycles::find(self.edges, &self.incidence, &shares, self.deadline);
            if cycles.is_empty() && !self.deadline.has_passed() {
                let edge = self.edge_to_split_on(&shares);
                return Ok(edge.map(|edge| Split { relaxation, edge }));
            }
            for cycle in cycles {
                relaxation = self.add_cycle(relaxation, &cycle)?;
            }
        }
        Ok(None)
    }

    fn add_decision(
        &mut self,
        relaxation: Relaxation,
        decision: Decision,
    ) -> Result<Relaxation, microlp::Error> {
        let row = [(self.variables[decision.edge], 1.0)];
        let tightened = if decision.is_broken {
            relaxation.add_constraint(row, ComparisonOp::Ge, 1.0)?
        } else {
            relaxation.add_constraint(row, ComparisonOp::Le, 0.0)?
        };
        self.branch_bound = tightened.objective();
        Ok(tightened)
    }

    /// Demands that the cycle be broken, unless the rows that were added before it have done that.
    fn add_cycle(
        &mut self,
        relaxation: Relaxation,
        cycle: &[usize],
    ) -> Result<Relaxation, microlp::Error> {
        let row: Vec<_> = cycle
            .iter()
            .filter(|edge| !self.edges[**edge].inherits)
            .map(|edge| (self.variables[*edge], 1.0))
            .collect();
        let total_share: f64 = row.iter().map(|(variable, _)| relaxation[*variable]).sum();
        let is_violated = total_share < 1.0 - SHARE_TOLERANCE;
        if !is_violated || self.should_leave_branch() {
            return Ok(relaxation);
        }
        let tightened = relaxation.add_constraint(row, ComparisonOp::Ge, 1.0)?;
        self.branch_bound = tightened.objective();
        Ok(tightened)
    }

    fn shares(&self, relaxation: &Relaxation) -> Vec<f64> {
        self.variables
            .iter()
            .map(|variable| relaxation[*variable].clamp(0.0, 1.0))
            .collect()
    }

    /// Of the edges that are broken only in part, this is the one with the most cost at stake.
    fn edge_to_split_on(&self, shares: &[f64]) -> Option<usize> {
        let distance_from_whole = |edge: usize| shares[edge].min(1.0 - shares[edge]);
        let stake = |edge: usize| distance_from_whole(edge) * (self.edges[edge].cost + TOLERANCE);
        (0..shares.len())
            .filter(|edge| distance_from_whole(*edge) > SHARE_TOLERANCE)
            .max_by(|left, right| stake(*left).total_cmp(&stake(*right)))
    }

    /// An order that keeps the edges that the answer keeps, as far as it can.
    fn rounded_order(&self, shares: &[f64]) -> Vec<usize> {
        let mut kept_edges = Vec::new();
        for (edge, &share) in self.edges.iter().zip(shares) {
            if share < 1.0 - SHARE_TOLERANCE {
                let cost = edge.cost * (1.0 - share).powi(2);
                kept_edges.push(Edge { cost, ..*edge });
            }
        }
        greedy::order(self.incidence.class_count(), &kept_edges)
    }

    /// Improves the order by moves, and keeps it if it is the best so far.
    fn try_order(&mut self, mut order: Vec<usize>) {
        moves::improve(&mut order, self.edges, self.deadline);
        let cost = order_cost(&order, self.edges);
        if cost < self.best_cost {
            self.best_order = order;
            self.best_cost = cost;
        }
    }

    fn report_progress(&self) {
        let activity = format!(
            "ordering a tangle of {} classes: cost {:.3}, at least {:.3}",
            self.incidence.class_count(),
            self.best_cost,
            self.branch_bound
        );
        self.deadline.job.report(&activity, 0, 0);
    }
}
