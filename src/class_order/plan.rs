//! An integration plan: the order of the classes, and the stubs that each step needs.

use std::collections::BTreeMap;

use super::census::Census;
use super::cycles::CycleFinder;
use super::edges::positions;
use super::learned::Trainer;
use super::problem::Problem;
use super::settings::Settings;
use super::solution::Solution;
use super::solver::solve;
use super::system::ClassSystem;
use crate::deps::classes::{Dependency, Reference};
use crate::domain::text::pluralize;
use crate::domain::{Job, Result};
use crate::learn::metrics::mean;

/// A solved system, with all that is shown of it. One index serves for a dependency of the system
/// and for its edge in the problem.
pub struct Plan {
    pub system: ClassSystem,
    pub problem: Problem,
    pub solution: Solution,
    /// There is one step for each class, in the order of the solution.
    pub steps: Vec<Step>,
    pub census: Census,
    pub cycles: CycleFinder,
    /// The position of each class in the order.
    positions: Vec<usize>,
}

/// The integration of one class.
pub struct Step {
    pub class: usize,
    /// The indices of its dependencies on classes that come later.
    pub stubs: Vec<usize>,
}

/// Classes that all reach each other, over one cycle or many.
#[derive(Default)]
pub struct Tangle {
    pub classes: Vec<usize>,
    /// Without these, no cycle would be left among them.
    pub breaking_references: Vec<Reference>,
}

impl Plan {
    pub fn of(
        mut system: ClassSystem,
        settings: Settings,
        trainer: &mut (impl Trainer + Send),
        job: &Job,
    ) -> Result<Self> {
        system.graph.drop_stubless_dependencies_on_cycles();
        let problem = system.problem()?;
        let (solution, census) = rayon::join(
            || solve(&problem, settings, trainer, job),
            || census_of_written_dependencies(&system, &problem),
        );
        let solution = solution?;
        Ok(Self {
            steps: steps(&system, &problem, &solution.order),
            cycles: CycleFinder::new(problem.class_count(), problem.edges.clone()),
            positions: positions(&solution.order),
            system,
            problem,
            solution,
            census,
        })
    }

    /// The index of the step that integrates the class.
    pub fn position_of(&self, class: usize) -> usize {
        self.positions[class]
    }

    /// The indices of all the dependencies that need a stub, in the order of the steps.
    pub fn stubs(&self) -> Vec<usize> {
        let stubs = self.steps.iter().flat_map(|step| &step.stubs);
        stubs.copied().collect()
    }

    /// The paper's AR50: the mean step, counted from one, of the more important half.
    pub fn mean_step_of_important(&self) -> Option<f64> {
        self.mean_step(&self.problem.important_classes())
    }

    /// The paper's AER: the mean step, counted from one, of the fault-prone classes.
    pub fn mean_step_of_fault_prone(&self) -> Option<f64> {
        self.mean_step(&self.problem.fault_prone_classes())
    }

    fn mean_step(&self, classes: &[usize]) -> Option<f64> {
        let step_number = |class: &usize| self.position_of(*class) as f64 + 1.0;
        mean(classes.iter().map(step_number))
    }

    /// Sums the plan up in a line such as `25 classes; 3 need stubs, because of 2 cycles`.
    pub fn summary(&self) -> String {
        let all = self.system.level.count(self.steps.len());
        let needing = match self.steps.iter().filter(|it| !it.stubs.is_empty()).count() {
            0 => return format!("{all}; none needs a stub"),
            1 => "1 needs stubs".into(),
            count => format!("{count} need stubs"),
        };
        let cycles = pluralize(self.census.cycle_count, "cycle");
        let mut causes = Vec::new();
        if self.census.length_limit.is_some() {
            causes.push(format!("at least {cycles}"));
        } else if self.census.cycle_count > 0 {
            causes.push(cycles);
        }
        let dependencies = &self.system.graph.dependencies;
        if self
            .stubs()
            .iter()
            .any(|&stub| !dependencies[stub].is_written())
        {
            causes.push("calls that reach a subtype".into());
        }
        let cause = if causes.is_empty() {
            String::new()
        } else {
            format!(", because of {}", causes.join(" and "))
        };
        format!("{all}; {needing}{cause}")
    }

    /// The sets of classes that all depend on each other, in the order of the steps.
    pub fn tangles(&self) -> Vec<Tangle> {
        let graph = &self.system.graph;
        let tangle_of = graph.tangle_of_each_class(Dependency::can_close_a_cycle);
        let mut tangles = BTreeMap::<usize, Tangle>::new();
        for step in &self.steps {
            let tangle = tangles.entry(tangle_of[step.class]).or_default();
            tangle.classes.push(step.class);
            for dependency in step.stubs.iter().map(|edge| &graph.dependencies[*edge]) {
                if dependency.is_written() && tangle_of[dependency.to] == tangle_of[step.class] {
                    tangle
                        .breaking_references
                        .extend(graph.references_of(dependency));
                }
            }
        }
        let mut tangles: Vec<_> = tangles.into_values().collect();
        tangles.retain(|tangle| tangle.classes.len() > 1);
        tangles.sort_by_key(|tangle| self.position_of(tangle.classes[0]));
        tangles
    }

    /// Gives the paper's measures in a line such as `3 stubs, OCplx 1.250, optimal`.
    pub fn measures(&self) -> String {
        let solution = &self.solution;
        let lower_bound = solution.lower_bound;
        let quality = if solution.is_optimal() {
            "optimal".into()
        } else if solution.timed_out && solution.training.is_none() {
            let gap_percent = solution.gap() * 100.0;
            format!("out of time with a gap of {gap_percent:.1}% to {lower_bound:.3}")
        } else {
            format!("lower bound {lower_bound:.3}")
        };
        let stubs = pluralize(self.stubs().len(), "stub");
        format!("{stubs}, OCplx {:.3}, {quality}", solution.cost)
    }

    /// Says what the graph may lack.
    pub fn notes(&self) -> Vec<String> {
        let graph = &self.system.graph;
        let mut notes = Vec::new();
        if self.solution.timed_out && !self.solution.is_optimal() {
            notes.push("time ran out, so an order with cheaper stubs may exist".into());
        }
        if graph.unresolved_calls > 0 {
            let calls = pluralize(graph.unresolved_calls, "call");
            notes.push(format!(
                "{calls} not resolved: the receiver's type is not known"
            ));
        }
        if let Some(example) = graph.unparsed_files.first() {
            let files = pluralize(graph.unparsed_files.len(), "file");
            notes.push(format!(
                "{files} read only in part because of syntax errors, size or nesting, \
                 such as {example}"
            ));
        }
        notes
    }
}

fn steps(system: &ClassSystem, problem: &Problem, order: &[usize]) -> Vec<Step> {
    let mut stubs_by_class = vec![Vec::new(); problem.class_count()];
    for edge in problem.broken_edges(order) {
        if !system.graph.dependencies[edge].needs_no_stub {
            stubs_by_class[problem.edges[edge].from].push(edge);
        }
    }
    let step_of = |&class: &usize| Step {
        class,
        stubs: std::mem::take(&mut stubs_by_class[class]),
    };
    order.iter().map(step_of).collect()
}

/// Only a dependency that is written in the source can be removed, so only those are counted.
fn census_of_written_dependencies(system: &ClassSystem, problem: &Problem) -> Census {
    let written: Vec<_> = (0..problem.edges.len())
        .filter(|edge| system.graph.dependencies[*edge].is_written())
        .collect();
    let written_edges = written.iter().map(|edge| problem.edges[*edge]).collect();
    let mut census = Census::of(&CycleFinder::new(problem.class_count(), written_edges));
    for breaker in &mut census.breakers {
        breaker.edge = written[breaker.edge];
    }
    census
}
