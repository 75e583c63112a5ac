//! Decides which scopes become classes of the graph, and names them.

use rustc_hash::FxHashMap;

use super::graph::{Class, ClassLocation};
use super::resolver::Resolver;
use crate::language::classes::ClassId;
use crate::syntax::wiring::Member;

/// The classes of the graph, and which of them each scope belongs to.
pub struct GraphNodes {
    pub classes: Vec<Class>,
    node_by_scope: FxHashMap<ClassId, usize>,
}

impl GraphNodes {
    pub fn find(resolver: &Resolver) -> Self {
        let index = &resolver.index;
        let mut classes = Vec::new();
        let mut node_by_scope = FxHashMap::default();
        for scope in index.classes() {
            if !index.scope(scope).is_top_level() {
                let outer_node = node_by_scope[&index.outer(scope)];
                node_by_scope.insert(scope, outer_node);
            } else if !scope.is_file() || is_module_with_functions(resolver, scope) {
                node_by_scope.insert(scope, classes.len());
                classes.push(describe(resolver, scope));
            }
        }
        tell_namesakes_apart(&mut classes);
        Self {
            classes,
            node_by_scope,
        }
    }

    /// The index of the class that the scope belongs to. The scope of a file may belong to none.
    pub fn node_of(&self, scope: ClassId) -> Option<usize> {
        self.node_by_scope.get(&scope).copied()
    }
}

fn is_module_with_functions(resolver: &Resolver, file_scope: ClassId) -> bool {
    let members = &resolver.index.scope(file_scope).members;
    resolver.rules(file_scope.file).files_are_modules && members.iter().any(Member::is_method)
}

fn describe(resolver: &Resolver, class: ClassId) -> Class {
    let scope = resolver.index.scope(class);
    let address = resolver.address_of(class);
    Class {
        name: address.dotted_name(),
        location: Some(ClassLocation {
            address,
            lines: scope.lines.clone(),
            is_module: class.is_file(),
        }),
    }
}

/// Appends its path and line to the name of each class whose name is not unique.
fn tell_namesakes_apart(classes: &mut [Class]) {
    let mut name_counts: FxHashMap<String, usize> = FxHashMap::default();
    for class in classes.iter() {
        *name_counts.entry(class.name.clone()).or_default() += 1;
    }
    for class in classes {
        if name_counts[&class.name] > 1
            && let Some(location) = &class.location
        {
            class.name = format!(
                "{} ({}:{})",
                class.name, location.address.path, location.address.line
            );
        }
    }
}
