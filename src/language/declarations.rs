//! What a source file declares, and which names each part of it mentions.
//!
//! A test runs the bodies of functions, so coverage shows who can notice a change to one. All the
//! rest of a file is run once or not at all, and a change there is followed by name.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::syntax::Parsed;

/// The rules by which a change is followed through the source of one language.
pub trait DeclarationRules: Sync {
    /// Lists what the file declares, in source order, with each class before its members.
    fn declarations(&self, path: &str, parsed: &Parsed) -> Vec<Declaration>;

    /// The name by which other files speak of this one, without any package.
    fn module_name<'a>(&self, path: &'a str) -> &'a str;

    /// Whether code can use what a file declares without naming the file's module.
    fn is_used_without_module_name(&self) -> bool {
        false
    }

    /// Whether the test runner loads the file for all the tests in its folder and below.
    fn is_loaded_by_runner(&self, _path: &str) -> bool {
        false
    }

    /// The name of the file that makes its folder a package, if the language has one.
    fn package_file(&self) -> Option<&'static str> {
        None
    }
}

/// One statement at the top of a file or directly in a class. An import of several names is one
/// declaration for each.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// The names that it gives a meaning.
    pub names: Vec<String>,
    /// The dotted names of the classes around it. This is empty at the top of the file.
    pub class: String,
    pub lines: RangeInclusive<u32>,
    /// A hash of its code, apart from layout, comments, a function's body and a class's members.
    pub fingerprint: u64,
    /// If any of these changes, then what it declares has changed too.
    pub mentions: BTreeSet<Mention>,
    /// Running it may do more than give its names a meaning, such as fill a registry.
    pub has_effects: bool,
    /// Only code in the same file can use it, other than by reflection.
    pub is_private: bool,
}

#[derive(Debug, Clone)]
pub enum DeclarationKind {
    Function {
        /// A body with nothing that leaves a trace when it runs is part of the fingerprint instead.
        body: Option<Step>,
        /// Only the test runner calls a test.
        is_test: bool,
    },
    Class {
        /// The simple names of the base classes that may run code when they get a subclass.
        bases: Vec<String>,
        /// Whether this class runs code when it gets a subclass.
        watches_subclasses: bool,
    },
    Variable,
    Import(Import),
    /// Code that is there only for its effects.
    Statement,
}

#[derive(Debug, Clone, Default)]
pub struct Import {
    /// The steps of the dotted name, any of which may name a module that the import loads.
    pub modules: Vec<String>,
    /// It is of the language's own library, so loading it has no effect on the project.
    pub is_standard: bool,
    /// It brings in every name of a module, and so has no names of its own.
    pub is_wildcard: bool,
}

/// A part of a function's body that a test either reaches or does not.
#[derive(Debug, Clone)]
pub struct Step {
    /// A test that reached the step has run one of these lines, provided that it leaves a trace.
    pub lines: RangeInclusive<u32>,
    /// An interpreter may run some statements without a word to the tracer.
    pub leaves_a_trace: bool,
    /// A hash of its code, apart from layout, comments and its blocks.
    pub fingerprint: u64,
    /// What it mentions outside its blocks.
    pub mentions: BTreeSet<Mention>,
    /// The sequences of steps inside it, each of which is entered only at its start.
    pub blocks: Vec<Vec<Step>>,
}

/// A way in which code refers to something that is declared elsewhere.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// A name that this file declares or imports.
    Local(String),
    /// A name that any file may declare, in a language that needs no import for it.
    Global(String),
    /// A name in the module of this simple name.
    Member { module: String, name: String },
    /// The module of this simple name as a value, from which any of its names may be taken.
    Module(String),
    /// Any name of this file, as through `eval`.
    OwnFile,
    /// Classes that are found by asking another for its subclasses.
    Subclasses,
    /// The name of a file, in a string. A library may open it in native code, where we cannot see.
    File(String),
}

impl Declaration {
    /// Describes a declaration that mentions nothing and has no effects.
    pub fn new(kind: DeclarationKind, class: &str, lines: RangeInclusive<u32>) -> Self {
        Self {
            kind,
            names: Vec::new(),
            class: class.into(),
            lines,
            fingerprint: 0,
            mentions: BTreeSet::new(),
            has_effects: false,
            is_private: false,
        }
    }

    pub fn body(&self) -> Option<&Step> {
        match &self.kind {
            DeclarationKind::Function { body, .. } => body.as_ref(),
            _ => None,
        }
    }

    pub fn import(&self) -> Option<&Import> {
        match &self.kind {
            DeclarationKind::Import(import) => Some(import),
            _ => None,
        }
    }

    pub fn is_test(&self) -> bool {
        matches!(self.kind, DeclarationKind::Function { is_test: true, .. })
    }

    pub fn is_class(&self) -> bool {
        matches!(self.kind, DeclarationKind::Class { .. })
    }

    /// Its first name, after those of the classes around it.
    pub fn dotted_name(&self) -> String {
        let name = self.names.first().map_or("", String::as_str);
        if self.class.is_empty() {
            return name.into();
        }
        format!("{}.{name}", self.class)
    }
}

impl Step {
    /// Lists this step and all the steps inside it.
    pub fn with_inner_steps(&self) -> Vec<&Self> {
        let mut steps = vec![self];
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            steps.extend(step.blocks.iter().flatten());
            next += 1;
        }
        steps
    }
}
