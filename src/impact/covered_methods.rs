//! Finds which changed methods each test ran. This only helps to order tests, so any coverage of
//! single tests will do, also that of imported reports.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::listing::ListedTest;
use crate::change::{ChangeKind, FileDiff};
use crate::deps::TestLink;
use crate::domain::{LineSet, Observations, Result, Role};
use crate::languages::{self, role_of};
use crate::syntax::UnitKind;

/// The changed methods that each listed test ran. A test is identified by its index in the list.
pub struct CoveredMethods {
    /// A test with no coverage on record has no entry.
    by_test: Vec<Option<CoveredByTest>>,
    /// How many tests ran each changed method, by its name.
    test_counts: FxHashMap<String, usize>,
}

#[derive(Clone)]
struct CoveredByTest {
    methods: Vec<String>,
    /// Only the insides of methods changed, so the test is unlikely to notice any that it missed.
    is_whole_story: bool,
}

/// A changed method, as it was when coverage was recorded.
struct MethodAsRecorded<'a> {
    path: &'a str,
    name: String,
    /// Its own lines, without those of the methods inside it.
    lines: LineSet,
}

impl CoveredMethods {
    pub fn new(tests: &[ListedTest]) -> Self {
        Self {
            by_test: vec![None; tests.len()],
            test_counts: FxHashMap::default(),
        }
    }

    /// Runs must be added newest first, since a test's newest coverage stands.
    /// `read_recorded_file` gives a file's text as the run had it.
    pub fn add_run(
        &mut self,
        tests: &[ListedTest],
        run: &Observations,
        diffs: &[&FileDiff],
        read_recorded_file: impl Fn(&str) -> Result<Option<Vec<u8>>>,
    ) -> Result<()> {
        let mut methods = Vec::new();
        for (path, names) in changed_method_names(diffs) {
            if let Some(text) = read_recorded_file(path)? {
                methods.extend(find_methods(path, &text, &names));
            }
        }
        let is_whole_story = diffs.iter().all(|diff| changes_only_methods(diff));

        for (test, covered) in tests.iter().zip(&mut self.by_test) {
            let Some(footprint) = run.footprints.get(&test.id) else {
                continue;
            };
            if covered.is_some() {
                continue;
            }
            let mut names = Vec::new();
            for method in &methods {
                if let Some(executed) = footprint.files.get(method.path)
                    && method
                        .lines
                        .iter()
                        .any(|line| executed.lines.contains(line))
                {
                    *self.test_counts.entry(method.name.clone()).or_default() += 1;
                    names.push(method.name.clone());
                }
            }
            *covered = Some(CoveredByTest {
                methods: names,
                is_whole_story: is_whole_story && !footprint.incomplete,
            });
        }
        Ok(())
    }

    /// Gives `None` if the test has no coverage on record.
    pub(super) fn names_of(&self, test: usize) -> Option<&[String]> {
        Some(&self.by_test[test].as_ref()?.methods)
    }

    /// What the test's coverage says of the change, if it says anything.
    pub(super) fn link(&self, test: usize) -> Option<TestLink> {
        let covered = self.by_test[test].as_ref()?;
        let tests_running = |method: &&String| self.test_counts[*method];
        match covered.methods.iter().min_by_key(tests_running) {
            Some(rarest) => Some(TestLink::Covers {
                rarest_method: rarest.clone(),
                share_of_tests: tests_running(&rarest) as f32 / self.by_test.len() as f32,
                method_count: covered.methods.len(),
            }),
            None if covered.is_whole_story => Some(TestLink::Misses),
            None => None,
        }
    }
}

/// The names of the changed methods by path, each as it was and as it is.
fn changed_method_names<'a>(diffs: &[&'a FileDiff]) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut names = BTreeMap::<&str, BTreeSet<&str>>::new();
    for diff in diffs {
        for method in &diff.methods {
            if method.kind == ChangeKind::Reformatted {
                continue;
            }
            names.entry(&diff.path).or_default().insert(&method.name);
            if let Some(origin) = &method.origin {
                names.entry(&origin.path).or_default().insert(&origin.name);
            }
        }
    }
    names
}

fn find_methods<'a>(
    path: &'a str,
    text: &[u8],
    names: &BTreeSet<&str>,
) -> Vec<MethodAsRecorded<'a>> {
    let mut methods = Vec::new();
    let Some(outline) = languages::of_path(path).and_then(|language| language.outline(path, text))
    else {
        return methods;
    };
    for (index, unit) in outline.units.iter().enumerate() {
        if names.contains(unit.name.as_str()) {
            let lines = unit.lines.clone();
            methods.push(MethodAsRecorded {
                path,
                name: unit.name.clone(),
                lines: lines
                    .filter(|&line| outline.unit_on_line(line) == index)
                    .collect(),
            });
        }
    }
    methods
}

fn changes_only_methods(diff: &FileDiff) -> bool {
    let Some(outline) = &diff.new.outline else {
        return role_of(&diff.path) == Role::Docs;
    };
    diff.methods.iter().all(|method| {
        let unit = method.unit.map(|unit| &outline.units[unit]);
        unit.is_some_and(|unit| unit.kind == UnitKind::Method)
    })
}
