//! What a name that is not local means in Python: a global of its module, or something imported.

use crate::language::classes::{ClassId, ClassIndex, LookupBudget, Meaning, NameLookup, WiredFile};
use crate::languages::python::grammar::nodes::name_in_module;
use crate::languages::python::imports::Modules;
use crate::syntax::wiring::{NameKind, WILDCARD};

pub struct PythonNames<'a> {
    files: &'a [WiredFile],
    modules: Modules<'a>,
}

impl<'a> PythonNames<'a> {
    pub fn new(files: &'a [WiredFile]) -> Self {
        let paths = files.iter().map(|file| file.path.as_str()).collect();
        Self {
            files,
            modules: Modules::new(paths),
        }
    }

    /// Finds a name that the file defines at its top level, or else imports.
    fn find_global(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        name: &'a str,
        budget: &LookupBudget,
    ) -> Option<Meaning<'a>> {
        index
            .find_in_class(ClassId::of_file(file), name, NameKind::Any)
            .or_else(|| self.find_imported(index, file, name, budget))
    }

    fn find_imported(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        name: &'a str,
        budget: &LookupBudget,
    ) -> Option<Meaning<'a>> {
        let wiring = index.wiring(file);
        if let Some(target) = wiring.import_targets(name).next() {
            if !budget.take_step() {
                return None;
            }
            return Some(self.resolve_import(index, file, target, budget));
        }
        for target in wiring.import_targets(WILDCARD) {
            if budget.take_step()
                && let Some(module) = self.modules.find(file, target)
                && let Some(meaning) = self.find_global(index, module, name, budget)
            {
                return Some(meaning);
            }
        }
        None
    }
}

impl<'a> NameLookup<'a> for PythonNames<'a> {
    fn qualifier(&self, file: usize) -> String {
        self.modules.name_of(&self.files[file].path)
    }

    fn resolve_name(
        &self,
        index: &ClassIndex<'a>,
        scope: ClassId,
        name: &'a str,
        _kind: NameKind,
        budget: &LookupBudget,
    ) -> Option<Meaning<'a>> {
        // In `class Cart(Cart)`, the base is an imported class and not the one being defined.
        let is_own_base = index.scope(scope).name == name && !index.has_resolved_supertypes(scope);
        if is_own_base {
            self.find_imported(index, scope.file, name, budget)
        } else {
            self.find_global(index, scope.file, name, budget)
        }
    }

    fn resolve_qualified(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        path: &str,
        name: &'a str,
        budget: &LookupBudget,
    ) -> Meaning<'a> {
        // A package's own `from . import a` means its submodule, and not the name that it binds.
        if let Some(module) = self.modules.find(file, path)
            && module != file
            && let Some(meaning) = self.find_global(index, module, name, budget)
        {
            return meaning;
        }
        Meaning::path(file, name_in_module(path, name))
    }
}
