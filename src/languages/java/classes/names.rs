//! What a name means in Java. It is sought in the classes around it, then in the imports that name
//! it, and else in the file's own package and its wildcard imports.

use rustc_hash::FxHashMap;

use crate::domain::text::common_prefix_depth;
use crate::language::classes::{
    ClassId, ClassIndex, LookupBudget, Meaning, NameLookup, Value, WiredFile,
};
use crate::syntax::wiring::{FILE_SCOPE, NameKind, WILDCARD};

pub struct JavaNames<'a> {
    files: &'a [WiredFile],
    /// The top-level classes, by package and name. Several modules of a build may have the same.
    top_level_classes: FxHashMap<(&'a str, &'a str), Vec<ClassId>>,
}

impl<'a> JavaNames<'a> {
    pub fn new(files: &'a [WiredFile]) -> Self {
        let mut top_level_classes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, WiredFile { path, wiring }) in files.iter().enumerate() {
            if !path.ends_with(".java") {
                continue;
            }
            for (scope, class) in wiring.scopes.iter().enumerate() {
                if scope != FILE_SCOPE && class.is_top_level() {
                    top_level_classes
                        .entry((wiring.package.as_str(), class.name.as_str()))
                        .or_default()
                        .push(ClassId { file, scope });
                }
            }
        }
        Self {
            files,
            top_level_classes,
        }
    }

    /// Of several such classes, this gives the one whose path is nearest to that of `file`.
    fn find_in_package(&self, file: usize, package: &str, name: &str) -> Option<ClassId> {
        let namesakes = self.top_level_classes.get(&(package, name))?;
        let own_path = &self.files[file].path;
        namesakes
            .iter()
            .copied()
            .max_by_key(|class| common_prefix_depth(&self.files[class.file].path, own_path))
    }

    /// `owner` is the full name of a package or of a class.
    fn find_in_owner(
        &self,
        index: &ClassIndex<'a>,
        file: usize,
        owner: &'a str,
        name: &'a str,
        kind: NameKind,
    ) -> Option<Meaning<'a>> {
        if !kind.is_method()
            && let Some(class) = self.find_in_package(file, owner, name)
        {
            return Some(Meaning::class(class));
        }
        let (outer_owner, class_name) = owner.rsplit_once('.')?;
        match self.find_in_owner(index, file, outer_owner, class_name, NameKind::Type)? {
            Meaning::Value(Value::Class(class)) => index.find_in_class(class, name, kind),
            _ => None,
        }
    }

    /// The packages and classes from which the file may get a name that it does not declare.
    fn possible_owners(&self, file: usize, name: &'a str) -> Vec<&'a str> {
        let wiring = &self.files[file].wiring;
        let mut owners: Vec<_> = wiring
            .import_targets(name)
            .filter_map(|target| target.rsplit_once('.'))
            .map(|(owner, _name)| owner)
            .collect();
        if owners.is_empty() {
            owners.push(&wiring.package);
            owners.extend(wiring.import_targets(WILDCARD));
        }
        owners
    }
}

impl<'a> NameLookup<'a> for JavaNames<'a> {
    fn qualifier(&self, file: usize) -> String {
        self.files[file].wiring.package.clone()
    }

    fn resolve_name(
        &self,
        index: &ClassIndex<'a>,
        scope: ClassId,
        name: &'a str,
        kind: NameKind,
        _budget: &LookupBudget,
    ) -> Option<Meaning<'a>> {
        let innermost = match kind {
            NameKind::Supertype => index.outer(scope),
            _ => scope,
        };
        if let Some(meaning) = find_outward(index, innermost, name, kind) {
            return Some(meaning);
        }
        for owner in self.possible_owners(scope.file, name) {
            if let Some(meaning) = self.find_in_owner(index, scope.file, owner, name, kind) {
                return Some(meaning);
            }
        }
        if kind.is_method() {
            return None;
        }
        // The name may be the first step of a package.
        Some(Meaning::path(scope.file, name.into()))
    }

    fn resolve_qualified(
        &self,
        _index: &ClassIndex<'a>,
        file: usize,
        path: &str,
        name: &'a str,
        _budget: &LookupBudget,
    ) -> Meaning<'a> {
        match self.find_in_package(file, path, name) {
            Some(class) => Meaning::class(class),
            None => Meaning::path(file, format!("{path}.{name}")),
        }
    }
}

/// Looks in a class, then in each class around it, and last in its file.
fn find_outward<'a>(
    index: &ClassIndex<'a>,
    innermost: ClassId,
    name: &'a str,
    kind: NameKind,
) -> Option<Meaning<'a>> {
    let mut scope = innermost;
    loop {
        let found = index.find_in_class(scope, name, kind);
        if found.is_some() || scope.is_file() {
            return found;
        }
        scope = index.outer(scope);
    }
}
