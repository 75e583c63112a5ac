//! Python's traced jumps as covered statements, counted as coverage.py counts them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Sources;
use crate::domain::{Branches, Coverage, ExecutedLines, FileCoverage, LineSet};
use crate::languages::LegacyLanguage;
use crate::syntax::Statements;

/// coverage.py's defaults.
const EXCLUSIONS: [&str; 3] = [
    r"#\s*(pragma|PRAGMA)[:\s]?\s*(no|NO)\s*(cover|COVER)",
    r"^\s*(((async )?def .*?)?[\])]+(\s*->.*?)?:\s*)?\.\.\.\s*(#|$)",
    r"^\s*if (typing\.)?TYPE_CHECKING:",
];
const ENTERED_BODY: u32 = 1;
const SKIPPED_BODY: u32 = 2;

/// Adds up what ran, reading each file once.
pub struct PythonTraces<'a> {
    sources: &'a Sources,
    exclusions: Vec<Regex>,
    files: BTreeMap<String, (Statements, ExecutedLines)>,
}

impl<'a> PythonTraces<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        static DEFAULTS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(&EXCLUSIONS));
        Self {
            sources,
            exclusions: DEFAULTS.clone(),
            files: BTreeMap::new(),
        }
    }

    /// The project's own patterns, in place of the defaults.
    pub fn exclude(&mut self, patterns: &[String]) {
        self.exclusions = compiled(patterns);
    }

    /// What these jumps ran; `None` if the tree has no such file. With no jumps, the file counts as never run.
    pub fn add(&mut self, path: &str, arcs: &[(i32, i32)]) -> Option<ExecutedLines> {
        if !self.files.contains_key(path) {
            let source = self.sources.read(path)?;
            let statements = Statements::of(
                &LegacyLanguage::Python.parse(&source),
                &self.excluded(&source),
            );
            self.files
                .insert(path.into(), (statements, ExecutedLines::default()));
        }
        let (statements, total) = self.files.get_mut(path)?;
        let start = |line: i32| (line > 0).then(|| statements.start(line as u32));
        let lines = arcs
            .iter()
            .flat_map(|(from, to)| [start(*from), start(*to)])
            .flatten()
            .collect();
        let mut touched = ExecutedLines {
            lines,
            branches: BTreeMap::new(),
        };
        for &(from, to) in arcs
            .iter()
            .filter(|(from, to)| *to != 0 && start(*from) != start(*to))
        {
            // A generator expression or lambda in the header leaves to the header's own line.
            let is_inner_exit = to < 0 && start(-to) == start(from);
            if let Some((line, body)) = start(from)
                .filter(|_| !is_inner_exit)
                .and_then(|line| statements.choices.get_key_value(&line))
            {
                let entered = start(to).is_some_and(|to| body.contains(&to));
                *touched.branches.entry(*line).or_default() |=
                    if entered { ENTERED_BODY } else { SKIPPED_BODY };
            }
        }
        total.add(&touched);
        Some(touched)
    }

    pub fn totals(self) -> Coverage {
        let has_branches = self
            .files
            .values()
            .any(|(_, total)| !total.branches.is_empty());
        let file = |(statements, total): (Statements, ExecutedLines)| {
            let taken = |line| {
                total
                    .branches
                    .get(line)
                    .map_or(0, |ways: &u32| ways.count_ones() as u16)
            };
            let choices = statements.choices.keys().filter(|_| has_branches);
            let branches = choices
                .map(|line| {
                    (
                        *line,
                        Branches {
                            taken: taken(line),
                            total: 2,
                        },
                    )
                })
                .collect();
            FileCoverage {
                covered: total.lines.intersection(&statements.executable),
                executable: statements.executable,
                branches,
            }
        };
        self.files
            .into_iter()
            .map(|(path, found)| (path, file(found)))
            .collect()
    }

    fn excluded(&self, source: &[u8]) -> LineSet {
        let ends: Vec<_> = memchr::memchr_iter(b'\n', source).collect();
        let line = |at: usize| ends.partition_point(|end| *end < at) as u32 + 1;
        let matches = self
            .exclusions
            .iter()
            .flat_map(|pattern| pattern.find_iter(source));
        matches
            .flat_map(|found| line(found.start())..=line(found.end()))
            .collect()
    }
}

/// A pattern with look-around, which only Python can run, excludes nothing.
fn compiled(patterns: &[impl AsRef<str>]) -> Vec<Regex> {
    let build = |pattern: &str| {
        RegexBuilder::new(pattern)
            .multi_line(true)
            .crlf(true)
            .build()
            .ok()
    };
    patterns
        .iter()
        .filter_map(|pattern| build(pattern.as_ref()))
        .collect()
}
