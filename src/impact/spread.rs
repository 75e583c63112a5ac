//! Follows a change from the declarations that it edits to all the code that mentions them.
//!
//! A declaration that mentions a changed name has changed in turn. A statement in a function that
//! mentions one is reached, like a statement that was edited. Code with effects that runs on import
//! cannot be followed any further, so it affects every test that may come after it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use super::changed_names::ChangedNames;
use super::parsed_tree::{ParsedTree, runs_code_on_import};
use super::reach::Reach;
use super::watched_run::WatchedRun;
use crate::domain::text::folder;
use crate::language::declarations::{Declaration, Mention};
use crate::languages;

/// The search for all that depends on a change. It reads the code as the run had it.
pub struct Spread<'a> {
    pub reach: Reach,
    pub names: ChangedNames,
    pub run: &'a WatchedRun<'a>,
    pub recorded: &'a ParsedTree<'a>,
    /// The recorded declarations that count as changed, by path and index.
    marked: BTreeSet<(String, usize)>,
    /// The files in which everything counts as changed.
    marked_files: BTreeSet<String>,
}

impl<'a> Spread<'a> {
    pub fn new(reach: Reach, run: &'a WatchedRun<'a>, recorded: &'a ParsedTree<'a>) -> Self {
        Self {
            reach,
            names: ChangedNames::default(),
            run,
            recorded,
            marked: BTreeSet::new(),
            marked_files: BTreeSet::new(),
        }
    }

    /// Follows mentions until nothing more changes, or every test is affected.
    pub fn finish(mut self) -> Reach {
        let mut candidates = BTreeSet::new();
        let mut searched_word_count = 0;
        while self.reach.why_all.is_none() {
            let progress = self.progress();
            for word in &self.names.words()[searched_word_count..] {
                candidates.extend(
                    self.recorded
                        .files_containing(word)
                        .into_iter()
                        .map(String::from),
                );
            }
            searched_word_count = self.names.words().len();
            candidates.extend(self.names.paths().cloned());
            for path in &candidates {
                if self.run.may_have_used(path) && self.reach.why_all.is_none() {
                    self.follow_mentions_in(path);
                }
            }
            self.follow_work_outside_tests();
            if self.progress() == progress {
                break;
            }
        }
        self.reach
    }

    fn progress(&self) -> usize {
        self.names.count() + self.marked.len() + self.marked_files.len()
    }

    fn follow_mentions_in(&mut self, path: &str) {
        let Some(declarations) = self.recorded.declarations(path) else {
            self.mark_unparsed_file(path);
            return;
        };
        for (index, declaration) in declarations.iter().enumerate() {
            if self.names.include_any(path, &declaration.mentions) {
                if declaration
                    .import()
                    .is_some_and(|import| import.is_wildcard)
                {
                    self.follow_wildcard(path, declaration);
                } else {
                    self.mark(path, index);
                }
            }
            let Some(body) = declaration.body() else {
                continue;
            };
            for step in body.with_inner_steps() {
                if self.names.include_any(path, &step.mentions) {
                    self.reach_in_function(path, declaration, &step.lines);
                }
            }
        }
    }

    fn follow_wildcard(&mut self, path: &str, import: &Declaration) {
        let names = match import.mentions.first() {
            Some(Mention::Module(module)) if import.mentions.len() == 1 => {
                self.names.names_in_module(module)
            }
            _ => None,
        };
        match names {
            Some(names) => {
                for name in names {
                    self.names.add_public(path, &name);
                }
                self.reach.redeclared_files.insert(path.into());
            }
            None => self.mark_file(path),
        }
    }

    fn follow_work_outside_tests(&mut self) {
        let usage = self.run.usage;
        for (path, import) in &usage.imports {
            if let Some(blind_spot) = &import.blind_spot {
                self.affect_all_after_import(path, &format!("the import of {path} {blind_spot}"));
            } else if let Some(used) = self.reach.use_by(import) {
                let reason = format!("the import of {path} {used}, which the change reaches");
                self.affect_all_after_import(path, &reason);
            }
        }
        if let Some(blind_spot) = &usage.outside_tests.blind_spot {
            self.reach
                .affect_all(format!("code outside the tests {blind_spot}"));
        } else if let Some(used) = self.reach.use_by(&usage.outside_tests) {
            let reason = format!("code outside the tests {used}, which the change reaches");
            self.reach.affect_all(reason);
        }
    }

    pub fn reach_in_function(
        &mut self,
        path: &str,
        function: &Declaration,
        lines: &RangeInclusive<u32>,
    ) {
        if function.is_test() {
            self.reach.declaration_lines.add(path, lines);
        } else {
            self.reach.function_lines.add(path, lines);
        }
    }

    /// Counts the recorded declaration at `index` as changed.
    pub fn mark(&mut self, path: &str, index: usize) {
        let Some(declarations) = self.recorded.declarations(path) else {
            return;
        };
        if !self.marked.insert((path.into(), index)) {
            return;
        }
        let declaration = &declarations[index];
        self.reach.declaration_lines.add(path, &declaration.lines);
        let members = declarations[index..].iter().take_while(|member| {
            std::ptr::eq(*member, declaration)
                || declaration.is_class() && declaration.lines.contains(member.lines.start())
        });
        for function in members {
            if let Some(body) = function.body() {
                self.reach_in_function(path, function, &body.lines);
            }
        }
        self.mark_meaning(path, declaration, self.recorded);
    }

    /// Counts what a declaration of `tree` means as changed: its names, its class and its effects.
    pub fn mark_meaning(&mut self, path: &str, declaration: &Declaration, tree: &ParsedTree) {
        if declaration.is_test() && self.is_test_module(path) {
            let tests = self.reach.redeclared_tests.entry(path.into()).or_default();
            tests.extend(declaration.names.iter().cloned());
            return;
        }
        let is_private_import = declaration.is_private && declaration.import().is_some();
        if !is_private_import {
            self.reach.redeclared_files.insert(path.into());
        }
        if declaration.is_class() {
            self.names.add_class();
        }
        for name in &declaration.names {
            if declaration.is_private {
                self.names.add_private(path, name);
            } else if declaration.class.is_empty() || declaration.is_class() {
                self.names.add_public(path, name);
            }
        }
        if !declaration.is_private && !declaration.class.is_empty() {
            self.mark_class(path, &declaration.class);
        }
        if tree.has_effects(declaration) {
            let line = declaration.lines.start();
            let effect = if runs_code_on_import(path) {
                "acts on import"
            } else {
                "is used without being named"
            };
            let reason = format!("the change reaches {path}:{line}, which {effect}");
            self.affect_all_after_import(path, &reason);
        }
    }

    fn mark_class(&mut self, path: &str, dotted_name: &str) {
        let declarations = self.recorded.declarations(path).unwrap_or_default();
        for (index, declaration) in declarations.iter().enumerate() {
            if declaration.is_class() && declaration.dotted_name() == dotted_name {
                self.mark(path, index);
            }
        }
    }

    /// Counts all that the file declares as changed.
    pub fn mark_file(&mut self, path: &str) {
        if !self.marked_files.insert(path.into()) {
            return;
        }
        self.reach.redeclared_files.insert(path.into());
        self.reach.declaration_lines.add(path, &(1..=u32::MAX));
        self.names.add_whole_module(path);
        let declarations = self.recorded.declarations(path).unwrap_or_default();
        for index in 0..declarations.len() {
            self.mark(path, index);
        }
    }

    pub fn mark_unparsed_file(&mut self, path: &str) {
        self.mark_file(path);
        self.reach.function_lines.add(path, &(1..=u32::MAX));
        let has_unknown_users = languages::of_source_file(path)
            .is_some_and(|language| language.declarations().is_used_without_module_name());
        if runs_code_on_import(path) || has_unknown_users {
            self.affect_all_after_import(path, &format!("{path} could not be parsed"));
        }
    }

    /// Takes it that importing the file now does something else. What a module of tests does is
    /// taken to stay with its own tests and with those who import it.
    pub fn affect_all_after_import(&mut self, path: &str, reason: &str) {
        let is_loaded_by_runner = languages::of_source_file(path)
            .is_some_and(|language| language.declarations().is_loaded_by_runner(path));
        if is_loaded_by_runner {
            let location = folder(path);
            let mut tests = self.run.observations.results.iter();
            if tests.all(|test| Path::new(test.id.suite()).starts_with(location)) {
                self.reach.affect_all(reason.into());
            }
            self.reach.test_locations.insert(location.into());
            self.mark_file(path);
        } else if self.is_test_module(path) {
            self.reach.test_locations.insert(path.into());
            self.mark_file(path);
        } else if self.run.may_have_used(path) {
            self.reach.affect_all(reason.into());
        }
    }

    pub fn is_test_module(&self, path: &str) -> bool {
        let declarations = self.recorded.declarations(path).unwrap_or_default();
        let is_new = !self.recorded.files.has(path);
        let declares_tests = is_new || declarations.iter().any(Declaration::is_test);
        self.run.is_test_module(path, declares_tests)
    }
}
