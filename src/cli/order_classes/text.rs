//! The text of a plan: a summary, the steps with their stubs, and how to have fewer cycles.

use std::path::PathBuf;

use super::chart::convergence_chart;
use crate::cli::args::OrderClasses;
use crate::cli::console::{BOLD, DOUBTFUL, FAINT, painted};
use crate::deps::classes::{Level, Reference};
use crate::domain::text::{file_name, pluralize, printable};
use crate::ops::classes::Plan;

pub fn plan_lines(plan: &Plan, arguments: &OrderClasses, written: &[PathBuf]) -> Vec<String> {
    if plan.steps.is_empty() {
        return vec!["There is no class to order.".into()];
    }
    let mut sections = vec![
        vec![painted(BOLD, plan.summary())],
        step_lines(plan, arguments.measures),
    ];
    if plan.system.level != Level::Class {
        sections.extend(tangle_sections(plan));
    } else if plan.census.cycle_count > 0 {
        sections.push(breaker_lines(plan));
    }
    sections.extend(plan.solution.training.as_ref().map(convergence_chart));
    if arguments.measures {
        sections.push(measure_lines(plan));
    }
    sections.push(closing_lines(plan, arguments, written));
    sections.retain(|section| !section.is_empty());
    sections.join(&String::new())
}

fn class_name(plan: &Plan, class: usize) -> String {
    printable(plan.system.name_of(class))
}

fn step_lines(plan: &Plan, shows_costs: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, step) in (1..).zip(&plan.steps) {
        lines.push(format!("{number:>4}. {}", class_name(plan, step.class)));
        for &edge in &step.stubs {
            lines.extend(stub_lines(plan, edge, shows_costs));
        }
    }
    lines
}

/// Names the stub, and then each thing that it must fake with the lines that use it.
fn stub_lines(plan: &Plan, edge: usize, shows_cost: bool) -> Vec<String> {
    let graph = &plan.system.graph;
    let dependency = &graph.dependencies[edge];
    let stubbed_class = class_name(plan, dependency.to);
    let mut heading = painted(DOUBTFUL, format_args!("stub {stubbed_class}"));
    if shows_cost {
        let cost = plan.problem.edges[edge].cost;
        heading += &painted(FAINT, format_args!("  cost {cost:.3}"));
    }
    let mut lines = vec![format!("        {heading}")];

    let using_file = match &graph.classes[dependency.from].location {
        Some(location) => printable(file_name(&location.address.path)),
        None => String::new(),
    };
    for member in dependency.needed_members() {
        let kind = member.kind.into_str();
        let name = printable(member.name);
        let using_lines = member.lines.to_ranges_text();
        let uses = painted(FAINT, format_args!("{using_file}:{using_lines}"));
        lines.push(format!("          {kind} {name}  {uses}"));
    }
    lines
}

fn breaker_lines(plan: &Plan) -> Vec<String> {
    let census = &plan.census;
    let graph = &plan.system.graph;
    let mut cycles = pluralize(census.cycle_count, "cycle");
    if let Some(length_limit) = census.length_limit {
        cycles.push_str(&format!(" of up to {length_limit} classes"));
    }
    let heading = format!("{cycles}. Removing these dependencies would break the most:");
    let mut lines = vec![painted(BOLD, heading)];
    for breaker in &census.breakers {
        let dependency = &graph.dependencies[breaker.edge];
        let from = class_name(plan, dependency.from);
        let to = class_name(plan, dependency.to);
        let mut line = format!("{:>8}  {from} → {to}", breaker.cycle_count);
        line.extend(graph.references_of(dependency).iter().map(place_of));
        lines.push(line);
    }
    lines
}

fn tangle_sections(plan: &Plan) -> Vec<Vec<String>> {
    let mut sections = Vec::new();
    for tangle in plan.tangles() {
        let names = Vec::from_iter(tangle.classes.iter().map(|it| class_name(plan, *it)));
        let mut lines = vec![painted(
            BOLD,
            format_args!("These depend on each other: {}", names.join(", ")),
        )];
        if !tangle.breaking_references.is_empty() {
            let references = pluralize(tangle.breaking_references.len(), "reference");
            lines.push(format!(
                "Removing {references} would leave no cycle among them:"
            ));
        }
        for reference in &tangle.breaking_references {
            let classes = printable(&format!("{} → {}", reference.from, reference.to));
            lines.push(format!("    {classes}{}", place_of(reference)));
        }
        sections.push(lines);
    }
    sections
}

fn place_of(reference: &Reference) -> String {
    let path = printable(&reference.path);
    painted(FAINT, format_args!("  {path}:{}", reference.line))
}

fn measure_lines(plan: &Plan) -> Vec<String> {
    let mean_steps = format!(
        "mean place of the important half (AR50) {}, and of the fault-prone (AER) {}",
        mean_step_text(plan.mean_step_of_important()),
        mean_step_text(plan.mean_step_of_fault_prone())
    );
    vec![plan.measures(), mean_steps]
}

fn mean_step_text(mean_step: Option<f64>) -> String {
    match mean_step {
        Some(step) => format!("{step:.1}"),
        None => "-".into(),
    }
}

fn closing_lines(plan: &Plan, arguments: &OrderClasses, written: &[PathBuf]) -> Vec<String> {
    let mut lines = Vec::new();
    for path in written {
        lines.push(format!("wrote {}", printable(&path.to_string_lossy())));
    }
    let can_write_stubs = arguments.graph.is_none() && plan.system.level == Level::Class;
    if can_write_stubs && arguments.write_stubs.is_none() && !plan.stubs().is_empty() {
        let advice = "`--write-stubs DIR` writes a test with these stubs for each such class";
        lines.push(painted(FAINT, advice));
    }
    for note in plan.notes() {
        lines.push(painted(DOUBTFUL, printable(&note)));
    }
    lines
}
