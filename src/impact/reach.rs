//! All that a change touches, in the paths and line numbers of the tree on which one run was
//! recorded. A piece of work can notice the change only if it used some of this.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::domain::text::folder;
use crate::domain::{ChangedPath, LineSet, PathChange, Usage};

#[derive(Default)]
pub struct Reach {
    /// Why the change may matter to every test, if it may.
    pub why_all: Option<String>,
    /// Lines of functions, which matter whenever they ran.
    pub(super) function_lines: ReachedLines,
    /// Lines of declarations and of tests. An import runs some of these without depending on what
    /// they declare, so they matter only when they ran for a test.
    pub(super) declaration_lines: ReachedLines,
    /// The source files in which something other than the body of a function changed.
    pub(super) redeclared_files: BTreeSet<String>,
    /// The files and folders whose tests are all affected.
    pub(super) test_locations: BTreeSet<String>,
    /// The names of the test functions whose declarations changed, by path.
    pub(super) redeclared_tests: BTreeMap<String, BTreeSet<String>>,
    edited_paths: BTreeSet<String>,
    created_or_deleted_paths: BTreeSet<String>,
    changed_listings: BTreeSet<String>,
    /// Each of these ends in a slash.
    replaced_folders: Vec<String>,
    changed_variables: BTreeSet<String>,
}

/// Ranges of lines, by path.
#[derive(Default)]
pub(super) struct ReachedLines(BTreeMap<String, BTreeSet<(u32, u32)>>);

impl Reach {
    pub fn add_path(&mut self, changed: &ChangedPath) {
        let path = &changed.path;
        self.edited_paths.insert(path.clone());
        if changed.kind == PathChange::Content {
            return;
        }
        self.created_or_deleted_paths.insert(path.clone());
        self.add_listing(path);
        self.add_listing(folder(path));
        if changed.kind == PathChange::AnythingBelow {
            self.replaced_folders.push(format!("{path}/"));
        }
    }

    /// Adds a file that git ignores, and that came, went or changed.
    pub fn add_ignored_file(&mut self, path: &str) {
        self.edited_paths.insert(path.into());
        self.created_or_deleted_paths.insert(path.into());
    }

    /// Adds a folder whose entries changed.
    pub fn add_listing(&mut self, path: &str) {
        self.changed_listings.insert(path.into());
    }

    pub fn add_variable(&mut self, name: &str) {
        self.changed_variables.insert(name.into());
    }

    /// Keeps the first reason that is given.
    pub fn affect_all(&mut self, reason: String) {
        self.why_all.get_or_insert(reason);
    }

    pub(super) fn changes_code(&self) -> bool {
        !self.function_lines.0.is_empty()
            || !self.declaration_lines.0.is_empty()
            || !self.redeclared_files.is_empty()
    }

    /// Whether a test, or work that was done for tests, ran any reached line of this file.
    pub(super) fn includes_any_of(&self, path: &str, executed: &LineSet) -> bool {
        self.function_lines.first_among(path, executed).is_some()
            || self.declaration_lines.first_among(path, executed).is_some()
    }

    /// Says what the work used of the change, in words that follow "it". Its lines count only as
    /// far as they lie in functions.
    pub(super) fn use_by(&self, usage: &Usage) -> Option<String> {
        for (path, executed) in &usage.lines {
            if let Some(line) = self.function_lines.first_among(path, executed) {
                return Some(format!("runs {path}:{line}"));
            }
        }
        let is_replaced = |path: &str| {
            let mut folders = self.replaced_folders.iter();
            folders.any(|folder| path.starts_with(folder))
        };
        for path in &usage.opened {
            // What a source file is compiled to can change with the constants of another.
            let is_changed =
                self.edited_paths.contains(path) || self.redeclared_files.contains(path);
            if is_changed || is_replaced(path) {
                return Some(format!("reads {path}"));
            }
        }
        for path in &usage.probed {
            if self.created_or_deleted_paths.contains(path) || is_replaced(path) {
                return Some(format!("looks for {path}"));
            }
        }
        for path in &usage.listed {
            if self.changed_listings.contains(path) || is_replaced(path) {
                return Some(format!("lists the folder {path}/"));
            }
        }
        if let Some(path) = usage.inspected.intersection(&self.redeclared_files).next() {
            return Some(format!("loads {path} by name"));
        }
        match usage
            .variables
            .intersection(&self.changed_variables)
            .next()?
            .as_str()
        {
            "*" => Some("reads all environment variables".into()),
            name => Some(format!("reads the variable {name}")),
        }
    }
}

impl ReachedLines {
    pub fn add(&mut self, path: &str, lines: &RangeInclusive<u32>) {
        let ranges = self.0.entry(path.into()).or_default();
        ranges.insert((*lines.start(), *lines.end()));
    }

    /// The first of the `executed` lines that lies in a range.
    fn first_among(&self, path: &str, executed: &LineSet) -> Option<u32> {
        let mut ranges = self.0.get(path)?.iter();
        ranges.find_map(|&(first, last)| executed.first_within(first..=last))
    }
}
