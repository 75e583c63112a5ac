//! The types that describe a file's wiring.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// An index into [`Wiring::terms`].
pub type TermId = usize;

/// The term of whatever has no known type.
pub const UNKNOWN: TermId = 0;

/// The index of the file's own scope, which holds the functions and variables outside any class.
pub const FILE_SCOPE: usize = 0;

/// The name of an [`Import`] that brings in everything that its target holds.
pub const WILDCARD: &str = "*";

/// The declarations and expressions of one file. Wirings are cached on disk.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Wiring {
    /// The package that the file declares. It is empty if the file declares none.
    pub package: String,
    /// The imports that hold for the whole file.
    pub imports: Vec<Import>,
    /// The file, and then its classes, each after the one around it.
    pub scopes: Vec<Scope>,
    pub terms: Vec<Term>,
    /// Whether the file has syntax errors, so that only a part of it may have been read.
    pub has_errors: bool,
}

impl Wiring {
    /// The dotted targets of the imports that bind this name, in source order.
    pub fn import_targets(&self, name: &str) -> impl Iterator<Item = &str> {
        self.imports
            .iter()
            .filter(move |import| import.name == name)
            .map(|import| import.target.as_str())
    }
}

/// A name that a file gets from elsewhere.
#[derive(Clone, Serialize, Deserialize)]
pub struct Import {
    /// The name that the import binds, or [`WILDCARD`].
    pub name: String,
    /// The dotted name of what is imported.
    pub target: String,
}

/// A class, or the file itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scope {
    /// This is empty for the file and for an anonymous class.
    pub name: String,
    /// The index of the scope around it. The file is its own outer scope.
    pub outer: usize,
    /// The line on which the name stands.
    pub line: u32,
    /// All its lines, with its decorators and annotations.
    pub lines: RangeInclusive<u32>,
    pub supertypes: Vec<TermId>,
    pub members: Vec<Member>,
    /// It is declared as a record, an enum or an exception, which tests use as it is.
    pub is_plain_value: bool,
}

impl Scope {
    /// Whether it lies in no class. That is true of the file too.
    pub fn is_top_level(&self) -> bool {
        self.outer == FILE_SCOPE
    }
}

/// A field or a method of a scope.
#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// The line on which its declaration starts. A field or an implicit method has none.
    pub line: Option<u32>,
    /// How many arguments a method takes. A field has `None`.
    pub argument_counts: Option<RangeInclusive<usize>>,
    /// A field's value, or a method's result.
    pub value: TermId,
    /// How it is shown to the user, on one line.
    pub declaration: String,
    pub can_be_overridden: bool,
}

impl Member {
    pub fn is_method(&self) -> bool {
        self.argument_counts.is_some()
    }
}

/// An expression or a type, reduced to what decides its class.
#[derive(Clone, Serialize, Deserialize)]
pub struct Term {
    pub form: Form,
    /// The index of the scope that it is written in.
    pub scope: usize,
    pub line: u32,
    /// Whether it is part of the type of a field, a parameter or a result.
    pub is_in_signature: bool,
    /// Whether only type checkers read it, as they do a type hint.
    pub is_hint: bool,
}

/// How a term is built from names and from other terms.
#[derive(Clone, Serialize, Deserialize)]
pub enum Form {
    Unknown,
    /// The instance of the class around the term.
    This,
    /// That instance, seen as its superclass.
    Super,
    /// A name that is not a local variable.
    Name {
        name: String,
        kind: NameKind,
    },
    /// `owner.name`.
    Access {
        owner: TermId,
        name: String,
        kind: NameKind,
    },
    /// The result of a call. The number of arguments is given where it tells constructors apart.
    Call {
        callee: TermId,
        argument_count: Option<usize>,
    },
    /// A value of a type. `element` is a value of its last type argument, or an array's element.
    Instance {
        class: TermId,
        element: TermId,
    },
    /// What indexing a container, or looping over it, gives.
    Element {
        container: TermId,
    },
    /// What an import inside a function brings in, by its dotted name.
    Import {
        target: String,
    },
}

impl Form {
    /// A value of a type that has no type arguments.
    pub fn instance_of(class: TermId) -> Self {
        Self::Instance {
            class,
            element: UNKNOWN,
        }
    }

    /// An array, or a built-in collection, that holds such elements.
    pub fn container_of(element: TermId) -> Self {
        Self::Instance {
            class: UNKNOWN,
            element,
        }
    }

    /// A call whose number of arguments is unknown, or tells nothing.
    pub fn call_of(callee: TermId) -> Self {
        Self::Call {
            callee,
            argument_count: None,
        }
    }
}

/// What a name can stand for. Some languages keep the names of types, values and methods apart.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum NameKind {
    Any,
    Type,
    /// A type that a class extends or implements. The class's own members are not in scope there.
    Supertype,
    Value,
    Method {
        argument_count: Option<usize>,
    },
}

impl NameKind {
    pub fn is_method(self) -> bool {
        matches!(self, Self::Method { .. })
    }
}
