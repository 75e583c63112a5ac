//! Runs the chosen solver. The exact and the greedy one order each component by itself.

use rayon::prelude::*;

use super::deadline::Deadline;
use super::edges::{Component, components};
use super::exact::{self, BoundedOrder};
use super::greedy;
use super::learned::{self, Trainer};
use super::moves::{self, Urgency};
use super::problem::Problem;
use super::settings::{Settings, Solver};
use super::solution::Solution;
use crate::domain::{Job, Result};

/// Orders the classes. Their inheritance must have no cycle.
pub fn solve(
    problem: &Problem,
    settings: Settings,
    trainer: &mut impl Trainer,
    job: &Job,
) -> Result<Solution> {
    match settings.solver {
        Solver::Exact | Solver::Greedy => {
            let solution = search(problem, settings, job);
            job.check_cancelled()?;
            Ok(solution)
        }
        Solver::LmCito | Solver::DaoCito | Solver::CdCito => {
            learned::solve(problem, settings, trainer)
        }
    }
}

/// Runs the exact or the greedy solver.
pub(super) fn search(problem: &Problem, settings: Settings, job: &Job) -> Solution {
    let deadline = Deadline::after(settings.time_limit, job);
    let is_exact = settings.solver == Solver::Exact;
    let reduction = problem.reduced();
    // The greedy solver sees the edges as they are, as it does in its paper.
    let edges = if is_exact {
        &reduction.edges
    } else {
        &problem.edges
    };

    let solved_components: Vec<_> = components(problem.class_count(), edges)
        .par_iter()
        .map(|component| solve_component(component, settings.solver, &deadline))
        .collect();
    let timed_out = deadline.has_passed();
    let mut joined_order = Vec::new();
    let mut sum_of_bounds = 0.0;
    for solved in solved_components {
        joined_order.extend(solved.order);
        sum_of_bounds += solved.lower_bound;
    }

    let priorities = problem.priorities();
    let mut order = moves::by_priority(&joined_order, edges, &priorities);
    if is_exact || settings.priority_weight > 0.0 {
        let longest_move = problem.class_count().saturating_sub(1).max(1);
        let urgency = Urgency {
            priorities: &priorities,
            cost_per_position: settings.priority_weight / longest_move as f64,
        };
        moves::improve_with_urgency(&mut order, &problem.edges, urgency, &deadline);
    }
    Solution {
        timed_out,
        ..Solution::new(problem, order, reduction.unavoidable_cost + sum_of_bounds)
    }
}

/// The order that comes back has the problem's own numbers for the classes.
fn solve_component(component: &Component, solver: Solver, deadline: &Deadline) -> BoundedOrder {
    let class_count = component.classes.len();
    let mut solved = match solver {
        Solver::Exact => exact::solve(class_count, &component.edges, deadline),
        _ => BoundedOrder {
            order: greedy::order(class_count, &component.edges),
            lower_bound: 0.0,
        },
    };
    for class in &mut solved.order {
        *class = component.classes[*class];
    }
    solved
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::class_order::edges::Edge;
    use crate::class_order::random_problems::problems;

    const ROUNDING: f64 = 1e-9;

    /// The least cost of any order. It is found for each set of classes that could come first,
    /// and the sets are the bits of a number.
    fn cheapest_by_brute_force(problem: &Problem) -> f64 {
        let has = |set: usize, class: usize| set & (1 << class) != 0;
        let mut cheapest = vec![f64::INFINITY; 1 << problem.class_count()];
        cheapest[0] = 0.0;
        for placed in 1..cheapest.len() {
            for last in (0..problem.class_count()).filter(|class| has(placed, *class)) {
                let stubs_of_last: f64 = problem
                    .edges
                    .iter()
                    .filter(|edge| edge.from == last && !has(placed, edge.to))
                    .map(Edge::cost_to_break)
                    .sum();
                let cost = cheapest[placed ^ (1 << last)] + stubs_of_last;
                cheapest[placed] = cheapest[placed].min(cost);
            }
        }
        cheapest[cheapest.len() - 1]
    }

    fn settings_that_may_miss_the_optimum() -> [Settings; 3] {
        [
            Settings {
                solver: Solver::Greedy,
                ..Settings::default()
            },
            Settings {
                time_limit: Duration::ZERO,
                ..Settings::default()
            },
            Settings {
                priority_weight: 5.0,
                ..Settings::default()
            },
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_exact_solver_equals_brute_force_and_every_bound_holds(problem in problems(0..12)) {
            let least_cost = cheapest_by_brute_force(&problem);
            let exact = search(&problem, Settings::default(), &Job::default());
            prop_assert!(problem.allows(&exact.order));
            prop_assert!(exact.is_optimal());
            prop_assert!((exact.cost - least_cost).abs() < ROUNDING);

            for settings in settings_that_may_miss_the_optimum() {
                let found = search(&problem, settings, &Job::default());
                prop_assert!(problem.allows(&found.order));
                prop_assert!(found.lower_bound < least_cost + ROUNDING);
                prop_assert!(!found.is_optimal() || found.cost < least_cost + ROUNDING);
            }
        }
    }
}
