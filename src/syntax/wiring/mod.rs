//! What a file declares, and each expression in it that may lead to another class. Names are left as written.

mod builder;
mod java;
mod python;

use std::ops::RangeInclusive;

use super::{GrammarKind, Parsed};

/// A place in [`Wiring::terms`].
pub type TermId = usize;
/// The term of whatever has no known type.
pub const UNKNOWN: TermId = 0;
/// The scope of the file itself, which holds Python's free functions and variables.
pub const FILE: usize = 0;

#[derive(Default)]
pub struct Wiring {
    /// Java's.
    pub package: String,
    /// The name that each import binds, which is `*` for a wildcard, and its dotted target.
    pub imports: Vec<(String, String)>,
    /// The file, and then its classes, each after the one around it.
    pub scopes: Vec<Scope>,
    pub terms: Vec<Term>,
    pub has_errors: bool,
}

pub struct Scope {
    /// Empty for an anonymous class.
    pub name: String,
    pub outer: usize,
    pub line: u32,
    pub lines: RangeInclusive<u32>,
    pub supertypes: Vec<TermId>,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: String,
    /// How many arguments it takes; `None` for a field.
    pub arguments: Option<RangeInclusive<usize>>,
    /// A field's value, or a method's result.
    pub holds: TermId,
    pub declaration: String,
    pub can_be_overridden: bool,
}

pub struct Term {
    pub form: Form,
    pub scope: usize,
    pub line: u32,
    /// It is in the type of a field, a parameter or a result.
    pub in_signature: bool,
}

pub enum Form {
    Unknown,
    This,
    Super,
    Name(String, Sort),
    Dot(TermId, String, Sort),
    /// With the number of arguments, where that tells overloads apart.
    Call(TermId, Option<usize>),
    /// A value of a type, and of its last type argument or its array's element.
    Instance(TermId, TermId),
    Element(TermId),
    /// Python's, inside a function.
    Import(String),
}

/// Java keeps the names of types, values and methods apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Any,
    Type,
    /// A type after `extends` or `implements`, where the class's own members are not in scope.
    Supertype,
    Value,
    Method(Option<usize>),
}

impl Wiring {
    pub fn of(parsed: &Parsed) -> Self {
        let builder = builder::Builder::new(parsed);
        match parsed.language {
            GrammarKind::Java => builder.read(java::enter, java::leave),
            GrammarKind::Python => builder.read(python::enter, python::leave),
        }
    }
}
