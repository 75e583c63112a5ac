//! A class graph as JSON, in and out, and as Graphviz DOT.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::System;
use crate::deps::{Class, ClassGraph, Dependency};
use crate::domain::{Context, Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with classes and edges")]
struct File {
    #[serde(default)]
    name: String,
    classes: Vec<Node>,
    edges: Vec<Link>,
    weights: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a class with a name")]
struct Node {
    name: String,
    importance: Option<f64>,
    fault_probability: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an edge with from, to, attribute, method, dynamic and inherits")]
struct Link {
    from: String,
    to: String,
    attribute: Number,
    method: Number,
    dynamic: Number,
    inherits: bool,
}

/// `source` names the file in messages.
pub fn read(text: &str, source: &str) -> Result<System> {
    let file: File =
        serde_json::from_str(text).or_input(format_args!("{source} is not a class graph"))?;
    let refuse = |cause: String| Err(Error::input(format!("{source}: {cause}")));
    let (mut numbers, mut pairs, mut graph) =
        (HashMap::new(), HashSet::new(), ClassGraph::default());
    for Node {
        name,
        importance,
        fault_probability,
    } in &file.classes
    {
        if numbers.insert(name, numbers.len()).is_some() {
            return refuse(format!("the class {name} is listed twice"));
        }
        if importance.is_some_and(|value| value < 0.0)
            || fault_probability.is_some_and(|value| !(0.0..=1.0).contains(&value))
        {
            return refuse(format!(
                "{name} needs an importance that is not negative, and a fault_probability from 0 to 1"
            ));
        }
        graph.classes.push(Class {
            name: name.clone(),
            place: None,
        });
    }
    for link in &file.edges {
        let edge = format!("the edge from {} to {}", link.from, link.to);
        if let Some(unknown) = [&link.from, &link.to]
            .into_iter()
            .find(|name| !numbers.contains_key(name))
        {
            return refuse(format!("{edge} has the unknown class {unknown}"));
        }
        let (from, to) = (numbers[&link.from], numbers[&link.to]);
        let [attribute, method, dynamic] = [&link.attribute, &link.method, &link.dynamic]
            .map(|count| count.as_f64().unwrap_or(-1.0));
        let faults = [
            (from == to, "leads to itself"),
            (!pairs.insert((from, to)), "is listed twice"),
            (
                attribute.min(method).min(dynamic) < 0.0,
                "has a negative count",
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|fault| fault.0) {
            return refuse(format!("{edge} {fault}"));
        }
        graph.dependencies.push(Dependency {
            from,
            to,
            attribute,
            method,
            dynamic,
            inherits: link.inherits,
            ..Dependency::default()
        });
    }
    let mut system = System::new(file.name, graph);
    system.weights = file.weights.unwrap_or(system.weights);
    if system.weights.iter().any(|weight| *weight < 0.0)
        || (system.weights.iter().sum::<f64>() - 1.0).abs() > 0.011
    {
        return refuse("the weights must not be negative, and must add up to 1".into());
    }
    if file.classes.iter().any(|class| class.importance.is_some()) {
        system.importance = file
            .classes
            .iter()
            .map(|class| class.importance.unwrap_or(0.0))
            .collect();
    }
    system.fault = file
        .classes
        .iter()
        .map(|class| class.fault_probability.unwrap_or(0.0))
        .collect();
    Ok(system)
}

pub fn json(system: &System) -> String {
    let name = |class| system.name_of(class).to_owned();
    let node = |class| Node {
        name: name(class),
        importance: Some(system.importance[class]),
        fault_probability: Some(system.fault[class]),
    };
    let number = |count: f64| {
        Number::from_f64(count)
            .filter(|_| count.fract() > 0.0)
            .unwrap_or((count as u64).into())
    };
    let link = |edge: &Dependency| {
        let [attribute, method, dynamic] = [edge.attribute, edge.method, edge.dynamic].map(number);
        Link {
            from: name(edge.from),
            to: name(edge.to),
            attribute,
            method,
            dynamic,
            inherits: edge.inherits,
        }
    };
    let (classes, edges) = (
        (0..system.graph.classes.len()).map(node).collect(),
        system.graph.dependencies.iter().map(link).collect(),
    );
    let file = File {
        name: system.name.clone(),
        classes,
        edges,
        weights: Some(system.weights),
    };
    serde_json::to_string_pretty(&file).expect("a graph serializes") + "\n"
}

/// Inheritance has a hollow arrow, and the `stubs` are red and dashed.
pub fn dot(system: &System, stubs: &[usize]) -> String {
    let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let nodes = system
        .graph
        .classes
        .iter()
        .map(|class| format!("  {};\n", quoted(&class.name)));
    let stubs: HashSet<_> = stubs.iter().collect();
    let edges = system
        .graph
        .dependencies
        .iter()
        .enumerate()
        .map(|(index, edge)| {
            let look = match (edge.inherits, stubs.contains(&index)) {
                (true, _) => " [arrowhead=empty]",
                (_, true) => " [color=red, style=dashed]",
                _ => "",
            };
            format!(
                "  {} -> {}{look};\n",
                quoted(system.name_of(edge.from)),
                quoted(system.name_of(edge.to))
            )
        });
    format!(
        "digraph {} {{\n  node [shape=box];\n{}}}\n",
        quoted(&system.name),
        nodes.chain(edges).collect::<String>()
    )
}
