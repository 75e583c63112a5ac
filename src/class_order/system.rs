//! The system whose classes are to be integrated, and from it the cost of each stub.

use super::cycles::CycleFinder;
use super::edges::Edge;
use super::problem::{Problem, scaled_to_one};
use crate::deps::classes::{self, ClassGraph, Dependency, Level};
use crate::domain::{Error, Result};

/// The share of its rank that a class passes on, in PageRank.
const DAMPING: f64 = 0.85;
const PAGE_RANK_ROUNDS: usize = 50;

/// A class graph, with all else that decides the order of its classes.
#[derive(Clone)]
pub struct ClassSystem {
    pub name: String,
    pub graph: ClassGraph,
    /// What the "classes" of the graph are.
    pub level: Level,
    pub weights: CouplingWeights,
    /// How important each class is.
    pub importance: Vec<f64>,
    /// How likely each class is to be faulty.
    pub fault_probabilities: Vec<f64>,
}

/// How much each kind of coupling counts towards the cost of a stub. The three add up to one.
#[derive(Clone, Copy)]
pub struct CouplingWeights {
    pub attribute: f64,
    pub method: f64,
    pub dynamic: f64,
}

impl CouplingWeights {
    const EQUAL: Self = Self {
        attribute: 1.0 / 3.0,
        method: 1.0 / 3.0,
        dynamic: 1.0 / 3.0,
    };
}

impl ClassSystem {
    /// It starts with equal weights, importance by PageRank, and no known faults.
    pub fn new(name: String, graph: ClassGraph) -> Self {
        Self {
            name,
            level: Level::Class,
            weights: CouplingWeights::EQUAL,
            importance: page_rank(&graph),
            fault_probabilities: vec![0.0; graph.classes.len()],
            graph,
        }
    }

    /// The same system one level up. A group is as fault-prone as its worst class.
    pub fn grouped(self, level: Level) -> Self {
        if level == Level::Class {
            return self;
        }
        let (graph, group_of) = classes::grouped(&self.graph, level);
        let mut system = Self {
            level,
            ..Self::new(self.name, graph)
        };
        for (group, probability) in group_of.into_iter().zip(self.fault_probabilities) {
            let worst = &mut system.fault_probabilities[group];
            *worst = worst.max(probability);
        }
        system
    }

    pub fn name_of(&self, class: usize) -> &str {
        &self.graph.classes[class].name
    }

    /// Gives each class the chance of a fault that its file has, by the file's path.
    pub fn set_fault_probabilities(&mut self, of_file: impl Fn(&str) -> f64) {
        for (class, probability) in self.graph.classes.iter().zip(&mut self.fault_probabilities) {
            if let Some(location) = &class.location {
                *probability = of_file(&location.address.path);
            }
        }
    }

    /// Keeps only these classes, and those that depend on them however indirectly.
    pub fn narrow_to_dependents_of(&mut self, classes: &[usize]) {
        let kept = self.with_dependents(classes);
        self.graph.classes = select(&self.graph.classes, &kept);
        self.importance = select(&self.importance, &kept);
        self.fault_probabilities = select(&self.fault_probabilities, &kept);
        for mut dependency in std::mem::take(&mut self.graph.dependencies) {
            if let Ok(from) = kept.binary_search(&dependency.from)
                && let Ok(to) = kept.binary_search(&dependency.to)
            {
                dependency.from = from;
                dependency.to = to;
                self.graph.dependencies.push(dependency);
            }
        }
    }

    /// The classes and all that depend on them, in ascending order.
    fn with_dependents(&self, classes: &[usize]) -> Vec<usize> {
        let class_count = self.graph.classes.len();
        let mut dependents = vec![Vec::new(); class_count];
        for dependency in &self.graph.dependencies {
            dependents[dependency.to].push(dependency.from);
        }
        let mut is_reached = vec![false; class_count];
        let mut pending = classes.to_vec();
        while let Some(class) = pending.pop() {
            if !is_reached[class] {
                is_reached[class] = true;
                pending.extend(&dependents[class]);
            }
        }
        (0..class_count)
            .filter(|class| is_reached[*class])
            .collect()
    }

    /// The problem has an edge for each dependency, at the same index.
    pub(super) fn problem(&self) -> Result<Problem> {
        let edges = self.edges();
        self.check_inheritance(&edges)?;
        Ok(Problem {
            edges,
            importance: self.importance.clone(),
            fault_probabilities: self.fault_probabilities.clone(),
        })
    }

    /// An edge costs the paper's stubbing complexity: the weighted root mean square of its three
    /// couplings, each as a share of the largest of its kind.
    fn edges(&self) -> Vec<Edge> {
        let attribute = self.scaled_couplings(|dependency| dependency.attribute_coupling);
        let method = self.scaled_couplings(|dependency| dependency.method_coupling);
        let dynamic = self.scaled_couplings(|dependency| dependency.dynamic_coupling);
        let mut edges = Vec::new();
        for (index, dependency) in self.graph.dependencies.iter().enumerate() {
            let mean_square = self.weights.attribute * attribute[index].powi(2)
                + self.weights.method * method[index].powi(2)
                + self.weights.dynamic * dynamic[index].powi(2);
            edges.push(Edge {
                from: dependency.from,
                to: dependency.to,
                cost: mean_square.sqrt(),
                inherits: dependency.inherits,
            });
        }
        edges
    }

    fn scaled_couplings(&self, coupling_of: fn(&Dependency) -> f64) -> Vec<f64> {
        let couplings: Vec<_> = self.graph.dependencies.iter().map(coupling_of).collect();
        scaled_to_one(&couplings)
    }

    /// Fails if inheritance has a cycle, since then no class on it can come first.
    fn check_inheritance(&self, edges: &[Edge]) -> Result<()> {
        let class_count = self.graph.classes.len();
        let inheritance = edges.iter().copied().filter(|edge| edge.inherits).collect();
        let finder = CycleFinder::new(class_count, inheritance);
        for class in 0..class_count {
            let cycle = finder.shortest_through(class, None);
            if cycle.is_empty() {
                continue;
            }
            let mut names = vec![self.name_of(class)];
            for edge in cycle {
                names.push(self.name_of(finder.edges()[edge].to));
            }
            return Err(Error::input(format!(
                "no order exists, because inheritance has a cycle: {}",
                names.join(" extends ")
            )));
        }
        Ok(())
    }
}

fn select<T: Clone>(values: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|index| values[*index].clone()).collect()
}

/// A class is important if important ones depend on it. The highest rank is one.
fn page_rank(graph: &ClassGraph) -> Vec<f64> {
    let class_count = graph.classes.len();
    let mut dependency_counts = vec![0.0; class_count];
    for dependency in &graph.dependencies {
        dependency_counts[dependency.from] += 1.0;
    }
    let mut ranks = vec![1.0; class_count];
    for _ in 0..PAGE_RANK_ROUNDS {
        let mut next_ranks = vec![1.0 - DAMPING; class_count];
        for &Dependency { from, to, .. } in &graph.dependencies {
            next_ranks[to] += DAMPING * ranks[from] / dependency_counts[from];
        }
        ranks = next_ranks;
    }
    scaled_to_one(&ranks)
}
