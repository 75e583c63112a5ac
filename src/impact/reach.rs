//! How far a change reaches into the code on which coverage was recorded.

use std::collections::{BTreeMap, BTreeSet};

use super::changed_code::ChangedCode;
use super::inventory::Inventory;
use crate::change::FileDiff;
use crate::domain::{Footprint, LineSet, Result, Role};
use crate::languages::{self, role_of};
use crate::syntax::Outline;

/// A change, in the paths and line numbers of the tree on which one run was recorded.
#[derive(Default)]
pub struct Reach {
    /// Why the change may matter to every test, if it may.
    pub(super) why_all_affected: Option<String>,
    /// The changed methods as they were, by path.
    methods: BTreeMap<String, Vec<MethodAsRecorded>>,
    /// A test that ran any line of these files may be affected. They are the files that changed
    /// structurally, those that import them directly, and those with a new function.
    doubtful_files: BTreeSet<String>,
    /// Whether each file of the inventory imports a structurally changed file, however indirectly.
    imports_structural_change: Vec<bool>,
}

/// A changed method, as it was when coverage was recorded.
struct MethodAsRecorded {
    name: String,
    /// The line of its name.
    name_line: u32,
    /// Its own lines, without those of the methods inside it.
    lines: LineSet,
}

impl Reach {
    /// `diffs` must include every change since the recorded run. `outside_tests` is what that run
    /// ran outside any test, and `read_recorded_file` gives a file's text as that run had it.
    pub fn of<'a>(
        diffs: impl IntoIterator<Item = &'a FileDiff>,
        outside_tests: &Footprint,
        inventory: &Inventory,
        read_recorded_file: impl Fn(&str) -> Result<Option<Vec<u8>>>,
    ) -> Result<Self> {
        let changed = ChangedCode::of(diffs);
        let mut structural_files = changed.structural_files;
        let mut reach = Self::default();
        for (&path, names) in &changed.method_names {
            let Some(text) = read_recorded_file(path)? else {
                continue;
            };
            let Some(language) = languages::of_path(path) else {
                continue;
            };
            let Some(outline) = Outline::of(&language.parse(&text)) else {
                structural_files.insert(path);
                continue;
            };
            for method in find_methods(&outline, names) {
                if method.body_ran_in(outside_tests, path) {
                    structural_files.insert(path);
                }
                reach.methods.entry(path.into()).or_default().push(method);
            }
        }

        reach.why_all_affected = changed
            .why_all_affected
            .or_else(|| describe_change_on_import(&structural_files, outside_tests));
        reach.follow_imports(&structural_files, inventory);
        let with_new_functions = changed.files_with_new_functions.into_iter();
        reach
            .doubtful_files
            .extend(with_new_functions.map(String::from));
        Ok(reach)
    }

    fn follow_imports(&mut self, structural_files: &BTreeSet<&str>, inventory: &Inventory) {
        let mut targets = Vec::new();
        for &path in structural_files {
            self.doubtful_files.insert(path.into());
            targets.extend(inventory.index_of(path));
        }
        let chains = inventory.graph.chains_to(targets);
        for (file, chain) in inventory.files.iter().zip(chains) {
            self.imports_structural_change.push(chain.is_some());
            if chain.is_some_and(|chain| chain.length == 1) {
                self.doubtful_files.insert(file.path.clone());
            }
        }
    }

    /// Whether nothing changed that a test could run or read.
    pub(super) fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.doubtful_files.is_empty()
    }

    /// The names of the changed methods that a test ran.
    pub(super) fn methods_run_in(&self, footprint: &Footprint) -> Vec<String> {
        let mut names = Vec::new();
        for (path, methods) in &self.methods {
            let Some(executed) = footprint.files.get(path) else {
                continue;
            };
            for method in methods {
                if method
                    .lines
                    .iter()
                    .any(|line| executed.lines.contains(line))
                {
                    names.push(method.name.clone());
                }
            }
        }
        names
    }

    /// Whether a test depends on a file that changed outside its methods. `test_file` is the index
    /// of the test's file in the inventory.
    pub(super) fn has_structural_change_for(
        &self,
        test_file: Option<usize>,
        footprint: &Footprint,
    ) -> bool {
        if test_file.is_some_and(|file| self.imports_structural_change[file]) {
            return true;
        }
        let mut paths_run = footprint.files.keys();
        !self.doubtful_files.is_empty() && paths_run.any(|path| self.doubtful_files.contains(path))
    }
}

impl MethodAsRecorded {
    /// A body on the line of the name cannot be told from the definition, which always runs on
    /// import. It does not count here, and is left to the tests' own lines.
    fn body_ran_in(&self, footprint: &Footprint, path: &str) -> bool {
        let Some(executed) = footprint.files.get(path) else {
            return false;
        };
        let mut lines = self.lines.iter();
        lines.any(|line| line > self.name_line && executed.lines.contains(line))
    }
}

fn find_methods(outline: &Outline, names: &BTreeSet<&str>) -> Vec<MethodAsRecorded> {
    let mut methods = Vec::new();
    for (index, unit) in outline.units.iter().enumerate() {
        if names.contains(unit.name.as_str()) {
            let lines = unit.lines.clone();
            methods.push(MethodAsRecorded {
                name: unit.name.clone(),
                name_line: unit.line,
                lines: lines
                    .filter(|&line| outline.unit_on_line(line) == index)
                    .collect(),
            });
        }
    }
    methods
}

/// What production code does on import can reach any test. This gives the reason if such code
/// changed.
fn describe_change_on_import(
    structural_files: &BTreeSet<&str>,
    outside_tests: &Footprint,
) -> Option<String> {
    for &path in structural_files {
        let runs_on_import = languages::of_source_file(path)
            .is_some_and(|language| language.imports().runs_code_on_import());
        let was_imported = outside_tests.files.contains_key(path);
        if runs_on_import && was_imported && role_of(path) != Role::Test {
            return Some(format!("code that runs on import changed in {path}"));
        }
    }
    None
}
