//! The questions that a language answers so that its classes can be ordered.

use super::index::{ClassIndex, WiredFile};
use super::meaning::{ClassId, LookupBudget, Meaning};
use super::stubs::StubWriter;
use crate::syntax::Parsed;
use crate::syntax::wiring::{NameKind, Wiring};

/// How a language's classes come to depend on each other.
pub trait ClassModel: Sync {
    fn rules(&self) -> ClassRules;

    /// Reads one file's declarations and expressions.
    fn wiring(&self, parsed: &Parsed) -> Wiring;

    /// Prepares to look names up in a project. `files` holds those of other languages too.
    fn name_lookup<'a>(&self, files: &'a [WiredFile]) -> Box<dyn NameLookup<'a> + 'a>;

    /// The package that a file lies in. `qualifier` is as [`NameLookup::qualifier`] gives it.
    fn package_of(&self, path: &str, qualifier: &str) -> String;

    /// What the language's users call the module of a file.
    fn module_of(&self, path: &str, qualifier: &str) -> String;

    fn stub_writer(&self) -> &'static dyn StubWriter;
}

/// The plain facts in which the class systems of languages differ.
#[derive(Clone, Copy)]
pub struct ClassRules {
    /// The name that a constructor has among the members of a wiring.
    pub constructor_name: &'static str,
    /// Whether a class without a constructor of its own has that of its supertype.
    pub inherits_constructors: bool,
    /// Whether the term of a written type is an instance of it, so that calling an instance
    /// stands for a call to its constructor.
    pub types_read_as_instances: bool,
    /// Whether `super` can be any of a class's supertypes, and not only the one written first.
    pub has_multiple_inheritance: bool,
    /// Whether a file that has functions of its own is ordered as if it were a class.
    pub files_are_modules: bool,
    /// The file whose presence makes a folder's own name a part of its modules' names.
    pub package_marker: Option<&'static str>,
}

/// Finds what names mean in the files of one language. Files go by their index in the project.
pub trait NameLookup<'a>: Send + Sync {
    /// The dotted name of the package or module in which the file's top-level classes lie.
    fn qualifier(&self, file: usize) -> String;

    /// What a name without a qualifier means where it is written.
    fn resolve_name(
        &self,
        index: &ClassIndex<'a>,
        scope: ClassId,
        name: &'a str,
        kind: NameKind,
        budget: &LookupBudget,
    ) -> Option<Meaning<'a>>;

    /// What `path.name` means, where `path` is a package or a module as `file` spells it.
    fn resolve_qualified(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        path: &str,
        name: &'a str,
        budget: &LookupBudget,
    ) -> Meaning<'a>;

    /// What `file` gets by importing a dotted name, which may start with dots of its own.
    fn resolve_import(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        target: &'a str,
        budget: &LookupBudget,
    ) -> Meaning<'a> {
        let Some(last_dot) = target.rfind('.') else {
            return Meaning::path(file, target.into());
        };
        let leading_dots = target.len() - target.trim_start_matches('.').len();
        let path = &target[..last_dot.max(leading_dots)];
        self.resolve_qualified(index, file, path, &target[last_dot + 1..], budget)
    }
}
