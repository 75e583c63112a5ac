//! What the tests of a run depended on, as it was seen from inside the test processes.
//!
//! Every path is relative to the repository's root, and the root itself is the empty path. A build
//! tool's copy of a file goes by the path of the file that it was made from.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::LineSet;
use super::testing::TestId;

/// The interpreter and the installed libraries of a run. Each has a name for people to read, and
/// a version: any text that differs once that part has changed.
pub type Installation = BTreeMap<String, String>;

/// All that was seen of one run's dependencies.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RunUsage {
    /// What each test used. A test with no entry was not watched, and so can never be left out.
    pub tests: BTreeMap<TestId, Usage>,
    pub shared_work: Vec<SharedWork>,
    /// What the import of each source file used, where it was imported outside any test. A file
    /// that it imported in turn has its own entry.
    pub imports: BTreeMap<String, Usage>,
    /// What else was used outside any test. This counts for every test.
    pub outside_tests: Usage,
    pub installation: Installation,
    pub surroundings: Surroundings,
}

/// What one test, or one other piece of work, depended on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Usage {
    /// The lines that ran, by file, with at least one line of each function that was entered. For
    /// a test, those in its footprint count too and need not be repeated here.
    pub lines: BTreeMap<String, LineSet>,
    /// The files whose content was read, or would have been had they existed. Loading a tracked
    /// source file in order to run it does not count.
    pub opened: BTreeSet<String>,
    /// The files and folders of which it was asked only whether they exist.
    pub probed: BTreeSet<String>,
    /// The folders whose entries were listed.
    pub listed: BTreeSet<String>,
    /// The source files that were loaded by name or examined by reflection, so that anything
    /// which they declare may have been used. The bodies of their functions were not read.
    pub inspected: BTreeSet<String>,
    /// The names of the environment variables that were read. `*` stands for all of them.
    pub variables: BTreeSet<String>,
    /// Why some of what it used was not seen. This follows "the test", as in "ran another process".
    pub blind_spot: Option<String>,
}

/// Work that was done once, and whose result several tests may use: a fixture, a cached context or
/// a lazily built value.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SharedWork {
    /// What it is, for people to read, such as "the fixture `stock`".
    pub name: String,
    pub usage: Usage,
    /// Every test that may have used the result, directly or through other shared work.
    pub users: BTreeSet<TestId>,
}

/// Digests of what the tests read that the tested tree does not hold. The runner leaves this
/// empty, and it is filled in as the run is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Surroundings {
    /// The files and folders that git ignores, or that did not exist, by path.
    pub files: BTreeMap<String, u64>,
    /// The entries of each folder that was listed, by its path.
    pub listings: BTreeMap<String, u64>,
    /// The environment variables, by name.
    pub variables: BTreeMap<String, u64>,
    /// How the runner was started, by the names that people know the settings by.
    pub settings: BTreeMap<String, u64>,
}

impl Usage {
    /// Adds all that `other` used.
    pub fn add(&mut self, other: &Self) {
        for (path, lines) in &other.lines {
            self.lines.entry(path.clone()).or_default().add(lines);
        }
        self.opened.extend(other.opened.iter().cloned());
        self.probed.extend(other.probed.iter().cloned());
        self.listed.extend(other.listed.iter().cloned());
        self.inspected.extend(other.inspected.iter().cloned());
        self.variables.extend(other.variables.iter().cloned());
        if self.blind_spot.is_none() {
            self.blind_spot.clone_from(&other.blind_spot);
        }
    }
}

impl RunUsage {
    /// Gives the usage of every test, and of all the work that was done for them.
    pub fn all(&self) -> impl Iterator<Item = &Usage> {
        self.tests
            .values()
            .chain(self.shared_work.iter().map(|work| &work.usage))
            .chain(self.imports.values())
            .chain([&self.outside_tests])
    }
}
