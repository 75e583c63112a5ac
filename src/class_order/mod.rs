//! The order in which to integrate classes: a minimum-weight feedback arc set. Takes values and returns values.

pub mod cycles;
mod exact;
pub mod file;
mod greedy;
mod learned;
mod moves;
mod problem;
mod system;
pub mod verify;

use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use problem::{Problem, places};
pub use system::System;

use crate::backend::{Backend, Course};
use crate::domain::{Job, Result};

/// Costs that differ by less are equal. The LP is solved no more exactly than this.
const TOLERANCE: f64 = 1e-7;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Solver {
    /// The cheapest order, with proof
    #[default]
    Exact,
    /// Eades, Lin and Smyth's heuristic
    Greedy,
    /// The paper's reinforcement learning; needs the libtorch worker
    LmCito,
    /// LM-CITO without its Lyapunov reward
    DaoCito,
    /// LM-CITO without its Lyapunov reward or its aggregation
    CdCito,
}

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub solver: Solver,
    pub time_limit: Duration,
    /// The cost that moving the most pressing class from last place to first is worth.
    pub priority_weight: f64,
    pub episodes: u32,
    pub seed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            solver: Solver::Exact,
            time_limit: Duration::from_secs(60),
            priority_weight: 0.0,
            episodes: 32_000,
            seed: 1,
        }
    }
}

pub struct Solution {
    pub order: Vec<usize>,
    pub cost: f64,
    /// No order costs less.
    pub lower_bound: f64,
    pub timed_out: bool,
    /// How a learning solver got there.
    pub training: Option<Course>,
}

impl Solution {
    fn new(problem: &Problem, order: Vec<usize>, lower_bound: f64) -> Self {
        let cost = problem.cost(&order);
        let lower_bound = if cost - lower_bound < TOLERANCE * 10.0 {
            cost
        } else {
            lower_bound
        };
        Self {
            order,
            cost,
            lower_bound,
            timed_out: false,
            training: None,
        }
    }

    pub fn is_optimal(&self) -> bool {
        self.cost <= self.lower_bound
    }
}

struct Clock<'a> {
    deadline: Option<Instant>,
    job: &'a Job,
}

impl Clock<'_> {
    fn is_up(&self) -> bool {
        self.job.check_cancelled().is_err()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// Inheritance must have no cycle.
pub fn solve(
    problem: &Problem,
    settings: Settings,
    backend: &mut Backend,
    job: &Job,
) -> Result<Solution> {
    if matches!(settings.solver, Solver::Exact | Solver::Greedy) {
        let solution = search(problem, settings, job);
        return job.check_cancelled().map(|()| solution);
    }
    let (order, course) = learned::order(problem, settings, backend)?;
    Ok(Solution {
        timed_out: course.timed_out,
        training: Some(course),
        ..Solution::new(problem, order, problem.reduced().1)
    })
}

fn search(problem: &Problem, settings: Settings, job: &Job) -> Solution {
    let clock = Clock {
        deadline: Instant::now().checked_add(settings.time_limit),
        job,
    };
    let (reduced, unavoidable) = problem.reduced();
    let part = |(classes, edges): &(Vec<usize>, Vec<_>)| {
        let (order, bound) = match settings.solver {
            Solver::Exact => exact::solve(classes.len(), edges, &clock),
            _ => (greedy::order(classes.len(), edges), 0.0),
        };
        (
            order
                .into_iter()
                .map(|class| classes[class])
                .collect::<Vec<_>>(),
            bound,
        )
    };
    let edges = if settings.solver == Solver::Exact {
        &reduced
    } else {
        &problem.edges
    };
    let parts = problem::components(problem.len(), edges);
    let parts: Vec<_> = parts.par_iter().map(part).collect();
    let (lower_bound, timed_out) = (
        unavoidable + parts.iter().map(|part| part.1).sum::<f64>(),
        clock.is_up(),
    );

    let (found, priorities) = (
        parts
            .into_iter()
            .flat_map(|part| part.0)
            .collect::<Vec<_>>(),
        problem.priorities(),
    );
    let mut order = moves::pressing_first(&found, edges, &priorities);
    if settings.solver == Solver::Exact || settings.priority_weight > 0.0 {
        let per_place = settings.priority_weight / problem.len().saturating_sub(1).max(1) as f64;
        moves::improve(
            &mut order,
            &problem.edges,
            Some((&priorities, per_place)),
            &clock,
        );
    }
    Solution {
        timed_out,
        ..Solution::new(problem, order, lower_bound)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::problem::Edge;
    use super::*;

    /// Inheritance leads to lower numbers only, and so has no cycle.
    pub fn problems(classes: std::ops::Range<usize>) -> impl Strategy<Value = Problem> {
        (classes, 0.1..0.9, any::<u64>()).prop_map(|(classes, density, seed)| {
            let mut draw = fastrand::Rng::with_seed(seed);
            let mut edges = Vec::new();
            for (from, to) in (0..classes).flat_map(|from| (0..classes).map(move |to| (from, to))) {
                let edge = Edge {
                    from,
                    to,
                    cost: f64::from(draw.u8(0..4)) / 3.0,
                    inherits: to < from && draw.u8(..8) == 0,
                };
                edges.extend((from != to && draw.f64() < density).then_some(edge));
            }
            let mut shares = || (0..classes).map(|_| draw.f64()).collect();
            Problem {
                edges,
                importance: shares(),
                fault: shares(),
            }
        })
    }

    /// Over all orders, by the set of classes that come first.
    fn cheapest(problem: &Problem) -> f64 {
        let mut best = vec![0.0; 1 << problem.len()];
        for placed in 1..best.len() {
            let as_last = |class: usize| {
                let broken = problem
                    .edges
                    .iter()
                    .filter(|edge| edge.from == class && placed >> edge.to & 1 == 0);
                best[placed ^ 1 << class] + broken.map(Edge::price).sum::<f64>()
            };
            best[placed] = (0..problem.len())
                .filter(|class| placed >> class & 1 == 1)
                .map(as_last)
                .fold(f64::INFINITY, f64::min);
        }
        best[best.len() - 1]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_exact_solver_equals_brute_force_and_every_bound_holds(problem in problems(0..12)) {
            let (least, exact) = (cheapest(&problem), search(&problem, Settings::default(), &Job::default()));
            prop_assert!(problem.allows(&exact.order) && exact.is_optimal() && (exact.cost - least).abs() < 1e-9);
            let others = [
                Settings { solver: Solver::Greedy, ..Settings::default() },
                Settings { time_limit: Duration::ZERO, ..Settings::default() },
                Settings { priority_weight: 5.0, ..Settings::default() },
            ];
            for found in others.map(|settings| search(&problem, settings, &Job::default())) {
                prop_assert!(problem.allows(&found.order) && found.lower_bound < least + 1e-9);
                prop_assert!(!found.is_optimal() || found.cost < least + 1e-9);
            }
        }
    }
}
