//! What a name or an expression turns out to stand for.

use std::cell::Cell;

use crate::syntax::wiring::{FILE_SCOPE, Member};

/// How many terms and imports one lookup may follow.
const STEPS_PER_LOOKUP: u32 = 150;

/// A scope of the project: a class, or a file's own scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId {
    /// The index of the file in the project.
    pub file: usize,
    /// The index of the scope in that file's wiring.
    pub scope: usize,
}

impl ClassId {
    /// The file's own scope, which holds what lies outside its classes.
    pub fn of_file(file: usize) -> Self {
        Self {
            file,
            scope: FILE_SCOPE,
        }
    }

    pub fn is_file(self) -> bool {
        self.scope == FILE_SCOPE
    }
}

/// What an expression evaluates to, as far as declarations tell.
#[derive(Clone)]
pub enum Value {
    Unknown,
    /// A package, a module or a name outside the project, as that file spells it.
    Path {
        file: usize,
        dotted: String,
    },
    /// The class itself.
    Class(ClassId),
    Instance(ClassId),
    /// A value of a type outside the project. If that is a container, it holds such elements.
    Foreign {
        element: Box<Value>,
    },
    /// A method that has not been called yet.
    Method {
        result: Box<Value>,
    },
}

impl Value {
    /// The class that this is, or is an instance of.
    pub fn class(&self) -> Option<ClassId> {
        match self {
            Self::Class(class) | Self::Instance(class) => Some(*class),
            _ => None,
        }
    }
}

/// What a term refers to. Unlike a [`Value`], this keeps the member that was used to reach it.
pub enum Meaning<'a> {
    /// A value that was not reached through a member.
    Value(Value),
    Member(ResolvedMember<'a>),
    /// A member that no class of the project declares. It is inherited from outside, generated,
    /// or set from elsewhere.
    UndeclaredMember {
        receiver: ClassId,
        name: &'a str,
    },
    /// A member of something whose type is not known.
    MemberOfUnknown {
        name: &'a str,
    },
}

impl Meaning<'_> {
    pub fn class(class: ClassId) -> Self {
        Self::Value(Value::Class(class))
    }

    pub fn path(file: usize, dotted: String) -> Self {
        Self::Value(Value::Path { file, dotted })
    }
}

/// A field or a method that a class of the project declares.
pub struct ResolvedMember<'a> {
    /// The class on which it was looked up.
    pub receiver: ClassId,
    /// The receiver, or the supertype of it that declares the member.
    pub declarer: ClassId,
    /// The declarations that fit, of which there is at least one. Overloads that take the same
    /// number of arguments are not told apart.
    pub candidates: Vec<&'a Member>,
}

/// Bounds one lookup, since declarations and imports can refer to each other in circles.
pub struct LookupBudget {
    steps_left: Cell<u32>,
}

impl LookupBudget {
    pub fn full() -> Self {
        Self {
            steps_left: Cell::new(STEPS_PER_LOOKUP),
        }
    }

    /// Uses up a step, and returns whether there was one left.
    pub fn take_step(&self) -> bool {
        let steps_left = self.steps_left.get();
        self.steps_left.set(steps_left.saturating_sub(1));
        steps_left > 0
    }
}
