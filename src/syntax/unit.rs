//! The units that a file is divided into: its methods, its classes, and the rest.

use std::ops::RangeInclusive;

/// Which lines of a file a unit stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    /// The code outside every class and function.
    File,
    /// A class's own lines, without its methods.
    Class,
    /// A class's fields and initializer blocks, where those run as one method. The static ones
    /// are one unit and the others another.
    Initializer,
    /// A method or a function.
    Method,
}

/// A part of a file that changes, coverage and suspicion are attributed to.
#[derive(Debug, Clone)]
pub struct Unit {
    pub kind: UnitKind,
    /// `Class.method`, `function` or `outer.inner`. In a language with overloads, the types of
    /// the parameters follow in brackets.
    pub name: String,
    /// The line on which the name stands.
    pub line: u32,
    /// All its lines, with its decorators and annotations.
    pub lines: RangeInclusive<u32>,
    /// A hash of its own code, apart from its name, layout, comments and the units inside it.
    pub fingerprint: u64,
    /// How many tokens its own code has.
    pub token_count: u32,
}

impl Unit {
    pub fn name_without_parameters(&self) -> &str {
        match self.name.split_once('(') {
            Some((name, _parameters)) => name,
            None => &self.name,
        }
    }

    /// The name without parameters, and without the classes and functions around it.
    pub fn simple_name(&self) -> &str {
        let dotted = self.name_without_parameters();
        match dotted.rsplit_once('.') {
            Some((_outer, name)) => name,
            None => dotted,
        }
    }

    /// An anonymous class goes by the name of its supertype in angle brackets.
    pub fn is_anonymous_class(&self) -> bool {
        self.kind == UnitKind::Class && self.name.ends_with('>')
    }
}
