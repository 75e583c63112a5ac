//! The class graph: classes, and what each needs of the others.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::domain::LineSet;

/// The classes of a project and their dependencies. Classes go by their index.
#[derive(Clone, Default)]
pub struct ClassGraph {
    pub classes: Vec<Class>,
    /// There is at most one for each ordered pair of classes.
    pub dependencies: Vec<Dependency>,
    /// How many calls have a receiver of unknown type, and the name of a method in the project.
    pub unresolved_calls: usize,
    /// The files with syntax errors, of which only a part may have been read.
    pub unparsed_files: Vec<String>,
}

impl ClassGraph {
    /// Leaves out the calls that reach a class only through its supertype.
    pub fn drop_dynamic_coupling(&mut self) {
        self.dependencies.retain(Dependency::is_written);
        for dependency in &mut self.dependencies {
            dependency.dynamic_coupling = 0.0;
            dependency.needs.remove_all(NeedKind::Override);
        }
    }
}

/// A top-level class, or a module that has functions of its own.
#[derive(Clone)]
pub struct Class {
    /// Its full dotted name. If another class has the same, its path and line follow in brackets.
    pub name: String,
    /// A class that was read from a graph file has none.
    pub location: Option<ClassLocation>,
}

/// Where a class is declared.
#[derive(Clone)]
pub struct ClassLocation {
    pub path: String,
    /// The line on which its name stands.
    pub line: u32,
    /// The lines of a module are all those of its file.
    pub lines: RangeInclusive<u32>,
    pub is_module: bool,
}

/// All that the class `from` needs of the class `to`.
#[derive(Clone, Default)]
pub struct Dependency {
    pub from: usize,
    pub to: usize,
    /// How many fields of `to` are used, and how often `to` is named in a signature.
    pub attribute_coupling: f64,
    /// How many methods of `to` are called.
    pub method_coupling: f64,
    /// How many methods of `to` can be reached by a call on one of its supertypes.
    pub dynamic_coupling: f64,
    /// Whether `to` is a direct supertype of `from`.
    pub inherits: bool,
    /// What a stub of `to` must fake, with the lines of `from` that use each thing.
    pub needs: Needs,
}

impl Dependency {
    /// Whether the source names the class, and does not only reach it through a supertype.
    pub fn is_written(&self) -> bool {
        self.dynamic_coupling == 0.0
            || self.inherits
            || self.attribute_coupling + self.method_coupling > 0.0
    }

    /// What a stub of `to` must fake, sorted by kind and then by name.
    pub fn needed_members(&self) -> impl Iterator<Item = NeededMember<'_>> {
        self.needs.0.iter().map(|(need, lines)| NeededMember {
            kind: need.kind,
            name: &need.name,
            lines,
        })
    }
}

/// The things that one class uses of another, each with the lines that use it.
#[derive(Clone, Default)]
pub struct Needs(BTreeMap<Need, LineSet>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    kind: NeedKind,
    name: String,
}

impl Needs {
    pub(super) fn add(&mut self, kind: NeedKind, name: String, line: u32) {
        let lines = self.0.entry(Need { kind, name }).or_default();
        lines.add(&LineSet::from_iter([line]));
    }

    pub(super) fn count(&self, kind: NeedKind) -> usize {
        self.0.keys().filter(|need| need.kind == kind).count()
    }

    pub(super) fn remove_all(&mut self, kind: NeedKind) {
        self.0.retain(|need, _| need.kind != kind);
    }
}

/// One thing that a stub must fake.
pub struct NeededMember<'a> {
    pub kind: NeedKind,
    /// Its declaration if that is known, and else its name.
    pub name: &'a str,
    /// The lines of the depending class that use it.
    pub lines: &'a LineSet,
}

/// The ways in which one class can use another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum NeedKind {
    Method,
    /// A method that is reached by a call on a supertype.
    Override,
    Field,
    /// The class's name alone.
    Type,
}
