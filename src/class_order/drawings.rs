//! Writes a graph for the tools that draw one: Graphviz and Mermaid.

use std::collections::HashSet;

use super::system::ClassSystem;

/// Inheritance has a hollow arrow. The dependencies at the indices `stubs` are red and dashed.
pub fn to_dot(system: &ClassSystem, stubs: &[usize]) -> String {
    let stubs: HashSet<_> = stubs.iter().collect();
    let mut dot = format!("digraph {} {{\n", dot_string(&system.name));
    dot.push_str("  node [shape=box];\n");
    for class in &system.graph.classes {
        dot.push_str(&format!("  {};\n", dot_string(&class.name)));
    }
    for (index, dependency) in system.graph.dependencies.iter().enumerate() {
        let from = dot_string(system.name_of(dependency.from));
        let to = dot_string(system.name_of(dependency.to));
        let attributes = if dependency.inherits {
            " [arrowhead=empty]"
        } else if stubs.contains(&index) {
            " [color=red, style=dashed]"
        } else {
            ""
        };
        dot.push_str(&format!("  {from} -> {to}{attributes};\n"));
    }
    dot.push_str("}\n");
    dot
}

fn dot_string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}

/// Inheritance has a thick arrow. The dependencies at the indices `stubs` are dotted, and labelled.
pub fn to_mermaid(system: &ClassSystem, stubs: &[usize]) -> String {
    let stubs: HashSet<_> = stubs.iter().collect();
    let mut chart = String::from("flowchart TD\n");
    for (index, class) in system.graph.classes.iter().enumerate() {
        chart += &format!("  n{index}[\"{}\"]\n", mermaid_label(&class.name));
    }
    for (index, dependency) in system.graph.dependencies.iter().enumerate() {
        let arrow = if dependency.inherits {
            "==>"
        } else if stubs.contains(&index) {
            "-. stub .->"
        } else {
            "-->"
        };
        chart += &format!("  n{} {arrow} n{}\n", dependency.from, dependency.to);
    }
    chart
}

/// Mermaid reads Markdown and HTML in a label, so each sign is written as its entity code.
fn mermaid_label(name: &str) -> String {
    let escaped = |letter: char| match letter {
        '.' | ' ' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    name.chars().map(escaped).collect()
}
