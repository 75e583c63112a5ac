//! From source or a graph file to a plan: the order of classes, and the stubs that each step needs.

mod source;

use std::path::Path;

pub use source::{of_folder, of_repository};

use crate::backend::Backend;
use crate::class_order::cycles::{Census, Cycles};
use crate::class_order::{self, Problem, Settings, Solution, System, file};
use crate::config::read_text;
use crate::domain::text::pluralize;
use crate::domain::{Job, Result};
use crate::learn::metrics::mean;

pub struct Plan {
    pub system: System,
    pub problem: Problem,
    pub solution: Solution,
    pub steps: Vec<Step>,
    pub census: Census,
    pub cycles: Cycles,
}

pub struct Step {
    pub class: usize,
    /// Places among the dependencies.
    pub stubs: Vec<usize>,
    pub cost_so_far: f64,
}

pub fn of_graph_file(path: &Path) -> Result<System> {
    file::read(&read_text(path)?, &path.display().to_string())
}

/// Of the dependencies that are written, since only those can be removed.
fn census(system: &System, problem: &Problem) -> Census {
    let written: Vec<_> = (0..problem.edges.len())
        .filter(|edge| system.graph.dependencies[*edge].is_written())
        .collect();
    let edges = written.iter().map(|edge| problem.edges[*edge]).collect();
    let mut census = Cycles::of(Problem {
        edges,
        ..problem.clone()
    })
    .census();
    census
        .breakers
        .iter_mut()
        .for_each(|(edge, _)| *edge = written[*edge]);
    census
}

impl Plan {
    pub fn of(
        system: System,
        settings: Settings,
        backend: &mut Backend,
        job: &Job,
    ) -> Result<Self> {
        let problem = system.problem()?;
        let (solution, census) = rayon::join(
            || class_order::solve(&problem, settings, backend, job),
            || census(&system, &problem),
        );
        let solution = solution?;
        let (mut stubs, mut cost_so_far) = (vec![Vec::new(); problem.len()], 0.0);
        problem
            .broken(&solution.order)
            .into_iter()
            .for_each(|edge| stubs[problem.edges[edge].from].push(edge));
        let step = |&class: &usize| {
            cost_so_far += stubs[class]
                .iter()
                .map(|edge| problem.edges[*edge].cost)
                .sum::<f64>();
            Step {
                class,
                stubs: std::mem::take(&mut stubs[class]),
                cost_so_far,
            }
        };
        Ok(Self {
            steps: solution.order.iter().map(step).collect(),
            cycles: Cycles::of(problem.clone()),
            system,
            problem,
            solution,
            census,
        })
    }

    pub fn stubs(&self) -> Vec<usize> {
        self.steps
            .iter()
            .flat_map(|step| step.stubs.clone())
            .collect()
    }

    /// The paper's AR50 and AER: the mean place, from one, of the important and of the fault-prone classes.
    pub fn mean_ranks(&self) -> [Option<f64>; 2] {
        let places = class_order::places(&self.solution.order);
        [self.problem.important(), self.problem.fault_prone()]
            .map(|classes| mean(classes.iter().map(|class| places[*class] as f64 + 1.0)))
    }

    /// The share of the cost that a better order might save.
    pub fn gap(&self) -> f64 {
        if self.solution.is_optimal() {
            0.0
        } else {
            1.0 - self.solution.lower_bound / self.solution.cost
        }
    }

    /// `3 stubs, OCplx 1.250, optimal`.
    pub fn summary(&self) -> String {
        let Solution {
            cost,
            lower_bound,
            timed_out,
            ..
        } = self.solution;
        let verdict = match (self.solution.is_optimal(), timed_out) {
            (true, _) => "optimal".into(),
            (_, true) if self.solution.training.is_none() => {
                format!(
                    "out of time with a gap of {:.1}% to {lower_bound:.3}",
                    self.gap() * 100.0
                )
            }
            _ => format!("lower bound {lower_bound:.3}"),
        };
        format!(
            "{}, OCplx {cost:.3}, {verdict}",
            pluralize(self.stubs().len(), "stub")
        )
    }

    /// What the graph may lack.
    pub fn notes(&self) -> Vec<String> {
        let (unresolved, unparsed) = (self.system.graph.unresolved, &self.system.graph.unparsed);
        let calls = (unresolved > 0).then(|| {
            format!(
                "{} not resolved: the receiver's type is not known",
                pluralize(unresolved, "call")
            )
        });
        let files = unparsed.first().map(|first| {
            format!(
                "{} read only in part because of syntax errors, size or nesting, such as {first}",
                pluralize(unparsed.len(), "file")
            )
        });
        calls.into_iter().chain(files).collect()
    }
}
