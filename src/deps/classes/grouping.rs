//! Lifts a graph of classes to one of their packages or modules.

use std::collections::BTreeMap;

use super::graph::{Class, ClassGraph, Dependency};
use crate::languages;

/// The name of the package or module of code that lies in none.
const ROOT_NAME: &str = "(root)";

/// What the nodes of a graph are. The comments on the variants are the command line's help.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    #[default]
    Class,
    Package,
    /// A source file where that is a module, and else a module of the build
    Module,
}

impl Level {
    /// Writes a count with its noun, as in `2 classes`.
    pub fn count(self, count: usize) -> String {
        let noun = match (self, count) {
            (Self::Class, 1) => "class",
            (Self::Class, _) => "classes",
            (Self::Package, 1) => "package",
            (Self::Package, _) => "packages",
            (Self::Module, 1) => "module",
            (Self::Module, _) => "modules",
        };
        format!("{count} {noun}")
    }

    fn group_of(self, class: &Class) -> String {
        let name = self.name_by_language(class).unwrap_or_else(|| {
            // A graph file has only names, so all before the last dot is the group.
            class.name.rsplit_once('.').unwrap_or_default().0.into()
        });
        if name.is_empty() {
            ROOT_NAME.into()
        } else {
            name
        }
    }

    fn name_by_language(self, class: &Class) -> Option<String> {
        let address = &class.location.as_ref()?.address;
        let model = languages::of_path(&address.path)?.classes()?;
        Some(match self {
            Self::Class => class.name.clone(),
            Self::Package => model.package_of(&address.path, &address.qualifier),
            Self::Module => model.module_of(&address.path, &address.qualifier),
        })
    }
}

/// Also gives the index of each class's group. A dependency between groups weighs as much as the
/// number of references that it stands for, so the cheapest order cuts the fewest of those.
pub fn grouped(graph: &ClassGraph, level: Level) -> (ClassGraph, Vec<usize>) {
    let name_of_each: Vec<_> = graph.classes.iter().map(|it| level.group_of(it)).collect();
    let mut names = name_of_each.clone();
    names.sort();
    names.dedup();
    let index_of = |name| names.partition_point(|other| other < name);
    let group_of: Vec<_> = name_of_each.iter().map(index_of).collect();

    let mut dependencies = BTreeMap::new();
    for dependency in graph.dependencies.iter().filter(|it| it.is_written()) {
        let from = group_of[dependency.from];
        let to = group_of[dependency.to];
        if from == to {
            continue;
        }
        let joined = dependencies.entry((from, to)).or_insert(Dependency {
            from,
            to,
            needs_no_stub: true,
            ..Dependency::default()
        });
        if !dependency.needs_no_stub {
            joined.needs_no_stub = false;
            joined.attribute_coupling += 1.0;
            joined
                .grouped_references
                .extend(graph.references_of(dependency));
        }
    }
    let as_class = |name| Class {
        name,
        location: None,
    };
    let groups = ClassGraph {
        classes: names.into_iter().map(as_class).collect(),
        dependencies: dependencies.into_values().collect(),
        unresolved_calls: graph.unresolved_calls,
        unparsed_files: graph.unparsed_files.clone(),
    };
    (groups, group_of)
}
