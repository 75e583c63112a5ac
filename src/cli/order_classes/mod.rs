//! The command `order classes`.

mod chart;
mod json;
mod relations;
mod text;

use std::path::Path;

use crate::backend::Backend;
use crate::class_order::verify::{RelationResult, RelationStatus};
use crate::class_order::{ClassSystem, Settings, drawings, graph_file};
use crate::cli::args::{Format, OrderClasses};
use crate::cli::console::{Console, warn, write_out};
use crate::cli::status;
use crate::config::Torch;
use crate::domain::text::extension;
use crate::domain::{Job, Result};
use crate::language::FileTree;
use crate::ops::classes::stubs::{self, Destination, WrittenStubs};
use crate::ops::classes::{self, ClassSelection, LoadedSystem, Plan};
use crate::workspace::Workspace;

/// `open_workspace` is called only if the arguments name neither a graph file nor a path.
pub fn run(
    open_workspace: impl Fn() -> Result<Workspace>,
    torch: &Torch,
    arguments: &OrderClasses,
    console: &mut Console,
) -> Result<u8> {
    let mut written = WrittenStubs::default();
    let Report { plan, relations } = console.with_progress(|job| {
        let (mut system, files) = load_system(&open_workspace, arguments, job)?;
        if arguments.is_static {
            system.graph.drop_dynamic_coupling();
        }
        let report = plan_and_verify(system.grouped(arguments.by), torch, arguments, job)?;
        if let Some((folder, files)) = arguments.write_stubs.as_ref().zip(files) {
            let steps = 0..report.plan.steps.len();
            written = stubs::write(&report.plan, steps, &*files, Destination::Folder(folder))?;
        }
        Ok(report)
    })?;
    let relations = relations.as_deref();

    if let Some(destination) = &arguments.export_graph {
        export_graph(&plan, destination, arguments)?;
    }
    // The text ends with the notes. Beside JSON, they go to standard error.
    if console.format == Format::Json {
        for note in plan.notes() {
            warn(&note);
        }
    }
    for note in written.notes() {
        warn(&note);
    }
    let json = json::plan_json(&plan, relations, &written.written);
    console.result(&json, || match relations {
        Some(relations) => relations::table(relations),
        None => text::plan_lines(&plan, arguments, &written.written),
    })?;

    let any_relation_fails = relations
        .unwrap_or_default()
        .iter()
        .any(|relation| relation.status == RelationStatus::Fails);
    if any_relation_fails {
        Ok(status::FINDING)
    } else {
        Ok(status::DONE)
    }
}

/// All that the command shows.
struct Report {
    plan: Plan,
    /// These are checked only with `--verify`.
    relations: Option<Vec<RelationResult>>,
}

/// Also gives the files that the system was read from, unless that was a graph file.
fn load_system(
    open_workspace: impl Fn() -> Result<Workspace>,
    arguments: &OrderClasses,
    job: &Job,
) -> Result<(ClassSystem, Option<Box<dyn FileTree>>)> {
    let selection = match &arguments.changed {
        Some(range) => ClassSelection::Changed {
            range: range.as_deref(),
        },
        None => ClassSelection::All,
    };
    if let Some(graph_file) = &arguments.graph {
        return Ok((classes::load_graph_file(graph_file)?, None));
    }
    let LoadedSystem { system, files } = match &arguments.path {
        Some(path) => classes::load_path(path, selection, job)?,
        None => classes::load_repository(&open_workspace()?, Path::new(""), selection, job)?,
    };
    Ok((system, Some(files)))
}

fn plan_and_verify(
    system: ClassSystem,
    torch: &Torch,
    arguments: &OrderClasses,
    job: &Job,
) -> Result<Report> {
    let settings = Settings {
        solver: arguments.solver,
        time_limit: arguments.time_limit,
        priority_weight: arguments.priority_weight,
        episodes: arguments.episodes,
        seed: arguments.seed,
    };
    let mut backend = Backend::new(torch, None, job);
    let plan = Plan::of(system, settings, &mut backend, job)?;
    let relations = if arguments.verify {
        Some(classes::verify_solver(&plan, settings, &mut backend, job)?)
    } else {
        None
    };
    Ok(Report { plan, relations })
}

fn export_graph(plan: &Plan, destination: &Path, arguments: &OrderClasses) -> Result<()> {
    let text = match extension(&destination.to_string_lossy()).as_str() {
        "dot" | "gv" => drawings::to_dot(&plan.system, &plan.stubs()),
        "mmd" | "mermaid" => drawings::to_mermaid(&plan.system, &plan.stubs()),
        "md" => format!(
            "```mermaid\n{}```\n",
            drawings::to_mermaid(&plan.system, &plan.stubs())
        ),
        _ => graph_file::to_json(&plan.system),
    };
    let inputs = arguments.graph.iter().chain(&arguments.path);
    write_out(destination, inputs, text.as_bytes())
}
