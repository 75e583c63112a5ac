//! What must be true of the new order after a relation has changed the graph.

use super::shifts::Shifts;
use crate::class_order::problem::Problem;
use crate::class_order::solution::TOTAL_TOLERANCE;

// A shift below its limit counts as little.
const KENDALL_LIMIT: f64 = 0.6;
const POSITION_LIMIT: f64 = 0.4;
const REWARD_LIMIT: f64 = 0.2;

/// In a smaller graph, one changed edge can rightly turn the whole order round.
const FEWEST_CLASSES_FOR_STEADINESS: usize = 10;

/// [`Self::in_words`] says what each of these demands.
#[derive(Clone, Copy)]
pub enum Expectation {
    NoCheaper,
    SameCost,
    Steady,
    ImportantSteady,
    RewardSteady,
    RewardFollows,
    FaultyFirst,
}

impl Expectation {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NoCheaper => "the cost does not fall",
            Self::SameCost => "the cost stays equal",
            Self::Steady => "the order changes little",
            Self::ImportantSteady => "important classes move little",
            Self::RewardSteady => "order and reward change little",
            Self::RewardFollows => "the reward rises a little",
            Self::FaultyFirst => "it comes as early as it can",
        }
    }

    /// Whether a graph of this many classes is large enough for the expectation to be fair.
    pub fn can_judge(self, class_count: usize) -> bool {
        match self {
            Self::Steady | Self::ImportantSteady | Self::RewardSteady => {
                class_count >= FEWEST_CLASSES_FOR_STEADINESS
            }
            Self::NoCheaper | Self::SameCost | Self::RewardFollows | Self::FaultyFirst => true,
        }
    }

    pub fn is_met(self, shifts: &Shifts, new_problem: &Problem, new_order: &[usize]) -> bool {
        let is_steady = shifts.kendall_distance < KENDALL_LIMIT;
        match self {
            Self::NoCheaper => shifts.cost > -TOTAL_TOLERANCE,
            Self::SameCost => shifts.cost.abs() < TOTAL_TOLERANCE,
            Self::Steady => is_steady,
            Self::ImportantSteady => is_steady && shifts.important_positions < POSITION_LIMIT,
            Self::RewardSteady => is_steady && shifts.reward < REWARD_LIMIT,
            Self::RewardFollows => (-TOTAL_TOLERANCE..REWARD_LIMIT).contains(&shifts.reward),
            // The paper wants a large shift, which a class that depends on all others cannot make.
            Self::FaultyFirst => !faulty_class_could_come_earlier(new_problem, new_order),
        }
    }
}

/// Whether a class that is surely faulty comes right after one of lower priority, though it does
/// not depend on that one.
fn faulty_class_could_come_earlier(problem: &Problem, order: &[usize]) -> bool {
    let priorities = problem.priorities();
    for &[earlier, later] in order.array_windows() {
        let is_faulty = problem.fault_probabilities[later] == 1.0;
        let outranks_earlier = priorities[earlier] < priorities[later] - TOTAL_TOLERANCE;
        if is_faulty && outranks_earlier && !problem.has_edge(later, earlier) {
            return true;
        }
    }
    false
}
