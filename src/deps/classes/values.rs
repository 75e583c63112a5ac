//! The type of each expression, as far as declarations tell.

use std::cell::Cell;

use super::names::{ClassId, Project};
use crate::syntax::wiring::{FILE, Form, Member, Sort, TermId};

/// Methods of the standard libraries that give a container's element, and those that give it in another container.
const TAKERS: &str = "get getOrDefault getFirst getLast getValue next peek poll pop popleft take remove orElse orElseThrow \
    computeIfAbsent setdefault";
const VIEWS: &str = "values iterator stream filter findFirst findAny subList copy";

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// A package or a module, or a name outside the project, as that file spells it.
    Path(usize, String),
    Class(ClassId),
    Instance(ClassId),
    /// Of a type outside the project, with what it holds.
    Foreign(Box<Value>),
    /// With its result.
    Method(Box<Value>),
}

pub enum Meaning<'a> {
    Plain(Value),
    /// `holder` is the receiver or the supertype that declares it. Overloads of one length are not told apart.
    Member {
        receiver: ClassId,
        holder: ClassId,
        candidates: Vec<&'a Member>,
    },
    /// A member that no class of the project declares: inherited from outside, generated, or set from elsewhere.
    Undeclared(ClassId, &'a str),
    /// A member of something whose type is not known.
    Lost(&'a str),
}

/// Bounds one lookup, since declarations and imports can refer to each other in circles.
pub struct Fuel(Cell<u32>);

impl Fuel {
    pub fn full() -> Self {
        Self(Cell::new(150))
    }

    pub fn burn(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

impl Value {
    pub fn class(&self) -> Option<ClassId> {
        if let Self::Class(class) | Self::Instance(class) = self {
            Some(*class)
        } else {
            None
        }
    }
}

impl<'a> Project<'a> {
    pub fn value(&self, file: usize, term: TermId, fuel: &Fuel) -> Value {
        match self.meaning(file, term, fuel) {
            Meaning::Plain(value) => value,
            Meaning::Member {
                holder, candidates, ..
            } => {
                let held = self.value(holder.0, candidates[0].holds, fuel);
                if candidates[0].arguments.is_some() {
                    Value::Method(held.into())
                } else {
                    held
                }
            }
            Meaning::Undeclared(..) | Meaning::Lost(_) => Value::Unknown,
        }
    }

    pub fn meaning(&self, file: usize, term: TermId, fuel: &Fuel) -> Meaning<'a> {
        let term = &self.files[file].1.terms[term];
        let (here, value) = ((file, term.scope), |term: &TermId| {
            self.value(file, *term, fuel)
        });
        Meaning::Plain(match &term.form {
            _ if !fuel.burn() => Value::Unknown,
            Form::This if term.scope != FILE => Value::Instance(here),
            Form::Unknown | Form::This => Value::Unknown,
            Form::Super => {
                // Java's first resolved supertype may be an interface, where the superclass is from outside.
                let first = match self.is_java(file) {
                    true => self
                        .scope(here)
                        .supertypes
                        .first()
                        .and_then(|written| value(written).class()),
                    false => self
                        .supertypes
                        .get(&here)
                        .and_then(|bases| bases.first().copied()),
                };
                first.map_or(Value::Foreign(Value::Unknown.into()), Value::Instance)
            }
            Form::Name(name, sort) => {
                return self
                    .name(here, name, *sort, fuel)
                    .unwrap_or(Meaning::Plain(Value::Unknown));
            }
            Form::Import(target) => return self.import(file, target, fuel),
            Form::Dot(owner, name, sort) => return self.member(value(owner), name, *sort, fuel),
            Form::Call(callee, _) => match value(callee) {
                Value::Method(result) => *result,
                Value::Class(class) | Value::Instance(class) => Value::Instance(class),
                made @ Value::Foreign(_) => made,
                _ => Value::Unknown,
            },
            Form::Instance(class, element) => value(class)
                .class()
                .map_or_else(|| Value::Foreign(value(element).into()), Value::Instance),
            Form::Element(container) => match value(container) {
                Value::Foreign(element) => *element,
                _ => Value::Unknown,
            },
        })
    }

    fn member(&self, owner: Value, name: &'a str, sort: Sort, fuel: &Fuel) -> Meaning<'a> {
        let is_among = |names: &str| names.split_whitespace().any(|known| known == name);
        match owner {
            Value::Class(class) | Value::Instance(class) => self
                .inside(class, name, sort)
                .unwrap_or(Meaning::Undeclared(class, name)),
            Value::Path(from, path) => self.after_path(from, &path, name, fuel),
            Value::Foreign(element) if is_among(TAKERS) => Meaning::Plain(Value::Method(element)),
            Value::Foreign(_) if is_among(VIEWS) => Meaning::Plain(Value::Method(owner.into())),
            Value::Foreign(_) | Value::Method(_) => Meaning::Plain(Value::Unknown),
            Value::Unknown => Meaning::Lost(name),
        }
    }
}
