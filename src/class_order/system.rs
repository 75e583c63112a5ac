//! A class graph with its weights, and from it the cost of each stub.

use super::cycles::Cycles;
use super::problem::{Edge, Problem, scaled};
use crate::deps::{ClassGraph, Dependency};
use crate::domain::{Error, Result};

const DAMPING: f64 = 0.85;
const RANK_ROUNDS: usize = 50;

#[derive(Clone)]
pub struct System {
    pub name: String,
    pub graph: ClassGraph,
    /// Of attribute, method and dynamic coupling.
    pub weights: [f64; 3],
    pub importance: Vec<f64>,
    pub fault: Vec<f64>,
}

impl System {
    /// With equal weights, importance by PageRank, and no known faults.
    pub fn new(name: String, graph: ClassGraph) -> Self {
        let (importance, fault) = (page_rank(&graph), vec![0.0; graph.classes.len()]);
        Self {
            name,
            graph,
            weights: [1.0 / 3.0; 3],
            importance,
            fault,
        }
    }

    /// These classes, and those that depend on them however indirectly.
    pub fn narrowed(mut self, mut is_kept: Vec<bool>) -> Self {
        let edges = &mut self.graph.dependencies;
        let mut dependents = vec![Vec::new(); is_kept.len()];
        edges
            .iter()
            .for_each(|edge| dependents[edge.to].push(edge.from));
        let mut open: Vec<_> = (0..is_kept.len()).filter(|class| is_kept[*class]).collect();
        while let Some(class) = open.pop() {
            open.extend(
                dependents[class]
                    .iter()
                    .filter(|dependent| !std::mem::replace(&mut is_kept[**dependent], true)),
            );
        }
        let kept: Vec<_> = (0..is_kept.len()).filter(|class| is_kept[*class]).collect();
        edges.retain_mut(|edge| {
            let ends = kept
                .binary_search(&edge.from)
                .ok()
                .zip(kept.binary_search(&edge.to).ok());
            ends.map(|ends| (edge.from, edge.to) = ends).is_some()
        });
        self.graph.classes = kept
            .iter()
            .map(|class| self.graph.classes[*class].clone())
            .collect();
        [self.importance, self.fault] = [&self.importance, &self.fault]
            .map(|all| kept.iter().map(|class| all[*class]).collect());
        self
    }

    /// Its edges are the dependencies, in their order, at the paper's stubbing complexity.
    pub fn problem(&self) -> Result<Problem> {
        let dependencies = &self.graph.dependencies;
        let couplings: [fn(&Dependency) -> f64; 3] = [
            |edge| edge.attribute,
            |edge| edge.method,
            |edge| edge.dynamic,
        ];
        let shares = couplings
            .map(|coupling| scaled(&dependencies.iter().map(coupling).collect::<Vec<_>>()));
        let edge = |(
            index,
            &Dependency {
                from, to, inherits, ..
            },
        ): (usize, &Dependency)| {
            let squares = shares
                .iter()
                .zip(self.weights)
                .map(|(shares, weight)| weight * shares[index].powi(2));
            Edge {
                from,
                to,
                cost: squares.sum::<f64>().sqrt(),
                inherits,
            }
        };
        let edges: Vec<_> = dependencies.iter().enumerate().map(edge).collect();
        let problem = Problem {
            edges,
            importance: self.importance.clone(),
            fault: self.fault.clone(),
        };
        let inheritance = Problem {
            edges: problem
                .edges
                .iter()
                .copied()
                .filter(|edge| edge.inherits)
                .collect(),
            ..problem.clone()
        };
        let cycles = Cycles::of(inheritance.clone());
        let Some(cycle) = (0..problem.len())
            .map(|class| cycles.through(class, None))
            .find(|cycle| !cycle.is_empty())
        else {
            return Ok(problem);
        };
        let names: Vec<_> = cycle
            .iter()
            .chain(&cycle[..1])
            .map(|edge| self.name_of(inheritance.edges[*edge].from))
            .collect();
        Err(Error::input(format!(
            "no order exists, because inheritance has a cycle: {}",
            names.join(" extends ")
        )))
    }

    pub fn name_of(&self, class: usize) -> &str {
        &self.graph.classes[class].name
    }
}

/// A class is important if important ones depend on it. The most important has one.
fn page_rank(graph: &ClassGraph) -> Vec<f64> {
    let (mut ranks, mut fan_out) = (
        vec![1.0; graph.classes.len()],
        vec![0.0; graph.classes.len()],
    );
    graph
        .dependencies
        .iter()
        .for_each(|edge| fan_out[edge.from] += 1.0);
    for _ in 0..RANK_ROUNDS {
        let mut next = vec![1.0 - DAMPING; ranks.len()];
        graph
            .dependencies
            .iter()
            .for_each(|edge| next[edge.to] += DAMPING * ranks[edge.from] / fan_out[edge.from]);
        ranks = next;
    }
    scaled(&ranks)
}
