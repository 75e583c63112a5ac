//! Finds the type of each expression, as far as declarations tell.
//!
//! What a name means is its language's to say. How values combine is the same for all.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::language::classes::stubs::ClassAddress;
use crate::language::classes::{
    ClassId, ClassIndex, ClassRules, LookupBudget, Meaning, NameLookup, Value, WiredFile,
};
use crate::languages;
use crate::syntax::wiring::{Form, NameKind, TermId};

/// The methods of standard libraries that give an element of their container.
const ELEMENT_METHODS: [&str; 16] = [
    "get",
    "getOrDefault",
    "getFirst",
    "getLast",
    "getValue",
    "next",
    "peek",
    "poll",
    "pop",
    "popleft",
    "take",
    "remove",
    "orElse",
    "orElseThrow",
    "computeIfAbsent",
    "setdefault",
];

/// The methods of standard libraries that give their container's elements in another container.
const VIEW_METHODS: [&str; 8] = [
    "values",
    "iterator",
    "stream",
    "filter",
    "findFirst",
    "findAny",
    "subList",
    "copy",
];

/// Evaluates the terms of a project's files. Files go by their index.
pub struct Resolver<'a> {
    pub index: ClassIndex<'a>,
    /// The language of each file.
    languages: Vec<FileLanguage<'a>>,
}

#[derive(Clone)]
struct FileLanguage<'a> {
    rules: ClassRules,
    /// All the files of one language share this.
    names: Arc<dyn NameLookup<'a> + 'a>,
}

impl<'a> Resolver<'a> {
    /// The language of each file has a class model, since that is what read its wiring.
    pub fn new(files: &'a [WiredFile]) -> Self {
        let mut resolver = Self {
            index: ClassIndex::new(files),
            languages: languages_of(files),
        };
        // A supertype's name may be inherited by the class around, so top-level classes go first.
        let (top_level, nested): (Vec<_>, Vec<_>) = resolver
            .index
            .classes()
            .partition(|class| resolver.index.scope(*class).is_top_level());
        for class in top_level.into_iter().chain(nested) {
            let supertypes = resolver.resolve_supertypes(class);
            resolver.index.set_supertypes(class, supertypes);
        }
        resolver
    }

    pub fn rules(&self, file: usize) -> &ClassRules {
        &self.languages[file].rules
    }

    pub fn names(&self, file: usize) -> &dyn NameLookup<'a> {
        &*self.languages[file].names
    }

    pub fn address_of(&self, class: ClassId) -> ClassAddress {
        let mut nesting = Vec::new();
        let mut scope = class;
        while !scope.is_file() {
            nesting.insert(0, self.index.scope(scope).name.clone());
            scope = self.index.outer(scope);
        }
        ClassAddress {
            path: self.index.files[class.file].path.clone(),
            qualifier: self.names(class.file).qualifier(class.file),
            nesting,
            line: self.index.scope(class).line,
        }
    }

    /// What a term of the file refers to.
    pub fn resolve(&self, file: usize, term: TermId) -> Meaning<'a> {
        self.meaning(file, term, &LookupBudget::full())
    }

    fn resolve_supertypes(&self, class: ClassId) -> Vec<ClassId> {
        let written = &self.index.scope(class).supertypes;
        written
            .iter()
            .filter_map(|term| self.value(class.file, *term, &LookupBudget::full()).class())
            .filter(|supertype| *supertype != class)
            .collect()
    }

    fn value(&self, file: usize, term: TermId, budget: &LookupBudget) -> Value {
        match self.meaning(file, term, budget) {
            Meaning::Value(value) => value,
            Meaning::Member(resolved) => {
                let member = resolved.candidates[0];
                let value = self.value(resolved.declarer.file, member.value, budget);
                if member.is_method() {
                    method_giving(value)
                } else {
                    value
                }
            }
            Meaning::UndeclaredMember { .. } | Meaning::MemberOfUnknown { .. } => Value::Unknown,
        }
    }

    fn meaning(&self, file: usize, term: TermId, budget: &LookupBudget) -> Meaning<'a> {
        if !budget.take_step() {
            return Meaning::Value(Value::Unknown);
        }
        let term = &self.index.wiring(file).terms[term];
        let scope = ClassId {
            file,
            scope: term.scope,
        };
        match &term.form {
            Form::Name { name, kind } => self
                .names(file)
                .resolve_name(&self.index, scope, name, *kind, budget)
                .unwrap_or(Meaning::Value(Value::Unknown)),
            Form::Import { target } => {
                let names = self.names(file);
                names.resolve_import(&self.index, file, target, budget)
            }
            Form::Access { owner, name, kind } => {
                let owner = self.value(file, *owner, budget);
                self.member_of(owner, name, *kind, budget)
            }
            Form::This if !scope.is_file() => Meaning::Value(Value::Instance(scope)),
            Form::This | Form::Unknown => Meaning::Value(Value::Unknown),
            Form::Super => Meaning::Value(self.super_instance(scope, budget)),
            Form::Call { callee, .. } => {
                Meaning::Value(result_of_calling(self.value(file, *callee, budget)))
            }
            Form::Instance { class, element } => match self.value(file, *class, budget).class() {
                Some(class) => Meaning::Value(Value::Instance(class)),
                None => Meaning::Value(foreign_holding(self.value(file, *element, budget))),
            },
            Form::Element { container } => match self.value(file, *container, budget) {
                Value::Foreign { element } => Meaning::Value(*element),
                _ => Meaning::Value(Value::Unknown),
            },
        }
    }

    /// What `super` stands for inside the class.
    fn super_instance(&self, class: ClassId, budget: &LookupBudget) -> Value {
        let superclass = if self.rules(class.file).has_multiple_inheritance {
            self.index.supertypes(class).first().copied()
        } else {
            // If the superclass is from outside, the first resolved supertype is an interface.
            let written = self.index.scope(class).supertypes.first();
            written.and_then(|term| self.value(class.file, *term, budget).class())
        };
        match superclass {
            Some(superclass) => Value::Instance(superclass),
            None => foreign_holding(Value::Unknown),
        }
    }

    fn member_of(
        &self,
        owner: Value,
        name: &'a str,
        kind: NameKind,
        budget: &LookupBudget,
    ) -> Meaning<'a> {
        match owner {
            Value::Class(receiver) | Value::Instance(receiver) => self
                .index
                .find_in_class(receiver, name, kind)
                .unwrap_or(Meaning::UndeclaredMember { receiver, name }),
            Value::Path { file, dotted } => {
                let names = self.names(file);
                names.resolve_qualified(&self.index, file, &dotted, name, budget)
            }
            Value::Foreign { element } if ELEMENT_METHODS.contains(&name) => {
                Meaning::Value(Value::Method { result: element })
            }
            Value::Foreign { .. } if VIEW_METHODS.contains(&name) => {
                Meaning::Value(method_giving(owner))
            }
            Value::Foreign { .. } | Value::Method { .. } => Meaning::Value(Value::Unknown),
            Value::Unknown => Meaning::MemberOfUnknown { name },
        }
    }
}

/// Gives the language of each file, and prepares each language's lookup only once.
fn languages_of(files: &[WiredFile]) -> Vec<FileLanguage<'_>> {
    let mut prepared = FxHashMap::default();
    let mut by_file = Vec::with_capacity(files.len());
    for file in files {
        let language = languages::of_path(&file.path).expect("a wired file has a language");
        let model = language.classes().expect("a wired file has a class model");
        let file_language = prepared
            .entry(language.name())
            .or_insert_with(|| FileLanguage {
                rules: model.rules(),
                names: model.name_lookup(files).into(),
            });
        by_file.push(file_language.clone());
    }
    by_file
}

fn result_of_calling(callee: Value) -> Value {
    match callee {
        Value::Method { result } => *result,
        Value::Class(class) | Value::Instance(class) => Value::Instance(class),
        // This constructs a type from outside the project.
        Value::Foreign { .. } => callee,
        Value::Unknown | Value::Path { .. } => Value::Unknown,
    }
}

fn method_giving(result: Value) -> Value {
    Value::Method {
        result: Box::new(result),
    }
}

fn foreign_holding(element: Value) -> Value {
    Value::Foreign {
        element: Box::new(element),
    }
}
