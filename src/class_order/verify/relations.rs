//! The table of the paper's metamorphic relations, and how each of them changes the graph.

use std::collections::BTreeSet;

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::{IteratorRandom, SliceRandom};

use super::expectation::Expectation;
use super::variant::Variant;
use crate::class_order::problem::Problem;

/// How many random edges a relation tries to add.
const EDGES_ADDED: usize = 3;
const ADDED_CYCLE_LENGTH: usize = 3;
const IMPORTANCE_FACTOR: f64 = 1.25;

/// A change to a graph, and what must follow from it.
pub struct Relation {
    /// Its number in the paper.
    pub id: &'static str,
    pub description: &'static str,
    pub apply: fn(&mut Variant, &mut SmallRng),
    pub expectation: Expectation,
}

pub const RELATIONS: &[Relation] = &[
    Relation {
        id: "MR1.1",
        description: "add edges between important classes",
        apply: add_important_edges,
        expectation: Expectation::NoCheaper,
    },
    Relation {
        id: "MR1.2",
        description: "add an unrelated class",
        apply: add_unrelated_class,
        expectation: Expectation::SameCost,
    },
    Relation {
        id: "MR1.3",
        description: "merge similar classes",
        apply: merge_similar_classes,
        expectation: Expectation::Steady,
    },
    Relation {
        id: "MR1.4",
        description: "add a cycle",
        apply: add_cycle,
        expectation: Expectation::ImportantSteady,
    },
    Relation {
        id: "MR2.1",
        description: "boost an unimportant class",
        apply: boost_unimportant_class,
        expectation: Expectation::Steady,
    },
    Relation {
        id: "MR2.2",
        description: "scale importance up",
        apply: scale_importance,
        expectation: Expectation::RewardFollows,
    },
    Relation {
        id: "MR3.1",
        description: "connect a faulty class",
        apply: connect_faulty_class,
        expectation: Expectation::RewardSteady,
    },
    Relation {
        id: "MR3.2",
        description: "make a late class very faulty",
        apply: make_late_class_faulty,
        expectation: Expectation::FaultyFirst,
    },
    Relation {
        id: "MR4.1",
        description: "add random edges",
        apply: add_random_edges,
        expectation: Expectation::NoCheaper,
    },
    Relation {
        id: "MR4.2",
        description: "renumber the classes",
        apply: shuffle_numbers,
        expectation: Expectation::SameCost,
    },
    Relation {
        id: "MR4.3",
        description: "add a class tied to many",
        apply: add_hub,
        expectation: Expectation::NoCheaper,
    },
];

fn add_important_edges(variant: &mut Variant, random: &mut SmallRng) {
    let important = variant.problem.important_classes();
    add_edges_among(variant, &important, random);
}

fn add_random_edges(variant: &mut Variant, random: &mut SmallRng) {
    let all_classes = Vec::from_iter(0..variant.problem.class_count());
    add_edges_among(variant, &all_classes, random);
}

fn add_edges_among(variant: &mut Variant, classes: &[usize], random: &mut SmallRng) {
    for _ in 0..EDGES_ADDED {
        let from = classes[random.gen_range(0..classes.len())];
        let to = classes[random.gen_range(0..classes.len())];
        variant.add_edge(from, to, random);
    }
}

fn add_unrelated_class(variant: &mut Variant, random: &mut SmallRng) {
    variant.add_class(random);
}

fn merge_similar_classes(variant: &mut Variant, random: &mut SmallRng) {
    let kept = variant.random_class(random);
    let Some(absorbed) = most_similar_class(&variant.problem, kept) else {
        return;
    };
    let mut new_numbers = Vec::from_iter(0..variant.problem.class_count());
    new_numbers[absorbed] = kept;
    // The numbers above the absorbed class close the gap that it leaves.
    for number in &mut new_numbers {
        if *number > absorbed {
            *number -= 1;
        }
    }
    variant.renumber(new_numbers);
}

/// The class whose dependencies and dependents differ least from those of `class`. Its supertypes
/// and subtypes are passed over, since merging with one could give inheritance a cycle.
fn most_similar_class(problem: &Problem, class: usize) -> Option<usize> {
    let mut dependencies = vec![BTreeSet::new(); problem.class_count()];
    let mut dependents = vec![BTreeSet::new(); problem.class_count()];
    for edge in &problem.edges {
        dependencies[edge.from].insert(edge.to);
        dependents[edge.to].insert(edge.from);
    }
    let difference = |sets: &[BTreeSet<usize>], other: usize| {
        sets[class].symmetric_difference(&sets[other]).count()
    };
    let ancestors = problem.ancestors();
    (0..problem.class_count())
        .filter(|other| *other != class)
        .filter(|other| !ancestors[class].contains(other) && !ancestors[*other].contains(&class))
        .min_by_key(|other| difference(&dependencies, *other) + difference(&dependents, *other))
}

fn add_cycle(variant: &mut Variant, random: &mut SmallRng) {
    let classes: [usize; ADDED_CYCLE_LENGTH] =
        std::array::from_fn(|_| variant.random_class(random));
    for (index, &from) in classes.iter().enumerate() {
        let to = classes[(index + 1) % classes.len()];
        variant.add_edge(from, to, random);
    }
}

fn boost_unimportant_class(variant: &mut Variant, random: &mut SmallRng) {
    let important = BTreeSet::from_iter(variant.problem.important_classes());
    let unimportant = (0..variant.problem.class_count()).filter(|class| !important.contains(class));
    if let Some(class) = unimportant.choose(random) {
        variant.problem.importance[class] = 1.0;
    }
}

fn scale_importance(variant: &mut Variant, _random: &mut SmallRng) {
    for importance in &mut variant.problem.importance {
        *importance *= IMPORTANCE_FACTOR;
    }
}

fn connect_faulty_class(variant: &mut Variant, random: &mut SmallRng) {
    let faulty = variant.add_class(random);
    variant.problem.fault_probabilities[faulty] = 1.0;
    let dependency = variant.random_class(random);
    variant.add_edge(faulty, dependency, random);
    let dependent = variant.random_class(random);
    variant.add_edge(dependent, faulty, random);
}

/// One class from the second half of the old order becomes the only faulty one.
fn make_late_class_faulty(variant: &mut Variant, random: &mut SmallRng) {
    variant.problem.fault_probabilities.fill(0.0);
    let second_half = &variant.old_order[variant.old_order.len() / 2..];
    // A broken solver's order may be empty, or hold numbers that no class has.
    if let Some(&class) = second_half.choose(random)
        && let Some(probability) = variant.problem.fault_probabilities.get_mut(class)
    {
        *probability = 1.0;
    }
}

fn shuffle_numbers(variant: &mut Variant, random: &mut SmallRng) {
    let mut new_numbers = Vec::from_iter(0..variant.problem.class_count());
    new_numbers.shuffle(random);
    variant.renumber(new_numbers);
}

/// Adds a class with an edge to or from every other.
fn add_hub(variant: &mut Variant, random: &mut SmallRng) {
    let hub = variant.add_class(random);
    for class in 0..hub {
        if random.gen_bool(0.5) {
            variant.add_edge(hub, class, random);
        } else {
            variant.add_edge(class, hub, random);
        }
    }
}
