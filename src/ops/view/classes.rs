//! Loads the integration order of the repository's classes, and describes its steps.

use std::path::PathBuf;

use crate::domain::{Job, Result};
use crate::git::Sources;
use crate::ops::classes::stubs::{self, Destination};
use crate::ops::classes::{self, Plan};
use crate::workspace::{ChangeRange, Workspace};

/// Which classes to put in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ClassScope {
    #[default]
    All,
    /// The classes that the branch changed, and their dependents.
    Changed,
}

/// An order in which to integrate classes. Each step adds one class, and steps count from zero.
pub struct IntegrationOrder {
    plan: Plan,
}

/// What there is to know about the class of one step.
pub struct StepDetails<'a> {
    pub importance: f64,
    pub fault_proneness: f64,
    /// A dependency cycle that leads from the class back to it. This is empty if there is none.
    pub cycle: Vec<CycleLink<'a>>,
    pub stubs: Vec<Stub<'a>>,
    /// The names of the classes that depend on this one.
    pub dependents: Vec<&'a str>,
}

/// One dependency of a cycle, which leads from the previous link's class to `class`.
pub struct CycleLink<'a> {
    pub kind: LinkKind,
    pub class: &'a str,
}

/// How one class of a cycle depends on the next.
#[derive(Clone, Copy)]
pub enum LinkKind {
    Extends,
    /// It uses a class that comes later in the order.
    Stubs,
    /// It uses a class that comes earlier in the order.
    Uses,
}

/// A stand-in for a class that a step depends on and that has not been integrated yet.
pub struct Stub<'a> {
    pub class: &'a str,
    /// The step at which the real class replaces the stub.
    pub replaced_at: usize,
    /// What the stub must provide, each in words and with the lines that use it.
    pub needs: Vec<String>,
}

/// A line in a class's source file.
pub struct SourceLine<'a> {
    pub path: &'a str,
    pub line: u32,
}

impl IntegrationOrder {
    pub fn load(workspace: &Workspace, scope: ClassScope, job: &Job) -> Result<Self> {
        let plan = classes::plan_repository(workspace, scope == ClassScope::Changed, job)?;
        Ok(Self { plan })
    }

    /// How many classes need stubs, and why.
    pub fn summary(&self) -> String {
        self.plan.summary()
    }

    pub fn step_count(&self) -> usize {
        self.plan.steps.len()
    }

    pub fn class_name(&self, step: usize) -> &str {
        self.plan.system.name_of(self.plan.steps[step].class)
    }

    pub fn stub_count(&self, step: usize) -> usize {
        self.plan.steps[step].stubs.len()
    }

    /// Writes the step's skeleton among the project's tests, and says what came of it.
    pub fn write_stubs(&self, workspace: &Workspace, step: usize) -> Result<String> {
        let root = workspace.repository.root();
        let range = ChangeRange::between(workspace, None, None)?;
        let files = Sources::of(&range.objects, range.new_tree, root)?;
        let outcome = stubs::write(
            &self.plan,
            step..step + 1,
            &files,
            Destination::AmongTests(root),
        )?;
        let from_root = |path: &PathBuf| path.strip_prefix(root).unwrap_or(path).to_owned();
        let written = outcome.written.iter().map(from_root);
        let mut clauses: Vec<_> = written
            .map(|it| format!("Wrote {}", it.display()))
            .collect();
        clauses.extend(outcome.notes());
        if clauses.is_empty() {
            return Ok("This class needs no stub".into());
        }
        Ok(clauses.join("; "))
    }

    /// The first line that uses one of the step's stubs, or else the line that declares its class.
    pub fn line_to_edit(&self, step: usize) -> Option<SourceLine<'_>> {
        let graph = &self.plan.system.graph;
        let step = &self.plan.steps[step];
        let declaration = graph.classes[step.class].location.as_ref()?;
        let first_use = step
            .stubs
            .iter()
            .flat_map(|&edge| graph.dependencies[edge].needed_members())
            .flat_map(|member| member.lines.iter())
            .min();
        Some(SourceLine {
            path: &declaration.address.path,
            line: first_use.unwrap_or(declaration.address.line),
        })
    }

    pub fn details(&self, step: usize) -> StepDetails<'_> {
        let plan = &self.plan;
        let step = &plan.steps[step];

        let mut cycle = Vec::new();
        for edge in plan
            .cycles
            .shortest_through(step.class, step.stubs.first().copied())
        {
            cycle.push(self.cycle_link(edge));
        }
        let mut stubs = Vec::new();
        for &edge in &step.stubs {
            stubs.push(self.stub(edge));
        }
        let mut dependents = Vec::new();
        for edge in &plan.problem.edges {
            if edge.to == step.class {
                dependents.push(plan.system.name_of(edge.from));
            }
        }
        StepDetails {
            importance: plan.problem.importance[step.class],
            fault_proneness: plan.problem.fault_probabilities[step.class],
            cycle,
            stubs,
            dependents,
        }
    }

    fn cycle_link(&self, edge: usize) -> CycleLink<'_> {
        let edge = &self.plan.problem.edges[edge];
        let kind = if edge.inherits {
            LinkKind::Extends
        } else if self.plan.position_of(edge.from) < self.plan.position_of(edge.to) {
            LinkKind::Stubs
        } else {
            LinkKind::Uses
        };
        CycleLink {
            kind,
            class: self.plan.system.name_of(edge.to),
        }
    }

    fn stub(&self, edge: usize) -> Stub<'_> {
        let mut needs = Vec::new();
        for member in self.plan.system.graph.dependencies[edge].needed_members() {
            let kind = member.kind.into_str();
            let lines = member.lines.to_ranges_text();
            needs.push(format!("{kind} {}, line {lines}", member.name));
        }
        let edge = &self.plan.problem.edges[edge];
        Stub {
            class: self.plan.system.name_of(edge.to),
            replaced_at: self.plan.position_of(edge.to),
            needs,
        }
    }
}
