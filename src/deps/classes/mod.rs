//! Which classes depend on which, and for what. A nested class counts as part of its top-level one.

mod couplings;
mod names;
mod values;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::domain::LineSet;
use crate::syntax::wiring::{FILE, Wiring};
use names::{ClassId, Project};

#[derive(Clone, Default)]
pub struct ClassGraph {
    pub classes: Vec<Class>,
    /// At most one for each ordered pair.
    pub dependencies: Vec<Dependency>,
    /// Calls on a receiver of unknown type, to a name that some class here has a method of.
    pub unresolved: usize,
    /// Files with syntax errors, of which only a part may have been read.
    pub unparsed: Vec<String>,
}

#[derive(Clone)]
pub struct Class {
    pub name: String,
    pub place: Option<Place>,
}

#[derive(Clone)]
pub struct Place {
    pub path: String,
    pub line: u32,
    /// A module's are all of the file's.
    pub lines: RangeInclusive<u32>,
    pub is_module: bool,
}

#[derive(Clone, Default)]
pub struct Dependency {
    pub from: usize,
    pub to: usize,
    pub attribute: f64,
    pub method: f64,
    pub dynamic: f64,
    pub inherits: bool,
    /// What a stub of `to` must fake, with the lines of `from` that use it.
    pub needs: BTreeMap<(Need, String), LineSet>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Method,
    /// Reached by a call on a supertype.
    Override,
    Field,
    Type,
}

impl Dependency {
    /// The source names the class, and does not only reach it through a supertype.
    pub fn is_written(&self) -> bool {
        self.dynamic == 0.0 || self.inherits || self.attribute + self.method > 0.0
    }
}

impl Need {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::Override => "override",
            Self::Field => "field",
            Self::Type => "type",
        }
    }
}

impl ClassGraph {
    /// The files are Java or Python, by path.
    pub fn of(files: &[(String, Wiring)]) -> Self {
        let project = Project::new(files);
        let (classes, units) = units(&project);
        let (dependencies, unresolved) = couplings::count(&project, &units);
        let unparsed = files
            .iter()
            .filter(|(_, wiring)| wiring.has_errors)
            .map(|(path, _)| path.clone())
            .collect();
        Self {
            classes,
            dependencies,
            unresolved,
            unparsed,
        }
    }

    /// Without calls that reach a class only through its supertype.
    pub fn drop_dynamic(&mut self) {
        self.dependencies.retain_mut(|edge| {
            edge.needs.retain(|(need, _), _| *need != Need::Override);
            let is_written = edge.is_written();
            edge.dynamic = 0.0;
            is_written
        });
    }
}

/// The classes to order, and which of them each scope belongs to.
fn units(project: &Project) -> (Vec<Class>, FxHashMap<ClassId, usize>) {
    let (mut classes, mut units) = (Vec::new(), FxHashMap::default());
    for class in project.classes() {
        let ((path, wiring), scope, is_module) = (
            &project.files[class.0],
            project.scope(class),
            class.1 == FILE,
        );
        if scope.outer != FILE {
            units.insert(class, units[&(class.0, scope.outer)]);
        } else if !is_module
            || (!project.is_java(class.0)
                && scope
                    .members
                    .iter()
                    .any(|member| member.arguments.is_some()))
        {
            let owner = if project.is_java(class.0) {
                wiring.package.clone()
            } else {
                project.modules.name_of(path)
            };
            let name = format!("{owner}.{}", scope.name)
                .trim_matches('.')
                .to_owned();
            let place = Place {
                path: path.clone(),
                line: scope.line,
                lines: scope.lines.clone(),
                is_module,
            };
            units.insert(class, classes.len());
            classes.push(Class {
                name,
                place: Some(place),
            });
        }
    }
    let mut namesakes = FxHashMap::<String, usize>::default();
    classes
        .iter()
        .for_each(|class| *namesakes.entry(class.name.clone()).or_default() += 1);
    for class in classes
        .iter_mut()
        .filter(|class| namesakes[&class.name] > 1)
    {
        class.name.extend(
            class
                .place
                .as_ref()
                .map(|place| format!(" ({}:{})", place.path, place.line)),
        );
    }
    (classes, units)
}
