//! From resolved expressions to the attribute, method and dynamic coupling of each pair of classes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{ClassId, Project};
use super::values::{Fuel, Meaning, Value};
use super::{Dependency, Need};
use crate::syntax::wiring::{FILE, Form, Member, Sort, Term};

struct Counter<'a> {
    project: &'a Project<'a>,
    units: &'a FxHashMap<ClassId, usize>,
    /// Each class's subtypes, however indirect.
    heirs: FxHashMap<ClassId, Vec<ClassId>>,
    method_names: FxHashSet<&'a str>,
}

#[derive(Default)]
struct Found {
    edges: BTreeMap<(usize, usize), Dependency>,
    unresolved: usize,
}

/// Also gives the number of calls that could not be followed.
pub fn count(project: &Project, units: &FxHashMap<ClassId, usize>) -> (Vec<Dependency>, usize) {
    let mut heirs = FxHashMap::<_, Vec<_>>::default();
    for class in project.classes() {
        project.lineage(class)[1..]
            .iter()
            .for_each(|supertype| heirs.entry(*supertype).or_default().push(class));
    }
    let members = project
        .classes()
        .flat_map(|class| &project.scope(class).members);
    let method_names = members
        .filter(|member| member.can_be_overridden)
        .map(|member| &*member.name)
        .collect();
    let counter = Counter {
        project,
        units,
        heirs,
        method_names,
    };
    let found: Vec<_> = (0..project.files.len())
        .into_par_iter()
        .map(|file| counter.read(file))
        .collect();
    let unresolved = found.iter().map(|found| found.unresolved).sum();
    (
        found
            .into_iter()
            .flat_map(|found| found.edges.into_values())
            .map(with_counts)
            .collect(),
        unresolved,
    )
}

fn with_counts(mut edge: Dependency) -> Dependency {
    let [fields, methods, overrides, types] =
        [Need::Field, Need::Method, Need::Override, Need::Type].map(|wanted| {
            edge.needs
                .keys()
                .filter(|(need, _)| *need == wanted)
                .count() as f64
        });
    (edge.attribute, edge.method, edge.dynamic) = (edge.attribute + fields, methods, overrides);
    // A class that is only named, as in a cast, still needs a stub that exists.
    if edge.attribute + edge.method == 0.0 && types > 0.0 && !edge.inherits {
        edge.attribute = 1.0;
    }
    if fields + methods > 0.0 {
        edge.needs.retain(|(need, _), _| *need != Need::Type);
    }
    edge
}

impl<'a> Counter<'a> {
    fn read(&self, file: usize) -> Found {
        let (mut found, wiring) = (Found::default(), &self.project.files[file].1);
        for (index, scope) in wiring.scopes.iter().enumerate() {
            for supertype in &self.project.supertypes[&(file, index)] {
                let Some(edge) = self.edge(&mut found, (file, index), *supertype) else {
                    continue;
                };
                edge.inherits |= scope.outer == FILE;
                edge.attribute += f64::from(scope.outer != FILE);
            }
        }
        for (index, term) in wiring.terms.iter().enumerate() {
            let meaning = |term| self.project.meaning(file, term, &Fuel::full());
            match (&term.form, (file, term.scope)) {
                (Form::Name(..) | Form::Dot(..), here) => {
                    self.mention(&mut found, here, term, meaning(index))
                }
                (Form::Call(callee, arguments), here) => {
                    let at = wiring.terms[*callee].line;
                    self.call(&mut found, here, at, meaning(*callee), *arguments);
                }
                _ => {}
            }
        }
        found
    }

    fn edge<'f>(
        &self,
        found: &'f mut Found,
        from: ClassId,
        to: ClassId,
    ) -> Option<&'f mut Dependency> {
        let (from, to) = (*self.units.get(&from)?, *self.units.get(&to)?);
        (from != to).then(|| {
            found.edges.entry((from, to)).or_insert(Dependency {
                from,
                to,
                ..Dependency::default()
            })
        })
    }

    fn need(
        &self,
        found: &mut Found,
        (from, line): (ClassId, u32),
        to: ClassId,
        need: Need,
        what: &str,
    ) {
        let Some(edge) = self.edge(found, from, to) else {
            return;
        };
        let scope = self.project.scope(to);
        let what = match need {
            Need::Type => scope.name.clone(),
            _ if scope.outer == FILE || scope.name.is_empty() => what.into(),
            _ => format!("{what} in {}", scope.name),
        };
        edge.needs
            .entry((need, what))
            .or_default()
            .add(&[line].into_iter().collect());
    }

    fn mention(&self, found: &mut Found, here: ClassId, term: &'a Term, meaning: Meaning<'a>) {
        let at = (here, term.line);
        match meaning {
            Meaning::Plain(Value::Class(class)) => {
                self.need(found, at, class, Need::Type, "");
                self.edge(found, here, class)
                    .into_iter()
                    .for_each(|edge| edge.attribute += f64::from(term.in_signature));
            }
            Meaning::Member {
                receiver,
                holder,
                candidates,
            } => {
                let need = if candidates[0].arguments.is_some() {
                    Need::Method
                } else {
                    Need::Field
                };
                self.need(
                    found,
                    at,
                    self.provider(here, receiver, holder),
                    need,
                    &spelled(&candidates),
                );
                let (Form::Name(_, sort) | Form::Dot(_, _, sort)) = term.form else {
                    return;
                };
                let is_super = matches!(term.form, Form::Dot(owner, ..) if matches!(self.project.files[here.0].1.terms[owner].form, Form::Super));
                let heirs = self
                    .heirs
                    .get(&receiver)
                    .filter(|_| candidates[0].can_be_overridden && !is_super);
                for heir in heirs.into_iter().flatten() {
                    let overrides = self.project.declared(*heir, &candidates[0].name, sort);
                    if !overrides.is_empty() {
                        self.need(found, at, *heir, Need::Override, &spelled(&overrides));
                    }
                }
            }
            Meaning::Undeclared(class, name) => {
                let is_method = matches!(term.form, Form::Dot(_, _, Sort::Method(_)));
                self.need(
                    found,
                    at,
                    class,
                    if is_method { Need::Method } else { Need::Field },
                    name,
                );
            }
            Meaning::Plain(_) | Meaning::Lost(_) => {}
        }
    }

    /// What a class inherits, it gets from the direct supertype that leads there.
    fn provider(&self, here: ClassId, receiver: ClassId, holder: ClassId) -> ClassId {
        let is_own = self.units.get(&receiver) == self.units.get(&here) && receiver != holder;
        let mut direct = self.project.supertypes[&receiver]
            .iter()
            .copied()
            .filter(|_| is_own);
        direct
            .find(|supertype| self.project.lineage(*supertype).contains(&holder))
            .unwrap_or(receiver)
    }

    fn call(
        &self,
        found: &mut Found,
        here: ClassId,
        line: u32,
        callee: Meaning<'a>,
        arguments: Option<usize>,
    ) {
        let is_java = self.project.is_java(here.0);
        let class = match callee {
            Meaning::Lost(name) => {
                return found.unresolved += usize::from(self.method_names.contains(name));
            }
            Meaning::Plain(Value::Class(class)) => class,
            Meaning::Plain(Value::Instance(class)) if is_java => class,
            _ => return,
        };
        let constructor = match self.project.inside(
            class,
            if is_java { "<init>" } else { "__init__" },
            Sort::Method(arguments),
        ) {
            Some(Meaning::Member {
                holder, candidates, ..
            }) if holder == class || !is_java => spelled(&candidates),
            _ => format!("{}()", self.project.scope(class).name),
        };
        self.need(found, (here, line), class, Need::Method, &constructor);
    }
}

fn spelled(candidates: &[&Member]) -> String {
    candidates
        .iter()
        .map(|member| &*member.declaration)
        .collect::<Vec<_>>()
        .join(" or ")
}
