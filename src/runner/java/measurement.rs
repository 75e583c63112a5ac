//! The agent's lines, gathered into footprints and totals under the repository's paths.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use crate::coverage::Sources;
use crate::domain::text::common_prefix_depth;
use crate::domain::{
    Branches, Coverage, ExecutedLines, FileCoverage, Footprint, Observations, Outcome, Role, TestId,
};
use crate::languages::role_of;
use crate::runner::events::Event;

pub struct Measurement<'a> {
    /// The folders in which the agent heard tests.
    pub modules: BTreeSet<String>,
    sources: &'a Sources,
    root: &'a Path,
    paths: HashMap<String, Option<&'a str>>,
    coverage: Coverage,
    owned: BTreeMap<TestId, Footprint>,
}

impl<'a> Measurement<'a> {
    pub fn new(sources: &'a Sources, root: &'a Path) -> Self {
        let (modules, paths, coverage, owned) = Default::default();
        Self {
            modules,
            sources,
            root,
            paths,
            coverage,
            owned,
        }
    }

    pub fn take(&mut self, event: Event) {
        match event {
            Event::Module { folder } => drop(self.modules.insert(folder)),
            Event::Total { source, lines } => {
                // As in JaCoCo's own reports, test code has no coverage.
                let Some(path) = self.path(source).filter(|path| role_of(path) != Role::Test)
                else {
                    return;
                };
                let branches = lines
                    .iter()
                    .filter(|line| line.3 > 0)
                    .map(|&(line, _, taken, total)| (line, Branches { taken, total }));
                let covered = lines
                    .iter()
                    .filter(|line| line.1 > 0)
                    .map(|line| line.0)
                    .collect();
                let class = FileCoverage {
                    executable: lines.iter().map(|line| line.0).collect(),
                    covered,
                    branches: branches.collect(),
                };
                self.coverage.entry(path.into()).or_default().add(&class);
            }
            Event::Lines { owners, files } => {
                let file = |(source, lines): (String, Vec<(u32, u32)>)| {
                    let branches = lines
                        .iter()
                        .copied()
                        .filter(|(_, ways)| *ways != 0)
                        .collect();
                    Some((
                        self.path(source)?.to_owned(),
                        ExecutedLines {
                            lines: lines.iter().map(|line| line.0).collect(),
                            branches,
                        },
                    ))
                };
                let ran = Footprint {
                    files: files.into_iter().filter_map(file).collect(),
                    incomplete: false,
                };
                owners
                    .into_iter()
                    .for_each(|owner| self.owned.entry(owner).or_default().add(&ran));
            }
            _ => {}
        }
    }

    /// Of files with one package and name, the one whose module holds the classes.
    fn path(&mut self, source: String) -> Option<&'a str> {
        let (sources, root) = (self.sources, self.root);
        *self.paths.entry(source).or_insert_with_key(|source| {
            let (classes, name) = source.split_once('\0')?;
            let classes = Path::new(classes).strip_prefix(root).ok()?;
            let is_test = classes.file_name()?.to_string_lossy().contains("test");
            let shared = |path: &str| common_prefix_depth(path, &classes.to_string_lossy());
            sources
                .in_package(name)
                .into_iter()
                .rev()
                .max_by_key(|path| (shared(path), (role_of(path) == Role::Test) == is_test))
        })
    }

    pub fn finish(mut self, into: &mut Observations) {
        if self.owned.is_empty() {
            return;
        }
        into.outside_tests = self
            .owned
            .remove(&TestId(String::new()))
            .unwrap_or_default();
        for result in into
            .results
            .iter()
            .filter(|result| result.outcome != Outcome::Skip && !self.modules.is_empty())
        {
            let footprint = into.footprints.entry(result.id.clone()).or_default();
            let class = TestId(format!("{}#", result.id.suite()));
            [&result.id, &class]
                .into_iter()
                .filter_map(|owner| self.owned.get(owner))
                .for_each(|ran| footprint.add(ran));
            footprint.incomplete = footprint.files.is_empty();
        }
        into.coverage = self.coverage;
    }
}
