//! The paper's metamorphic relations: change the graph in a known way, and see that the order follows as it must.

mod relations;

use relations::{Expectation, RELATIONS, Variant};
use serde::Serialize;

use super::problem::{places, scaled};
use super::{Problem, TOLERANCE};
use crate::domain::{Job, Result};
use crate::learn::metrics::mean;

const ROUNDS: usize = 3;
const KENDALL_LIMIT: f64 = 0.6;
const POSITION_LIMIT: f64 = 0.4;
const REWARD_LIMIT: f64 = 0.2;
/// In a smaller graph one changed edge can rightly turn the whole order round.
const FEWEST_FOR_STABILITY: usize = 10;

/// Of the round that failed, or else of the one whose order moved most.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub id: &'static str,
    pub change: &'static str,
    pub expected: &'static str,
    /// `None` where the graph is too small to judge.
    pub holds: Option<bool>,
    #[serde(flatten)]
    pub shifts: Shifts,
}

/// Kendall distance and positions go from zero to one. The others are signed differences.
#[derive(Debug, Default, Serialize)]
pub struct Shifts {
    pub kendall: f64,
    pub ocplx_shift: f64,
    pub stubs_shift: f64,
    pub important_shift: f64,
    pub fault_prone_shift: f64,
    pub reward_shift: f64,
}

pub fn check(
    problem: &Problem,
    mut solver: impl FnMut(&Problem) -> Result<Vec<usize>>,
    job: &Job,
) -> Result<Vec<Finding>> {
    let problem = &Problem {
        importance: scaled(&problem.importance),
        ..problem.clone()
    };
    let (order, mut findings, mut draw) =
        (solver(problem)?, Vec::new(), fastrand::Rng::with_seed(1));
    for (done, &(id, change, vary, expectation)) in RELATIONS.iter().enumerate() {
        let mut finding = Finding {
            id,
            change,
            expected: expectation.in_words(),
            holds: None,
            shifts: Shifts::default(),
        };
        for _ in (0..ROUNDS).filter(|_| problem.len() > 1) {
            job.report(&format!("checking {id}"), done, RELATIONS.len());
            let mut variant = Variant::of(problem, &order);
            vary(&mut variant, &mut draw);
            let new_order = solver(&variant.problem)?;
            if !problem.allows(&order) || !variant.problem.allows(&new_order) {
                (finding.expected, finding.holds) =
                    ("every class once, after its supertypes", Some(false));
                break;
            }
            let shifts = Shifts::between(problem, &order, &variant, &new_order);
            let holds = judge(expectation, &shifts, &variant, &new_order);
            if holds == Some(false) || shifts.kendall >= finding.shifts.kendall {
                (finding.holds, finding.shifts) = (holds, shifts);
            }
            if holds == Some(false) {
                break;
            }
        }
        findings.push(finding);
    }
    Ok(findings)
}

fn judge(
    expectation: Expectation,
    shifts: &Shifts,
    variant: &Variant,
    order: &[usize],
) -> Option<bool> {
    let (slack, is_large) = (
        TOLERANCE * 10.0,
        variant.numbers.len() >= FEWEST_FOR_STABILITY,
    );
    let is_steady = shifts.kendall < KENDALL_LIMIT;
    match expectation {
        Expectation::NoCheaper => Some(shifts.ocplx_shift > -slack),
        Expectation::SameCost => Some(shifts.ocplx_shift.abs() < slack),
        Expectation::Steady => is_large.then_some(is_steady),
        Expectation::ImportantSteady => {
            is_large.then_some(is_steady && shifts.important_shift < POSITION_LIMIT)
        }
        Expectation::RewardSteady => {
            is_large.then_some(is_steady && shifts.reward_shift < REWARD_LIMIT)
        }
        Expectation::RewardFollows => Some((-slack..REWARD_LIMIT).contains(&shifts.reward_shift)),
        // The paper wants a large shift, which a class that depends on all the others cannot make.
        Expectation::FaultyFirst => {
            let (problem, priorities) = (&variant.problem, variant.problem.priorities());
            let is_passable = |pair: &[usize]| {
                problem.fault[pair[1]] == 1.0
                    && priorities[pair[0]] < priorities[pair[1]] - slack
                    && !problem
                        .edges
                        .iter()
                        .any(|edge| (edge.from, edge.to) == (pair[1], pair[0]))
            };
            Some(!order.windows(2).any(is_passable))
        }
    }
}

impl Shifts {
    fn between(old: &Problem, old_order: &[usize], variant: &Variant, new_order: &[usize]) -> Self {
        let (new, before, after) = (&variant.problem, places(old_order), places(new_order));
        let ranks: Vec<_> = old_order
            .iter()
            .map(|class| after[variant.numbers[*class]])
            .collect();
        let reversed: usize = (0..ranks.len())
            .map(|at| {
                ranks[..at]
                    .iter()
                    .filter(|earlier| **earlier > ranks[at])
                    .count()
            })
            .sum();
        let moved = |class: usize| {
            before[class].abs_diff(after[variant.numbers[class]]) as f64 / old.len() as f64
        };
        let fault_prone = new.fault_prone();
        Self {
            kendall: 2.0 * reversed as f64 / (ranks.len() * (ranks.len() - 1)) as f64,
            ocplx_shift: new.cost(new_order) - old.cost(old_order),
            stubs_shift: new.broken(new_order).len() as f64 - old.broken(old_order).len() as f64,
            important_shift: mean(old.important().into_iter().map(moved)).unwrap_or(0.0),
            fault_prone_shift: mean(
                (0..old.len())
                    .filter(|class| fault_prone.contains(&variant.numbers[*class]))
                    .map(moved),
            )
            .unwrap_or(0.0),
            reward_shift: reward(new, new_order) - reward(old, old_order),
        }
    }
}

/// The paper's final reward, and its reward for important and faulty classes, counted by how early they come.
fn reward(problem: &Problem, order: &[usize]) -> f64 {
    let early = |(place, class): (usize, &usize)| {
        (problem.importance[*class] + problem.fault[*class]) / 2.0
            * (1.0 - place as f64 / order.len() as f64)
    };
    1.0 / (1.0 + problem.cost(order)) + mean(order.iter().enumerate().map(early)).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::class_order::problem::Edge;
    use crate::class_order::tests::problems;
    use crate::class_order::{Settings, moves, search};

    fn exact(problem: &Problem) -> Vec<usize> {
        search(problem, Settings::default(), &Job::default()).order
    }

    /// The relations that fail on any of some graphs.
    fn failed(solver: &dyn Fn(&Problem) -> Vec<usize>) -> Vec<&'static str> {
        let mut runner = TestRunner::deterministic();
        let graphs = (0..8).map(|_| {
            problems(2..14)
                .boxed()
                .new_tree(&mut runner)
                .unwrap()
                .current()
        });
        let findings = graphs.flat_map(|problem| {
            check(&problem, |varied| Ok(solver(varied)), &Job::default()).unwrap()
        });
        findings
            .filter(|finding| finding.holds == Some(false))
            .map(|finding| finding.id)
            .collect()
    }

    #[test]
    fn the_exact_solver_keeps_every_relation() {
        assert_eq!(failed(&exact), [""; 0]);
    }

    #[test]
    fn broken_solvers_are_caught() {
        let with_edges = |problem: &Problem, change: fn(&Edge) -> Edge| {
            exact(&Problem {
                edges: problem.edges.iter().map(change).collect(),
                ..problem.clone()
            })
        };
        let ignores_inheritance = |problem: &Problem| {
            with_edges(problem, |edge| Edge {
                inherits: false,
                ..*edge
            })
        };
        let prices_by_number = |problem: &Problem| {
            with_edges(problem, |edge| Edge {
                cost: edge.from as f64,
                ..*edge
            })
        };
        let ignores_faults = |problem: &Problem| {
            exact(&Problem {
                fault: vec![0.0; problem.len()],
                ..problem.clone()
            })
        };
        let turns_round = |problem: &Problem| {
            let inheritance: Vec<_> = problem
                .edges
                .iter()
                .copied()
                .filter(|edge| edge.inherits)
                .collect();
            let way = |class| if problem.edges.len().is_multiple_of(2) { class } else { problem.len() - class } as f64;
            moves::pressing_first(
                &exact(problem),
                &inheritance,
                &(0..problem.len()).map(way).collect::<Vec<_>>(),
            )
        };
        assert!(failed(&ignores_inheritance).contains(&"MR1.1"));
        assert!(failed(&prices_by_number).contains(&"MR4.2"));
        assert!(failed(&ignores_faults).contains(&"MR3.2"));
        assert!(failed(&turns_round).contains(&"MR1.4"));
        assert!(failed(&|problem| exact(problem)[1..].to_vec()).contains(&"MR1.2"));
    }
}
