//! Finds the dependency cycles that a change adds.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use petgraph::algo::astar;
use petgraph::graphmap::DiGraphMap;
use serde::Serialize;

use super::graph::{Class, ClassGraph, Dependency};
use crate::domain::LineSet;

/// A cycle between classes that were not tangled before.
#[derive(Clone, Serialize)]
pub struct NewCycle {
    /// Each uses the next, and the last uses the first.
    pub classes: Vec<String>,
    /// The place in the first class that closes the cycle.
    pub path: String,
    pub line: u32,
}

impl NewCycle {
    /// Such as `Order → Cart → Order`.
    pub fn chain(&self) -> String {
        let around = self.classes.iter().chain(self.classes.first());
        Vec::from_iter(around.map(String::as_str)).join(" → ")
    }
}

/// What a change did to one file.
pub struct ChangedSource<'a> {
    pub old_path: &'a str,
    pub changed_lines: LineSet,
}

/// The changed files, by their new paths.
pub type ChangedSources<'a> = HashMap<&'a str, ChangedSource<'a>>;

/// If no class of a changed file lies on a cycle, the old graph is not worth building.
pub fn has_cycle_through(graph: &ClassGraph, changed: &ChangedSources) -> bool {
    !dependencies_on_cycles(graph, changed).is_empty()
}

/// Gives one cycle for each new tangle. One more reference inside an old tangle does not count.
pub fn new_cycles(old: &ClassGraph, new: &ClassGraph, changed: &ChangedSources) -> Vec<NewCycle> {
    let old_tangles = old.tangle_of_each_class(Dependency::can_close_a_cycle);
    let old_indices = counterparts(old, new, changed);
    let old_pairs: HashSet<_> = cycle_forming_dependencies(old)
        .map(|it| (it.from, it.to))
        .collect();
    let edges = DiGraphMap::<usize, ()>::from_edges(
        cycle_forming_dependencies(new).map(|it| (it.from, it.to)),
    );

    let mut reported = HashSet::new();
    let mut cycles = Vec::new();
    for dependency in dependencies_on_cycles(new, changed) {
        let &Dependency { from, to, .. } = dependency;
        let was_there = old_indices[from]
            .zip(old_indices[to])
            .is_some_and(|(from, to)| {
                old_tangles[from] == old_tangles[to] || old_pairs.contains(&(from, to))
            });
        if was_there || reported.contains(&from) || reported.contains(&to) {
            continue;
        }
        let way_back = astar(&edges, to, |class| class == from, |_| 1, |_| 0);
        let Some(((_, mut classes), reference)) = way_back.zip(new.references_of(dependency).pop())
        else {
            continue;
        };
        classes.rotate_right(1);
        let changed_lines = &changed[reference.path.as_str()].changed_lines;
        let new_lines = dependency.lines().filter(|it| changed_lines.contains(*it));
        cycles.push(NewCycle {
            classes: classes
                .iter()
                .map(|it| new.classes[*it].name.clone())
                .collect(),
            line: new_lines.min().unwrap_or(reference.line),
            path: reference.path,
        });
        reported.extend(classes);
    }
    cycles
}

fn cycle_forming_dependencies(graph: &ClassGraph) -> impl Iterator<Item = &Dependency> {
    graph
        .dependencies
        .iter()
        .filter(|it| it.can_close_a_cycle())
}

fn path_of(class: &Class) -> &str {
    class.location.as_ref().map_or("", |it| &it.address.path)
}

/// The dependencies that lie on a cycle and start in a changed file.
fn dependencies_on_cycles<'g>(
    graph: &'g ClassGraph,
    changed: &ChangedSources,
) -> Vec<&'g Dependency> {
    let tangles = graph.tangle_of_each_class(Dependency::can_close_a_cycle);
    cycle_forming_dependencies(graph)
        .filter(|it| tangles[it.from] == tangles[it.to])
        .filter(|it| changed.contains_key(path_of(&graph.classes[it.from])))
        .collect()
}

/// Says whether an old class and a new one are alike in some way.
type Likeness<'a> = dyn Fn(&Class, &Class) -> bool + 'a;

/// The old index of each new class. One that was renamed or moved is taken for a class that is
/// gone and that had its simple name, or else lay in its file, or else in its folder.
fn counterparts(
    old: &ClassGraph,
    new: &ClassGraph,
    changed: &ChangedSources,
) -> Vec<Option<usize>> {
    let old_by_name: HashMap<_, _> = old.classes.iter().map(|it| &it.name).zip(0..).collect();
    let new_names: HashSet<_> = new.classes.iter().map(|class| &class.name).collect();
    let mut gone = Vec::from_iter(old.classes.iter().enumerate());
    gone.retain(|(_, class)| !new_names.contains(&class.name));

    let simple_name = |class: &Class| class.location.as_ref()?.address.nesting.last().cloned();
    let mut counterparts = Vec::from_iter(
        new.classes
            .iter()
            .map(|it| old_by_name.get(&it.name).copied()),
    );
    let old_path = |class: &Class| changed.get(path_of(class)).map(|file| file.old_path);
    let likenesses: [&Likeness; 3] = [
        &|old, new| simple_name(new).is_some() && simple_name(old) == simple_name(new),
        &|old, new| Some(path_of(old)) == old_path(new),
        &|old, new| Path::new(path_of(old)).parent() == Path::new(path_of(new)).parent(),
    ];
    for is_like in likenesses {
        for (class, counterpart) in new.classes.iter().zip(&mut counterparts) {
            if counterpart.is_none()
                && let Some(position) = gone.iter().position(|(_, old)| is_like(old, class))
            {
                *counterpart = Some(gone.swap_remove(position).0);
            }
        }
    }
    counterparts
}
