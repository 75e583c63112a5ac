//! The text of a plan: its steps with their stubs, the cycles, and the totals.

use super::chart::convergence_chart;
use crate::cli::console::{BOLD, DOUBTFUL, FAINT, painted};
use crate::domain::text::{file_name, pluralize, printable};
use crate::ops::classes::Plan;

pub fn plan_lines(plan: &Plan) -> Vec<String> {
    if plan.steps.is_empty() {
        return vec!["There is no class to order.".into()];
    }
    let mut lines = step_lines(plan);
    if plan.census.cycle_count > 0 {
        lines.push(String::new());
        lines.extend(breaker_lines(plan));
    }
    if let Some(training) = &plan.solution.training {
        lines.push(String::new());
        lines.extend(convergence_chart(training));
    }
    lines.push(String::new());
    lines.extend(total_lines(plan));
    lines
}

fn class_name(plan: &Plan, class: usize) -> String {
    printable(plan.system.name_of(class))
}

fn step_lines(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, step) in (1..).zip(&plan.steps) {
        lines.push(format!("{number:>4}. {}", class_name(plan, step.class)));
        for &edge in &step.stubs {
            lines.extend(stub_lines(plan, edge));
        }
    }
    lines
}

/// Names the stub, and then each thing that it must fake with the lines that use it.
fn stub_lines(plan: &Plan, edge: usize) -> Vec<String> {
    let graph = &plan.system.graph;
    let dependency = &graph.dependencies[edge];
    let stubbed_class = class_name(plan, dependency.to);
    let cost = plan.problem.edges[edge].cost;
    let mut lines = vec![format!(
        "        {}  {}",
        painted(DOUBTFUL, format_args!("stub {stubbed_class}")),
        painted(FAINT, format_args!("cost {cost:.3}"))
    )];

    let using_file = match &graph.classes[dependency.from].location {
        Some(location) => printable(file_name(&location.path)),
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
    let mut cycles = pluralize(census.cycle_count, "cycle");
    if let Some(length_limit) = census.length_limit {
        cycles.push_str(&format!(" of up to {length_limit} classes"));
    }
    let heading = format!("{cycles}. Removing these dependencies would break the most:");
    let mut lines = vec![painted(BOLD, heading)];
    for breaker in &census.breakers {
        let edge = &plan.problem.edges[breaker.edge];
        let from = class_name(plan, edge.from);
        let to = class_name(plan, edge.to);
        lines.push(format!("{:>8}  {from} → {to}", breaker.cycle_count));
    }
    lines
}

fn total_lines(plan: &Plan) -> Vec<String> {
    let classes = match plan.steps.len() {
        1 => "1 class".into(),
        count => format!("{count} classes"),
    };
    let mean_steps = format!(
        "mean place of the important half (AR50) {}, and of the fault-prone (AER) {}",
        mean_step_text(plan.mean_step_of_important()),
        mean_step_text(plan.mean_step_of_fault_prone())
    );
    let mut lines = vec![
        painted(BOLD, format_args!("{classes}, {}", plan.summary())),
        painted(FAINT, mean_steps),
    ];
    for note in plan.notes() {
        lines.push(painted(DOUBTFUL, printable(&note)));
    }
    lines
}

fn mean_step_text(mean_step: Option<f64>) -> String {
    match mean_step {
        Some(step) => format!("{step:.1}"),
        None => "-".into(),
    }
}
