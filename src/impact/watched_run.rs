//! A recorded run whose tests were watched, which is the only evidence for leaving a test out.

use std::collections::BTreeSet;

use super::parsed_tree::runs_code_on_import;
use crate::domain::{Observations, Role, RunUsage};
use crate::languages::role_of;

pub struct WatchedRun<'a> {
    pub observations: &'a Observations,
    pub usage: &'a RunUsage,
    /// The source files that were imported, or of which any line ran.
    loaded_files: BTreeSet<&'a str>,
    suites: BTreeSet<&'a str>,
}

impl<'a> WatchedRun<'a> {
    pub fn new(observations: &'a Observations, usage: &'a RunUsage) -> Self {
        let mut loaded_files: BTreeSet<_> = usage.imports.keys().map(String::as_str).collect();
        for part in usage.all() {
            loaded_files.extend(part.lines.keys().map(String::as_str));
        }
        for footprint in observations.footprints.values() {
            loaded_files.extend(footprint.files.keys().map(String::as_str));
        }
        let results = observations.results.iter();
        Self {
            observations,
            usage,
            loaded_files,
            suites: results.map(|result| result.id.suite()).collect(),
        }
    }

    pub fn loaded_files(&self) -> impl Iterator<Item = &'a str> {
        self.loaded_files.iter().copied()
    }

    /// Whether what the source file declares can have mattered to the run. A compiler copies
    /// constants out of files that are never loaded, so there every file can.
    pub fn may_have_used(&self, path: &str) -> bool {
        !runs_code_on_import(path) || self.loaded_files.contains(path)
    }

    /// Whether the file is a module of tests. Production code may hold doctests, and is not.
    pub fn is_test_module(&self, path: &str, declares_tests: bool) -> bool {
        role_of(path) == Role::Test && (declares_tests || self.suites.contains(path))
    }
}
