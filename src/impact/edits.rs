//! Finds where a change starts: the statements, declarations and files that it edits itself.

use std::collections::BTreeSet;
use std::path::Path;

use super::parsed_tree::{ParsedTree, is_source, module_name, runs_code_on_import};
use super::reach::Reach;
use super::source_edit::SourceEdit;
use super::spread::Spread;
use super::watched_run::WatchedRun;
use crate::domain::text::{file_name, folder};
use crate::domain::{ChangedPath, PathChange};
use crate::language::declarations::{Declaration, DeclarationKind, Import, Mention};
use crate::languages;

/// Extends `reach` by all that depends on the `changed` paths, which differ between the tree that
/// the run was `recorded` on and the `current` one.
pub fn follow_change(
    mut reach: Reach,
    changed: &[ChangedPath],
    run: &WatchedRun,
    recorded: &ParsedTree,
    current: &ParsedTree,
) -> Reach {
    for path in changed {
        reach.add_path(path);
    }
    let mut edits = Edits {
        spread: Spread::new(reach, run, recorded),
        current,
    };
    for ChangedPath { path, kind } in changed {
        if edits.spread.reach.why_all.is_some() {
            break;
        }
        if is_source(path) {
            edits.add_source_file(path, *kind);
        } else if recorded.files.has(path) {
            edits.add_other_file(path);
        }
    }
    edits.spread.finish()
}

struct Edits<'a> {
    spread: Spread<'a>,
    current: &'a ParsedTree<'a>,
}

impl Edits<'_> {
    /// If nobody was seen to open the file, native code may have, for those who name it.
    fn add_other_file(&mut self, path: &str) {
        let mut all_usage = self.spread.run.usage.all();
        if !all_usage.any(|usage| usage.opened.contains(path)) {
            self.spread.names.add_file(file_name(path));
        }
    }

    fn add_source_file(&mut self, path: &str, kind: PathChange) {
        if kind == PathChange::AnythingBelow {
            self.spread.mark_unparsed_file(path);
            return;
        }
        if self.spread.recorded.files.has(path) != self.current.files.has(path) {
            self.add_created_or_deleted_file(path);
        }
        let is_new_test_module =
            !self.spread.recorded.files.has(path) && self.spread.is_test_module(path);
        if !self.spread.run.may_have_used(path) && !is_new_test_module {
            return;
        }
        let old = self.spread.recorded.declarations(path);
        let Some((old, new)) = old.zip(self.current.declarations(path)) else {
            self.spread.mark_unparsed_file(path);
            return;
        };

        let edit = SourceEdit::between(&old, &new);
        for body in &edit.bodies {
            self.spread
                .reach_in_function(path, &old[body.function], &body.lines);
        }
        for &index in &edit.removed {
            self.spread.mark(path, index);
            self.add_edited_declaration(path, &old[index]);
            if let Some(import) = old[index].import() {
                self.add_removed_import(path, import, is_mentioned(&old[index], &old));
            }
        }
        for &index in &edit.moved {
            self.spread.mark(path, index);
            self.add_edited_declaration(path, &old[index]);
            if old[index]
                .import()
                .is_some_and(|import| !import.is_standard)
            {
                self.add_effect(path, &format!("the imports of {path} run in another order"));
            }
        }
        for &index in &edit.added {
            self.spread.mark_meaning(path, &new[index], self.current);
            self.add_edited_declaration(path, &new[index]);
            if let Some(import) = new[index].import() {
                self.add_new_import(path, import);
            }
        }
    }

    /// The runner and the import system look for files by their names, and we do not watch those.
    fn add_created_or_deleted_file(&mut self, path: &str) {
        let Some(language) = languages::of_source_file(path) else {
            return;
        };
        let rules = language.declarations();
        let reason = format!("{path} was added or deleted");
        if rules.is_loaded_by_runner(path) {
            self.spread.affect_all_after_import(path, &reason);
        }
        let Some(package_file) = rules.package_file() else {
            return;
        };
        let mut loaded_files = self.spread.run.loaded_files();
        let is_package_file = file_name(path) == package_file;
        let renames_modules = is_package_file
            && loaded_files.any(|loaded| Path::new(loaded).starts_with(folder(path)));
        let module_folder = if is_package_file {
            folder(folder(path))
        } else {
            folder(path)
        };
        let outer_package = Path::new(module_folder).join(package_file);
        let is_top_level = !self.current.files.has(&outer_package.to_string_lossy());
        let may_hide_module = is_top_level
            && self.current.files.has(path)
            && self.is_imported_in(self.spread.recorded, rules.module_name(path));
        if renames_modules || may_hide_module {
            let reason = format!("{reason}, which can change what an import finds");
            self.spread.reach.affect_all(reason);
        }
    }

    fn add_edited_declaration(&mut self, path: &str, declaration: &Declaration) {
        if declaration
            .import()
            .is_some_and(|import| import.is_wildcard)
        {
            self.spread.mark_file(path);
        }
        let line = declaration.lines.start();
        let reason = format!("{path}:{line} changed, and acts on import");
        // Even in a module of tests, a bare statement is there to change something outside it.
        if matches!(declaration.kind, DeclarationKind::Statement) {
            self.spread.reach.affect_all(reason);
            return;
        }
        // The runner looks through its modules for fixtures and hooks, which nothing has to mention.
        let is_searched_by_runner = self.spread.is_test_module(path)
            || languages::of_source_file(path)
                .is_some_and(|language| language.declarations().is_loaded_by_runner(path));
        let is_standard_import = declaration
            .import()
            .is_some_and(|import| import.is_standard);
        if is_searched_by_runner && !declaration.is_test() && !is_standard_import {
            self.add_effect(path, &reason);
        }
    }

    fn add_effect(&mut self, path: &str, reason: &str) {
        if runs_code_on_import(path) {
            self.spread.affect_all_after_import(path, reason);
        }
    }

    /// A module that the run did not load will now run its own code.
    fn add_new_import(&mut self, path: &str, import: &Import) {
        let run = self.spread.run;
        let was_loaded = |module: &str| run.may_have_used(module);
        if let Some(module) = first_module_with_effects(self.current, import, &was_loaded) {
            let reason = format!("{path} now imports {module}, which acts on import");
            self.spread.reach.affect_all(reason);
        }
    }

    /// A module that nothing else imports will no longer run its own code.
    fn add_removed_import(&mut self, path: &str, import: &Import, was_mentioned: bool) {
        if import.is_standard || !runs_code_on_import(path) {
            return;
        }
        let recorded = self.spread.recorded;
        let stays_loaded = |module: &str| {
            let name = module_name(module).unwrap_or_default();
            !self.spread.run.may_have_used(module) || self.is_imported_in(self.current, name)
        };
        let mut names = import.modules.iter();
        let is_of_library = names.all(|name| recorded.modules_named(name).is_empty());
        let lost_module = if is_of_library && !was_mentioned {
            Some(import.modules.join("."))
        } else {
            first_module_with_effects(recorded, import, &stays_loaded)
        };
        if let Some(module) = lost_module {
            let reason = format!("{path} no longer imports {module}, which may act on import");
            self.spread.reach.affect_all(reason);
        }
    }

    /// Whether a file that the run loaded imports a module of this name as it is loaded.
    fn is_imported_in(&self, tree: &ParsedTree, module: &str) -> bool {
        let mut importers = tree.files_containing(module);
        importers.retain(|path| runs_code_on_import(path) && self.spread.run.may_have_used(path));
        importers.into_iter().any(|path| {
            let declarations = tree.declarations(path).unwrap_or_default();
            let mut imports = declarations.iter().filter_map(Declaration::import);
            imports.any(|import| import.modules.iter().any(|name| name == module))
        })
    }
}

/// Searches the modules that an import loads, and those that they load in turn.
fn first_module_with_effects(
    tree: &ParsedTree,
    import: &Import,
    is_passed_over: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let mut pending = vec![import.clone()];
    let mut seen = BTreeSet::new();
    while let Some(import) = pending.pop() {
        if import.is_standard {
            continue;
        }
        for path in import
            .modules
            .iter()
            .flat_map(|name| tree.modules_named(name))
        {
            if !seen.insert(path) || is_passed_over(path) {
                continue;
            }
            let Some(declarations) = tree.declarations(path) else {
                return Some(path.into());
            };
            if declarations
                .iter()
                .any(|declaration| tree.has_effects(declaration))
            {
                return Some(path.into());
            }
            pending.extend(declarations.iter().filter_map(Declaration::import).cloned());
        }
    }
    None
}

/// Whether any code of the file mentions a name of the declaration.
fn is_mentioned(declaration: &Declaration, file: &[Declaration]) -> bool {
    declaration.names.iter().any(|name| {
        let mention = Mention::Local(name.clone());
        file.iter().any(|other| {
            let steps = other.body().map(|body| body.with_inner_steps());
            let mut steps = steps.into_iter().flatten();
            other.mentions.contains(&mention) || steps.any(|step| step.mentions.contains(&mention))
        })
    })
}
