//! Checks a solver against the paper's metamorphic relations.
//!
//! Each relation changes the graph in a known way, and says how the order must follow.

mod expectation;
mod relations;
mod shifts;
mod variant;

use rand::SeedableRng;
use rand::rngs::SmallRng;

pub use shifts::Shifts;

use super::problem::{Problem, scaled_to_one};
use crate::domain::{Job, Result};
use relations::{RELATIONS, Relation};
use variant::Variant;

/// How many random changes each relation is tried with.
const ROUNDS: usize = 3;

/// The changes are random, but the same in every run.
const SEED: u64 = 1;

/// Whether a solver keeps a relation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RelationStatus {
    Holds,
    Fails,
    GraphTooSmall,
}

/// How one relation fared.
#[derive(Debug)]
pub struct RelationResult {
    /// The relation's number in the paper.
    pub id: &'static str,
    /// What was done to the graph, in words.
    pub change: &'static str,
    /// What had to follow, in words.
    pub expected: &'static str,
    pub status: RelationStatus,
    /// The shifts of the round that failed, or else of the one whose order moved most.
    pub shifts: Shifts,
}

/// Tries every relation on `solver`, which gives an order for any problem.
pub fn check(
    problem: &Problem,
    mut solver: impl FnMut(&Problem) -> Result<Vec<usize>>,
    job: &Job,
) -> Result<Vec<RelationResult>> {
    let problem = Problem {
        importance: scaled_to_one(&problem.importance),
        ..problem.clone()
    };
    let mut checker = Checker {
        order: solver(&problem)?,
        problem,
        solver,
        random: SmallRng::seed_from_u64(SEED),
    };
    let mut results = Vec::new();
    for (done, relation) in RELATIONS.iter().enumerate() {
        let activity = format!("checking {}", relation.id);
        let report_progress = || job.report(&activity, done, RELATIONS.len());
        results.push(checker.check(relation, report_progress)?);
    }
    Ok(results)
}

struct Checker<S> {
    problem: Problem,
    /// The solver's order for the unchanged problem.
    order: Vec<usize>,
    solver: S,
    random: SmallRng,
}

impl<S: FnMut(&Problem) -> Result<Vec<usize>>> Checker<S> {
    fn check(&mut self, relation: &Relation, report_progress: impl Fn()) -> Result<RelationResult> {
        let mut result = RelationResult {
            id: relation.id,
            change: relation.description,
            expected: relation.expectation.in_words(),
            status: RelationStatus::GraphTooSmall,
            shifts: Shifts::default(),
        };
        if self.problem.class_count() < 2 {
            return Ok(result);
        }
        for _ in 0..ROUNDS {
            report_progress();
            let mut variant = Variant::of(&self.problem, &self.order);
            (relation.apply)(&mut variant, &mut self.random);
            let new_order = (self.solver)(&variant.problem)?;
            if !self.problem.allows(&self.order) || !variant.problem.allows(&new_order) {
                result.expected = "every class once, after its supertypes";
                result.status = RelationStatus::Fails;
                break;
            }
            let shifts = Shifts::between(&self.problem, &variant, &new_order);
            let expectation = relation.expectation;
            let status = if !expectation.can_judge(self.problem.class_count()) {
                RelationStatus::GraphTooSmall
            } else if expectation.is_met(&shifts, &variant.problem, &new_order) {
                RelationStatus::Holds
            } else {
                RelationStatus::Fails
            };
            let moved_most = shifts.kendall_distance >= result.shifts.kendall_distance;
            if status == RelationStatus::Fails || moved_most {
                result.status = status;
                result.shifts = shifts;
            }
            if status == RelationStatus::Fails {
                break;
            }
        }
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::class_order::edges::Edge;
    use crate::class_order::moves;
    use crate::class_order::random_problems::problems;
    use crate::class_order::settings::Settings;
    use crate::class_order::solver::search;

    const GRAPH_COUNT: usize = 8;

    /// The ids of the relations that the solver fails on any of some random graphs.
    fn failed_relations(solver: fn(&Problem) -> Vec<usize>) -> Vec<&'static str> {
        let mut runner = TestRunner::deterministic();
        let mut failed = Vec::new();
        for _ in 0..GRAPH_COUNT {
            let problem = problems(2..14).new_tree(&mut runner).unwrap().current();
            let results = check(&problem, |varied| Ok(solver(varied)), &Job::default());
            for result in results.unwrap() {
                if result.status == RelationStatus::Fails {
                    failed.push(result.id);
                }
            }
        }
        failed
    }

    fn exact(problem: &Problem) -> Vec<usize> {
        search(problem, Settings::default(), &Job::default()).order
    }

    fn exact_after(problem: &Problem, change_edge: fn(&mut Edge)) -> Vec<usize> {
        let mut changed = problem.clone();
        for edge in &mut changed.edges {
            change_edge(edge);
        }
        exact(&changed)
    }

    fn ignoring_inheritance(problem: &Problem) -> Vec<usize> {
        exact_after(problem, |edge| edge.inherits = false)
    }

    fn pricing_by_number(problem: &Problem) -> Vec<usize> {
        exact_after(problem, |edge| edge.cost = edge.from as f64)
    }

    fn ignoring_faults(problem: &Problem) -> Vec<usize> {
        let mut faultless = problem.clone();
        faultless.fault_probabilities.fill(0.0);
        exact(&faultless)
    }

    /// Orders by number, upward or downward as the number of edges is odd or even.
    fn turning_round(problem: &Problem) -> Vec<usize> {
        let mut inheritance = problem.edges.clone();
        inheritance.retain(|edge| edge.inherits);
        let mut priorities: Vec<_> = (0..problem.class_count())
            .map(|class| class as f64)
            .collect();
        if !problem.edges.len().is_multiple_of(2) {
            priorities.reverse();
        }
        moves::by_priority(&exact(problem), &inheritance, &priorities)
    }

    fn losing_a_class(problem: &Problem) -> Vec<usize> {
        exact(problem)[1..].to_vec()
    }

    #[test]
    fn the_exact_solver_keeps_every_relation() {
        assert_eq!(failed_relations(exact), Vec::<&str>::new());
    }

    #[test]
    fn broken_solvers_are_caught() {
        assert!(failed_relations(ignoring_inheritance).contains(&"MR1.1"));
        assert!(failed_relations(pricing_by_number).contains(&"MR4.2"));
        assert!(failed_relations(ignoring_faults).contains(&"MR3.2"));
        assert!(failed_relations(turning_round).contains(&"MR1.4"));
        assert!(failed_relations(losing_a_class).contains(&"MR1.2"));
    }
}
