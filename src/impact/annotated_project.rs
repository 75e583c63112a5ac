//! A project for unit tests, whose comments stand in for a recorded run.
//!
//! A line that ends in `ran: a b` was run by the tests whose names end in `a` and `b`. A path in
//! that list stands for the import of that file. Every file counts as imported, unless it says
//! `never loaded`.

use std::collections::{BTreeMap, BTreeSet};

use super::fixtures::inventory_of;
use super::listing::function_name;
use super::parsed_tree::{is_source, runs_code_on_import};
use super::{Impact, ListedTest, ParsedTree, Reach, WatchedRun, follow_change, list_tests};
use crate::domain::{
    ChangedPath, LineSet, Observations, Outcome, PathChange, RunUsage, TestResult, Usage,
};

/// What [`AnnotatedProject::affected_by`] gives when the change as such affects every test.
pub const ALL: &str = "all";

pub struct AnnotatedProject<'a> {
    files: BTreeMap<&'a str, &'a str>,
    pub observations: Observations,
    pub usage: RunUsage,
}

impl<'a> AnnotatedProject<'a> {
    pub fn new(files: &[(&'a str, &'a str)]) -> Self {
        let mut project = Self {
            files: files.iter().copied().collect(),
            observations: Observations::default(),
            usage: RunUsage::default(),
        };
        let inventory = inventory_of(&sources_among(&project.files));
        for test in list_tests(&inventory, &[]) {
            let usage = project.lines_run_by(short_name(&test));
            project.usage.tests.insert(test.id.clone(), usage);
            let result = TestResult::new(test.id, Outcome::Pass, 0.0);
            project.observations.results.push(result);
        }
        for (path, text) in files {
            if runs_code_on_import(path) && !text.contains("never loaded") {
                let usage = project.lines_run_by(path);
                project.usage.imports.insert(path.to_string(), usage);
            }
        }
        project
    }

    /// The usage of the test whose id ends like this.
    pub fn usage_of(&mut self, name: &str) -> &mut Usage {
        let mut tests = self.usage.tests.iter_mut();
        tests.find(|(id, _)| id.0.ends_with(name)).unwrap().1
    }

    /// Takes the path, the old text, the new text and the expected answer of each case.
    #[track_caller]
    pub fn check(&self, cases: &[(&str, &str, &str, &str)]) {
        let mut wrong = Vec::new();
        for &(path, from, to, expected) in cases {
            let affected = self.affected_by(path, from, to);
            if affected != expected {
                wrong.push(format!(
                    "{from:?} to {to:?}: `{affected}`, not `{expected}`"
                ));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    /// Replaces the first `from` in a file, which is created if need be. Gives the sorted short
    /// names of the affected tests, or [`ALL`].
    pub fn affected_by(&self, path: &str, from: &str, to: &str) -> String {
        let old_text = self.files.get(path).copied();
        let text = old_text.unwrap_or_default();
        assert!(text.contains(from), "{path} lacks `{from}`");
        let new_text = text.replacen(from, to, 1);
        let mut new_files = self.files.clone();
        new_files.insert(path, &new_text);
        let kind = match old_text {
            Some(_) => PathChange::Content,
            None => PathChange::Existence,
        };
        let path = path.into();

        let run = WatchedRun::new(&self.observations, &self.usage);
        let reach = follow_change(
            Reach::default(),
            &[ChangedPath { path, kind }],
            &run,
            &ParsedTree::new(&self.files),
            &ParsedTree::new(&new_files),
        );
        if reach.why_all.is_some() {
            return ALL.into();
        }
        let inventory = inventory_of(&sources_among(&new_files));
        let tests = list_tests(&inventory, &[]);
        let mut impact = Impact::new(&tests);
        impact.add_run(&tests, &inventory, &run, &[reach]);
        let affected = (0..tests.len()).filter(|&index| impact.affects(index));
        let names: BTreeSet<_> = affected.map(|index| short_name(&tests[index])).collect();
        Vec::from_iter(names).join(" ")
    }

    fn lines_run_by(&self, runner: &str) -> Usage {
        let mut usage = Usage::default();
        for (path, text) in &self.files {
            let is_run = |line: &str| {
                let names = line.split_once("ran: ").map_or("", |(_, names)| names);
                names.split(' ').any(|name| name == runner)
            };
            let numbered = (1..).zip(text.lines());
            let lines: LineSet = numbered
                .filter_map(|(number, line)| is_run(line).then_some(number))
                .collect();
            if !lines.is_empty() {
                usage.lines.insert(path.to_string(), lines);
            }
        }
        usage
    }
}

fn short_name<'a>(test: &'a ListedTest) -> &'a str {
    function_name(&test.id.0).trim_start_matches("test_")
}

fn sources_among<'a>(files: &BTreeMap<&'a str, &'a str>) -> Vec<(&'a str, &'a str)> {
    let pairs = files.iter().map(|(&path, &text)| (path, text));
    pairs.filter(|(path, _)| is_source(path)).collect()
}
