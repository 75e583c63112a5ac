//! Writes the file that tells the agent and Gradle's init script what to do. Each line is a
//! keyword and its value.

use std::collections::BTreeSet;
use std::fs;

use super::agent_jars::AgentJars;
use super::build_tool::{BuildTool, chosen_classes};
use crate::domain::Result;
use crate::language::runner::{RunPlan, RunRequest, Session};

pub fn write_plan(
    tool: &dyn BuildTool,
    session: &Session,
    jars: &AgentJars,
    gathers_facts: bool,
) -> Result<()> {
    let request = session.request;
    let mut lines = vec![format!("root {}", request.root.display())];
    if request.measures_coverage {
        lines.push(format!("jacoco {}", jars.jacoco.display()));
    }
    lines.extend(class_folder_lines(tool, session));
    if tool.insists_on_tests(session) {
        lines.push("insist on tests".into());
    }
    if gathers_facts {
        lines.push("describe the JVM".into());
    }
    lines.extend(filter_lines(request));
    lines.extend(order_lines(request.plan));
    fs::write(session.file("plan"), lines.join("\n"))?;
    Ok(())
}

/// Every module's classes are named, so that a module which no test loads counts as not covered,
/// rather than as not measured.
fn class_folder_lines(tool: &dyn BuildTool, session: &Session) -> Vec<String> {
    let request = session.request;
    let modules: BTreeSet<&str> = request
        .sources
        .paths()
        .filter_map(|path| path.split_once("src/main/"))
        .map(|(module, _)| module)
        .filter(|module| module.starts_with(&session.setup.directory))
        .collect();
    let mut lines = Vec::new();
    for module in modules {
        for folder in tool.class_folders() {
            lines.push(format!(
                "classes {}",
                request.root.join(module).join(folder).display()
            ));
        }
    }
    lines
}

/// The chosen classes for the agent, and the chosen tests as patterns for Gradle's test filter.
fn filter_lines(request: &RunRequest) -> Vec<String> {
    let mut lines = Vec::new();
    for (class, choice) in chosen_classes(request) {
        lines.push(format!("suite {class}"));
        if choice.is_whole_class {
            lines.push(format!("only {class}"));
        } else {
            lines.extend(
                choice
                    .methods
                    .iter()
                    .map(|method| format!("only {class}.{method}*")),
            );
        }
    }
    lines
}

fn order_lines(plan: &RunPlan) -> Vec<String> {
    let mut lines = Vec::new();
    for test in &plan.order {
        lines.push(format!("run {}", on_one_line(test.without_parameters())));
    }
    for test in &plan.leave_out {
        lines.push(format!("leave {}", on_one_line(test.without_parameters())));
    }
    if plan.keeps_order {
        lines.push("keep order".into());
    }
    if let Some(share) = &plan.share {
        lines.push(format!("share {} {}", share.index, share.count));
        for (function, shard) in &share.dealt {
            lines.push(format!("dealt {shard} {}", on_one_line(function)));
        }
    }
    lines
}

fn on_one_line(name: &str) -> String {
    name.replace(['\n', '\r'], " ")
}
