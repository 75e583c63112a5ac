//! The text of a graph file: JSON, which is read and written.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::system::{ClassSystem, CouplingWeights};
use crate::deps::classes::{Class, ClassGraph, Dependency};
use crate::domain::{Context, Error, Result};

/// How far from one the sum of the weights may be, so that three times 0.33 passes.
const WEIGHT_SUM_TOLERANCE: f64 = 0.011;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with classes and edges")]
struct GraphJson {
    #[serde(default)]
    name: String,
    classes: Vec<ClassJson>,
    edges: Vec<EdgeJson>,
    /// The weights of attribute, method and dynamic coupling, in that order.
    weights: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a class with a name")]
struct ClassJson {
    name: String,
    importance: Option<f64>,
    fault_probability: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an edge with from, to, attribute, method, dynamic and inherits")]
struct EdgeJson {
    from: String,
    to: String,
    attribute: Number,
    method: Number,
    dynamic: Number,
    inherits: bool,
}

/// A result whose error says what is wrong with a graph, without naming its file.
type Checked<T> = std::result::Result<T, String>;

/// Reads and checks a graph. `file_name` is only for messages.
pub fn from_json(text: &str, file_name: &str) -> Result<ClassSystem> {
    let json: GraphJson =
        serde_json::from_str(text).or_input(format_args!("{file_name} is not a class graph"))?;
    system_of(&json).map_err(|flaw| Error::input(format!("{file_name}: {flaw}")))
}

fn system_of(json: &GraphJson) -> Checked<ClassSystem> {
    let index_by_name = index_classes(&json.classes)?;
    let classes = json.classes.iter().map(|class| Class {
        name: class.name.clone(),
        location: None,
    });
    let graph = ClassGraph {
        classes: classes.collect(),
        dependencies: dependencies_of(&json.edges, &index_by_name)?,
        ..ClassGraph::default()
    };
    let mut system = ClassSystem::new(json.name.clone(), graph);
    if let Some(weights) = json.weights {
        system.weights = checked_weights(weights)?;
    }
    // Importance stays that of PageRank, unless the file gives any of its own.
    let gives_importance = json.classes.iter().any(|class| class.importance.is_some());
    for (index, class) in json.classes.iter().enumerate() {
        system.fault_probabilities[index] = class.fault_probability.unwrap_or(0.0);
        if gives_importance {
            system.importance[index] = class.importance.unwrap_or(0.0);
        }
    }
    Ok(system)
}

/// Checks the classes, and gives the index of each by its name.
fn index_classes(classes: &[ClassJson]) -> Checked<HashMap<&str, usize>> {
    let mut index_by_name = HashMap::new();
    for (index, class) in classes.iter().enumerate() {
        let name = class.name.as_str();
        if index_by_name.insert(name, index).is_some() {
            return Err(format!("the class {name} is listed twice"));
        }
        let importance = class.importance.unwrap_or(0.0);
        let fault_probability = class.fault_probability.unwrap_or(0.0);
        if importance < 0.0 || !(0.0..=1.0).contains(&fault_probability) {
            return Err(format!(
                "{name} needs an importance that is not negative, \
                 and a fault_probability from 0 to 1"
            ));
        }
    }
    Ok(index_by_name)
}

fn dependencies_of(
    edges: &[EdgeJson],
    index_by_name: &HashMap<&str, usize>,
) -> Checked<Vec<Dependency>> {
    let mut seen_pairs = HashSet::new();
    let mut dependencies = Vec::new();
    for edge in edges {
        let dependency = dependency_of(edge, index_by_name, &mut seen_pairs)
            .map_err(|flaw| format!("the edge from {} to {} {flaw}", edge.from, edge.to))?;
        dependencies.push(dependency);
    }
    Ok(dependencies)
}

fn dependency_of(
    edge: &EdgeJson,
    index_by_name: &HashMap<&str, usize>,
    seen_pairs: &mut HashSet<(usize, usize)>,
) -> Checked<Dependency> {
    let from = class_index(&edge.from, index_by_name)?;
    let to = class_index(&edge.to, index_by_name)?;
    if from == to {
        return Err("leads to itself".into());
    }
    if !seen_pairs.insert((from, to)) {
        return Err("is listed twice".into());
    }
    Ok(Dependency {
        from,
        to,
        attribute_coupling: checked_count(&edge.attribute)?,
        method_coupling: checked_count(&edge.method)?,
        dynamic_coupling: checked_count(&edge.dynamic)?,
        inherits: edge.inherits,
        ..Dependency::default()
    })
}

fn class_index(name: &str, index_by_name: &HashMap<&str, usize>) -> Checked<usize> {
    match index_by_name.get(name) {
        Some(&index) => Ok(index),
        None => Err(format!("has the unknown class {name}")),
    }
}

fn checked_count(number: &Number) -> Checked<f64> {
    match number.as_f64() {
        Some(count) if count >= 0.0 => Ok(count),
        _ => Err("has a negative count".into()),
    }
}

fn checked_weights(weights: [f64; 3]) -> Checked<CouplingWeights> {
    let sum: f64 = weights.iter().sum();
    if weights.iter().any(|weight| *weight < 0.0) || (sum - 1.0).abs() > WEIGHT_SUM_TOLERANCE {
        return Err("the weights must not be negative, and must add up to 1".into());
    }
    let [attribute, method, dynamic] = weights;
    Ok(CouplingWeights {
        attribute,
        method,
        dynamic,
    })
}

/// Writes the graph in the form that [`from_json`] reads.
pub fn to_json(system: &ClassSystem) -> String {
    let classes = (0..system.graph.classes.len()).map(|class| ClassJson {
        name: system.name_of(class).into(),
        importance: Some(system.importance[class]),
        fault_probability: Some(system.fault_probabilities[class]),
    });
    let stubbable = system
        .graph
        .dependencies
        .iter()
        .filter(|it| !it.needs_no_stub);
    let edges = stubbable.map(|dependency| EdgeJson {
        from: system.name_of(dependency.from).into(),
        to: system.name_of(dependency.to).into(),
        attribute: count_as_number(dependency.attribute_coupling),
        method: count_as_number(dependency.method_coupling),
        dynamic: count_as_number(dependency.dynamic_coupling),
        inherits: dependency.inherits,
    });
    let weights = system.weights;
    let json = GraphJson {
        name: system.name.clone(),
        classes: classes.collect(),
        edges: edges.collect(),
        weights: Some([weights.attribute, weights.method, weights.dynamic]),
    };
    serde_json::to_string_pretty(&json).expect("a graph serializes") + "\n"
}

/// A whole count is written without a decimal point.
fn count_as_number(count: f64) -> Number {
    match Number::from_f64(count) {
        Some(number) if count.fract() > 0.0 => number,
        _ => Number::from(count as u64),
    }
}
