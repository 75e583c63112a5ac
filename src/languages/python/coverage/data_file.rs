//! Turns the jumps in coverage.py's data file into coverage, in total and test by test.

use std::collections::BTreeMap;

use super::statements::PythonTraces;
use super::test_names::test_of_context;
use crate::domain::{Observations, TestId};
use crate::git::Sources;
use crate::language::coverage::TraceReader;
use crate::reports::Jump;

pub(super) struct DataFileReader<'a> {
    sources: &'a Sources,
    traces: PythonTraces<'a>,
    /// The test of each context so far, kept because every file repeats the same contexts.
    tests_by_context: BTreeMap<String, Option<TestId>>,
    observations: Observations,
}

impl<'a> DataFileReader<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            traces: PythonTraces::new(sources),
            tests_by_context: BTreeMap::new(),
            observations: Observations::default(),
        }
    }
}

impl TraceReader for DataFileReader<'_> {
    fn add(&mut self, path: &str, context: String, jumps: &[Jump]) {
        let Some(executed) = self.traces.add(path, jumps) else {
            return;
        };
        if executed.lines.is_empty() {
            return;
        }
        let test = self
            .tests_by_context
            .entry(context)
            .or_insert_with_key(|context| test_of_context(context, self.sources));
        let observations = &mut self.observations;
        let footprint = match test {
            Some(test) => observations.footprints.entry(test.clone()).or_default(),
            None => &mut observations.outside_tests,
        };
        let file = footprint.files.entry(path.into()).or_default();
        file.add(&executed);
    }

    fn finish(self: Box<Self>) -> Observations {
        Observations {
            coverage: self.traces.totals(),
            ..self.observations
        }
    }
}
