//! How each relation changes the graph. The costs of the edges that were there stay as they are.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::class_order::problem::{Edge, Problem};

const EDGES_ADDED: usize = 3;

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

type Change = fn(&mut Variant, &mut Rng);

pub const RELATIONS: [(&str, &str, Change, Expectation); 11] = [
    (
        "MR1.1",
        "add edges between important classes",
        link_important,
        Expectation::NoCheaper,
    ),
    (
        "MR1.2",
        "add an unrelated class",
        |variant, draw| _ = variant.add_class(draw),
        Expectation::SameCost,
    ),
    (
        "MR1.3",
        "merge similar classes",
        merge_similar,
        Expectation::Steady,
    ),
    (
        "MR1.4",
        "add a cycle",
        add_cycle,
        Expectation::ImportantSteady,
    ),
    (
        "MR2.1",
        "boost an unimportant class",
        boost,
        Expectation::Steady,
    ),
    (
        "MR2.2",
        "scale importance up",
        scale_importance,
        Expectation::RewardFollows,
    ),
    (
        "MR3.1",
        "connect a faulty class",
        connect_faulty,
        Expectation::RewardSteady,
    ),
    (
        "MR3.2",
        "make a late class very faulty",
        inject_fault,
        Expectation::FaultyFirst,
    ),
    (
        "MR4.1",
        "add random edges",
        |variant, draw| variant.link_among(&variant.numbers.clone(), draw),
        Expectation::NoCheaper,
    ),
    (
        "MR4.2",
        "renumber the classes",
        renumber,
        Expectation::SameCost,
    ),
    (
        "MR4.3",
        "add a class tied to many",
        add_hub,
        Expectation::NoCheaper,
    ),
];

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
}

pub struct Variant<'a> {
    pub problem: Problem,
    /// What each original class is now.
    pub numbers: Vec<usize>,
    old_order: &'a [usize],
}

impl<'a> Variant<'a> {
    pub fn of(problem: &Problem, old_order: &'a [usize]) -> Self {
        Self {
            problem: problem.clone(),
            numbers: (0..problem.len()).collect(),
            old_order,
        }
    }

    fn add_class(&mut self, draw: &mut Rng) -> usize {
        self.problem
            .importance
            .push(self.problem.importance[draw.usize(..self.numbers.len())]);
        self.problem.fault.push(0.0);
        self.problem.len() - 1
    }

    /// At the cost of some other edge.
    fn link(&mut self, from: usize, to: usize, draw: &mut Rng) {
        let edges = &mut self.problem.edges;
        if from != to && !edges.iter().any(|edge| (edge.from, edge.to) == (from, to)) {
            edges.push(Edge {
                from,
                to,
                cost: draw.choice(&*edges).map_or(1.0, |edge| edge.cost),
                inherits: false,
            });
        }
    }

    fn link_among(&mut self, classes: &[usize], draw: &mut Rng) {
        for _ in 0..EDGES_ADDED {
            self.link(
                classes[draw.usize(..classes.len())],
                classes[draw.usize(..classes.len())],
                draw,
            );
        }
    }

    /// Classes that get the same number become one.
    fn renumber(&mut self, numbers: Vec<usize>) {
        let (old, classes) = (
            &self.problem,
            numbers.iter().max().map_or(0, |highest| highest + 1),
        );
        let [importance, fault] = [&old.importance, &old.fault].map(|values| {
            let mut new = vec![0.0; classes];
            values
                .iter()
                .zip(&numbers)
                .for_each(|(value, class)| new[*class] = value.max(new[*class]));
            new
        });
        let mut edges = BTreeMap::new();
        for edge in old.edges.iter().map(|edge| Edge {
            from: numbers[edge.from],
            to: numbers[edge.to],
            ..*edge
        }) {
            let kept = edges.entry((edge.from, edge.to)).or_insert(edge);
            (kept.cost, kept.inherits) = (kept.cost.max(edge.cost), kept.inherits || edge.inherits);
        }
        let edges = edges
            .into_values()
            .filter(|edge| edge.from != edge.to)
            .collect();
        (self.problem, self.numbers) = (
            Problem {
                edges,
                importance,
                fault,
            },
            numbers,
        );
    }
}

fn link_important(variant: &mut Variant, draw: &mut Rng) {
    variant.link_among(&variant.problem.important(), draw);
}

fn merge_similar(variant: &mut Variant, draw: &mut Rng) {
    let (problem, mut ties) = (
        &variant.problem,
        vec![BTreeSet::new(); variant.problem.len()],
    );
    for edge in &problem.edges {
        ties[edge.from].insert((edge.to, true));
        ties[edge.to].insert((edge.from, false));
    }
    let (ancestors, one) = (problem.ancestors(), draw.usize(..problem.len()));
    let is_kin = |other: usize| {
        other == one || ancestors[one].contains(&other) || ancestors[other].contains(&one)
    };
    let likest = (0..problem.len())
        .filter(|other| !is_kin(*other))
        .min_by_key(|other| ties[one].symmetric_difference(&ties[*other]).count());
    let Some(gone) = likest else { return };
    let merged = (0..problem.len()).map(|class| if class == gone { one } else { class });
    variant.renumber(
        merged
            .map(|class| class - usize::from(class > gone))
            .collect(),
    );
}

fn add_cycle(variant: &mut Variant, draw: &mut Rng) {
    let ring = [(); 3].map(|()| draw.usize(..variant.problem.len()));
    (0..3).for_each(|step| variant.link(ring[step], ring[(step + 1) % 3], draw));
}

fn boost(variant: &mut Variant, draw: &mut Rng) {
    let important: BTreeSet<_> = variant.problem.important().into_iter().collect();
    let others: Vec<_> = (0..variant.problem.len())
        .filter(|class| !important.contains(class))
        .collect();
    draw.choice(others)
        .into_iter()
        .for_each(|class| variant.problem.importance[class] = 1.0);
}

fn scale_importance(variant: &mut Variant, _: &mut Rng) {
    variant
        .problem
        .importance
        .iter_mut()
        .for_each(|importance| *importance *= 1.25);
}

fn connect_faulty(variant: &mut Variant, draw: &mut Rng) {
    let (faulty, classes) = (variant.add_class(draw), variant.numbers.len());
    variant.problem.fault[faulty] = 1.0;
    variant.link(faulty, draw.usize(..classes), draw);
    variant.link(draw.usize(..classes), faulty, draw);
}

fn inject_fault(variant: &mut Variant, draw: &mut Rng) {
    variant.problem.fault.fill(0.0);
    let late = draw.choice(&variant.old_order[variant.old_order.len() / 2..]);
    late.and_then(|class| variant.problem.fault.get_mut(*class))
        .into_iter()
        .for_each(|fault| *fault = 1.0);
}

fn renumber(variant: &mut Variant, draw: &mut Rng) {
    let mut numbers = variant.numbers.clone();
    draw.shuffle(&mut numbers);
    variant.renumber(numbers);
}

fn add_hub(variant: &mut Variant, draw: &mut Rng) {
    let hub = variant.add_class(draw);
    for class in 0..hub {
        if draw.bool() {
            variant.link(hub, class, draw)
        } else {
            variant.link(class, hub, draw)
        }
    }
}
