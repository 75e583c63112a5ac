//! The class graph: classes, and what each needs of the others.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::domain::LineSet;
use crate::language::classes::stubs::{ClassAddress, FakedMember};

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
    /// A dependency that needs no stub only suggests an order, which a cycle does not have.
    pub fn drop_stubless_dependencies_on_cycles(&mut self) {
        let tangle_of = self.tangle_of_each_class(|_| true);
        self.dependencies
            .retain(|it| !it.needs_no_stub || tangle_of[it.from] != tangle_of[it.to]);
    }

    /// Numbers the tangles: the largest sets of classes that all reach each other over the
    /// dependencies that count. A class on no cycle is a tangle by itself.
    pub fn tangle_of_each_class(&self, counts: fn(&Dependency) -> bool) -> Vec<usize> {
        let counted = self.dependencies.iter().filter(|it| counts(it));
        let mut graph = DiGraphMap::<usize, ()>::from_edges(counted.map(|it| (it.from, it.to)));
        for class in 0..self.classes.len() {
            graph.add_node(class);
        }
        let mut tangle_of = vec![0; self.classes.len()];
        for (tangle, classes) in kosaraju_scc(&graph).into_iter().enumerate() {
            for class in classes {
                tangle_of[class] = tangle;
            }
        }
        tangle_of
    }

    /// The places in the source that make up a dependency. A graph file shows none.
    pub fn references_of(&self, dependency: &Dependency) -> Vec<Reference> {
        let Some(location) = &self.classes[dependency.from].location else {
            return dependency.grouped_references.clone();
        };
        vec![Reference {
            from: self.classes[dependency.from].name.clone(),
            to: self.classes[dependency.to].name.clone(),
            path: location.address.path.clone(),
            line: dependency.lines().min().unwrap_or(location.address.line),
        }]
    }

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
    pub address: ClassAddress,
    /// The lines of a module are all those of its file.
    pub lines: RangeInclusive<u32>,
    pub is_module: bool,
}

/// The first line on which one class uses another.
#[derive(Clone, serde::Serialize)]
pub struct Reference {
    pub from: String,
    pub to: String,
    pub path: String,
    pub line: u32,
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
    /// `to` is only hinted at, or is a plain value of which the real thing serves.
    pub needs_no_stub: bool,
    /// Between two packages or modules, these are the dependencies of their classes.
    pub grouped_references: Vec<Reference>,
}

impl Dependency {
    /// Whether removing it is a way to break a cycle.
    pub fn can_close_a_cycle(&self) -> bool {
        self.is_written() && !self.needs_no_stub
    }

    /// The lines of `from` that name `to` or its members.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        let written = self
            .needed_members()
            .filter(|it| it.kind != NeedKind::Override);
        written.flat_map(|member| member.lines.iter())
    }

    /// Whether the source names the class, and does not only reach it through a supertype.
    pub fn is_written(&self) -> bool {
        self.dynamic_coupling == 0.0
            || self.inherits
            || self.attribute_coupling + self.method_coupling > 0.0
    }

    /// What a stub of `to` must fake, sorted by kind and then by name.
    pub fn needed_members(&self) -> impl Iterator<Item = NeededMember<'_>> {
        self.needs.0.iter().map(|(need, uses)| NeededMember {
            kind: need.kind,
            name: &need.name,
            lines: &uses.lines,
            faked: &uses.faked,
        })
    }
}

/// The things that one class uses of another, each with the lines that use it.
#[derive(Clone, Default)]
pub struct Needs(BTreeMap<Need, Uses>);

#[derive(Clone)]
struct Uses {
    lines: LineSet,
    faked: FakedMember,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    kind: NeedKind,
    name: String,
}

impl Needs {
    pub(super) fn add(
        &mut self,
        kind: NeedKind,
        name: String,
        line: u32,
        describe: impl FnOnce() -> FakedMember,
    ) {
        let uses = self.0.entry(Need { kind, name }).or_insert_with(|| Uses {
            lines: LineSet::default(),
            faked: describe(),
        });
        uses.lines.add(&LineSet::from_iter([line]));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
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
    pub faked: &'a FakedMember,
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
