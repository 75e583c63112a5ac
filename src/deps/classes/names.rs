//! What a name means where it stands: in its classes, its file, its package and its imports.

use rustc_hash::FxHashMap;

use super::values::{Fuel, Meaning, Value};
use crate::deps::modules::Modules;
use crate::domain::text::common_prefix_depth;
use crate::syntax::wiring::{FILE, Member, Scope, Sort, Wiring};

/// A file and a scope in it.
pub type ClassId = (usize, usize);

pub struct Project<'a> {
    pub files: &'a [(String, Wiring)],
    pub supertypes: FxHashMap<ClassId, Vec<ClassId>>,
    pub modules: Modules<'a>,
    /// Java's top-level classes, by package and name. Several modules may have the same one.
    packaged: FxHashMap<(&'a str, &'a str), Vec<ClassId>>,
    nested: FxHashMap<(ClassId, &'a str), ClassId>,
    members: FxHashMap<(ClassId, &'a str), Vec<&'a Member>>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a [(String, Wiring)]) -> Self {
        let modules = Modules::new(files.iter().map(|(path, _)| &**path).collect());
        let (supertypes, packaged, nested, members) = Default::default();
        let mut project = Self {
            files,
            supertypes,
            modules,
            packaged,
            nested,
            members,
        };
        for class in project.classes() {
            let (file, scope) = (class.0, project.scope(class));
            if class.1 != FILE {
                project
                    .nested
                    .insert(((file, scope.outer), &scope.name), class);
            }
            if class.1 != FILE && scope.outer == FILE && project.is_java(file) {
                project
                    .packaged
                    .entry((&files[file].1.package, &scope.name))
                    .or_default()
                    .push(class);
            }
            scope.members.iter().for_each(|member| {
                project
                    .members
                    .entry((class, &member.name))
                    .or_default()
                    .push(member)
            });
        }
        // A supertype's name may be inherited by the class around, so those of top-level classes come first.
        for is_top_level in [true, false] {
            for class in project.classes() {
                if (project.scope(class).outer == FILE) == is_top_level {
                    let written = project.scope(class).supertypes.iter();
                    let found = written
                        .filter_map(|term| project.value(class.0, *term, &Fuel::full()).class());
                    project.supertypes.insert(
                        class,
                        found.filter(|supertype| *supertype != class).collect(),
                    );
                }
            }
        }
        project
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<'a> {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(file, (_, wiring))| {
                (0..wiring.scopes.len()).map(move |scope| (file, scope))
            })
    }

    pub fn scope(&self, (file, scope): ClassId) -> &'a Scope {
        &self.files[file].1.scopes[scope]
    }

    pub fn is_java(&self, file: usize) -> bool {
        self.files[file].0.ends_with(".java")
    }

    /// The class, and then its supertypes, nearest first.
    pub fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(&heir) = found.get(next) {
            for supertype in self.supertypes.get(&heir).into_iter().flatten() {
                if !found.contains(supertype) {
                    found.push(*supertype);
                }
            }
            next += 1;
        }
        found
    }

    /// Those that the class itself declares.
    pub fn declared(&self, class: ClassId, name: &'a str, sort: Sort) -> Vec<&'a Member> {
        let fits = |member: &&Member| match (sort, &member.arguments) {
            (Sort::Any, _) | (Sort::Value, None) => true,
            (Sort::Method(given), Some(taken)) => given.is_none_or(|given| taken.contains(&given)),
            _ => false,
        };
        self.members
            .get(&(class, name))
            .into_iter()
            .flatten()
            .copied()
            .filter(fits)
            .collect()
    }

    /// A member or a nested class, declared or inherited.
    pub fn inside(&self, class: ClassId, name: &'a str, sort: Sort) -> Option<Meaning<'a>> {
        self.lineage(class).into_iter().find_map(|holder| {
            let candidates = self.declared(holder, name, sort);
            if !candidates.is_empty() {
                return Some(Meaning::Member {
                    receiver: class,
                    holder,
                    candidates,
                });
            }
            let nested = self
                .nested
                .get(&(holder, name))
                .filter(|_| !matches!(sort, Sort::Method(_)));
            nested.map(|nested| Meaning::Plain(Value::Class(*nested)))
        })
    }

    pub fn name(
        &self,
        (file, scope): ClassId,
        name: &'a str,
        sort: Sort,
        fuel: &Fuel,
    ) -> Option<Meaning<'a>> {
        if !self.is_java(file) {
            // In `class A(A)` the base is an imported one.
            let is_own_base = self.scope((file, scope)).name == name
                && !self.supertypes.contains_key(&(file, scope));
            return if is_own_base {
                self.imported(file, name, fuel)
            } else {
                self.global(file, name, fuel)
            };
        }
        let wiring = &self.files[file].1;
        let scope = if sort == Sort::Supertype {
            wiring.scopes[scope].outer
        } else {
            scope
        };
        let mut around = std::iter::successors(Some(scope), |scope| {
            (*scope != FILE).then(|| wiring.scopes[*scope].outer)
        });
        let named = wiring.imports.iter().filter(|(bound, _)| bound == name);
        let named = named.filter_map(|(_, target)| Some(target.rsplit_once('.')?.0));
        let wildcards = wiring
            .imports
            .iter()
            .filter(|(bound, _)| bound == "*")
            .map(|(_, target)| &**target);
        let found = around
            .find_map(|scope| self.inside((file, scope), name, sort))
            .or_else(|| {
                let mut owners: Vec<_> = named.collect();
                if owners.is_empty() {
                    owners.extend([&*wiring.package].into_iter().chain(wildcards));
                }
                owners
                    .into_iter()
                    .find_map(|owner| self.in_java_owner(file, owner, name, sort))
            });
        found.or_else(|| {
            (!matches!(sort, Sort::Method(_)))
                .then(|| Meaning::Plain(Value::Path(file, name.into())))
        })
    }

    /// `owner` is the full name of a package or of a class.
    fn in_java_owner(
        &self,
        file: usize,
        owner: &'a str,
        name: &'a str,
        sort: Sort,
    ) -> Option<Meaning<'a>> {
        if let Some(class) = self
            .in_package(file, owner, name)
            .filter(|_| !matches!(sort, Sort::Method(_)))
        {
            return Some(Meaning::Plain(Value::Class(class)));
        }
        let (outer, last) = owner.rsplit_once('.')?;
        match self.in_java_owner(file, outer, last, Sort::Type)? {
            Meaning::Plain(Value::Class(class)) => self.inside(class, name, sort),
            _ => None,
        }
    }

    fn in_package(&self, from: usize, package: &str, name: &str) -> Option<ClassId> {
        let nearness =
            |class: &ClassId| common_prefix_depth(&self.files[class.0].0, &self.files[from].0);
        self.packaged
            .get(&(package, name))?
            .iter()
            .copied()
            .max_by_key(nearness)
    }

    /// A name in the package or module at `path`, as the file `from` spells that.
    pub fn after_path(&self, from: usize, path: &str, name: &'a str, fuel: &Fuel) -> Meaning<'a> {
        let found = match self.is_java(from) {
            true => self
                .in_package(from, path, name)
                .map(|class| Meaning::Plain(Value::Class(class))),
            // A package's `from . import a` means its submodule, and not the very name that this binds.
            false => self
                .modules
                .find(from, path)
                .filter(|module| *module != from)
                .and_then(|module| self.global(module, name, fuel)),
        };
        let dot = if path.ends_with('.') { "" } else { "." };
        found.unwrap_or_else(|| Meaning::Plain(Value::Path(from, format!("{path}{dot}{name}"))))
    }

    pub fn import(&self, from: usize, target: &'a str, fuel: &Fuel) -> Meaning<'a> {
        let dots = target.len() - target.trim_start_matches('.').len();
        match target.rfind('.') {
            Some(at) => self.after_path(from, &target[..at.max(dots)], &target[at + 1..], fuel),
            None => Meaning::Plain(Value::Path(from, target.into())),
        }
    }

    fn global(&self, file: usize, name: &'a str, fuel: &Fuel) -> Option<Meaning<'a>> {
        self.inside((file, FILE), name, Sort::Any)
            .or_else(|| self.imported(file, name, fuel))
    }

    fn imported(&self, file: usize, name: &'a str, fuel: &Fuel) -> Option<Meaning<'a>> {
        let imports = &self.files[file].1.imports;
        if let Some((_, target)) = imports.iter().find(|(bound, _)| bound == name) {
            return fuel.burn().then(|| self.import(file, target, fuel));
        }
        let mut wildcards = imports
            .iter()
            .filter(|(bound, _)| bound == "*" && fuel.burn());
        wildcards.find_map(|(_, target)| self.global(self.modules.find(file, target)?, name, fuel))
    }
}
