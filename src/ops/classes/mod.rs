//! Loads a class graph from source or from a graph file, and plans the order of its classes.

pub mod cycles;
mod source;
pub mod stubs;

use std::path::Path;

pub use source::{ClassSelection, LoadedSystem, load_path, load_repository};

pub use crate::class_order::Plan;

use crate::backend::{Backend, LearnedOrder, OrderTask};
use crate::class_order::verify::{self, RelationResult};
use crate::class_order::{self, ClassSystem, Settings, Trainer, graph_file};
use crate::config::read_text;
use crate::domain::{Job, Result};
use crate::workspace::Workspace;

impl Trainer for Backend {
    fn check_available(&self) -> Result<()> {
        self.require_worker()?;
        Ok(())
    }

    fn train(&mut self, task: OrderTask) -> Result<LearnedOrder> {
        self.learn_order(task)
    }
}

pub fn load_graph_file(path: &Path) -> Result<ClassSystem> {
    graph_file::from_json(&read_text(path)?, &path.display().to_string())
}

/// Plans the whole repository, or only what its branch touches, with the default settings.
pub fn plan_repository(workspace: &Workspace, changed_only: bool, job: &Job) -> Result<Plan> {
    let selection = if changed_only {
        ClassSelection::Changed { range: None }
    } else {
        ClassSelection::All
    };
    let system = load_repository(workspace, Path::new(""), selection, job)?.system;
    Plan::of(
        system,
        Settings::default(),
        &mut workspace.backend(job),
        job,
    )
}

/// Checks the chosen solver against the metamorphic relations, on the graph of a plan.
pub fn verify_solver(
    plan: &Plan,
    settings: Settings,
    backend: &mut Backend,
    job: &Job,
) -> Result<Vec<RelationResult>> {
    verify::check(
        &plan.problem,
        |problem| Ok(class_order::solve(problem, settings, backend, job)?.order),
        job,
    )
}
