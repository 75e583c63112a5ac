//! Tells the failures that a change brings from the known ones, which its base has too.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::open::Workspace;
use crate::domain::{ObjectId, Result, TestId, TestResult};
use crate::store::{Record, RunMark, RunOrigin, StoredRun};

/// Matches what differs between two runs of one failure, or with the values involved: paths,
/// addresses and numbers.
static VOLATILE_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\S*/\S*|[-\w.]*[0-9][\w.]*").expect("the pattern is valid"));

/// An import is never known to hold all the tests. But once this many in a row have had none that
/// newer runs lack, the older ones are taken to repeat them too, and are not read.
const MOST_REPEATED_IMPORTS: usize = 2;

/// The tests that fail on the base of a change.
#[derive(Default)]
pub struct BaseFailures(Vec<TestResult>);

impl BaseFailures {
    pub fn among(mut results_on_base: Vec<TestResult>) -> Self {
        results_on_base.retain(TestResult::is_failure);
        Self(results_on_base)
    }

    /// With no change there is nothing to tell apart, and so no failure is a known one.
    pub fn on_record(workspace: &Workspace, base_tree: ObjectId, tree: ObjectId) -> Result<Self> {
        if base_tree == tree {
            return Ok(Self::default());
        }
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
            return Ok(Self::default());
        };
        let base_runs = record.runs_marked(RunMark::Base)?;
        let mut runs = record.runs()?;
        runs.retain(|run| {
            run.conditions.tree == base_tree
                && (run.has_automated_results() || base_runs.contains(&run.id))
        });
        Ok(Self(latest_failures_in(&record, &runs)?))
    }

    pub fn ids(&self) -> HashSet<&TestId> {
        self.0.iter().map(|failure| &failure.id).collect()
    }

    /// Whether the test fails on the base with a like message. Another message may only mean that
    /// the base could not run properly, which must not excuse the change.
    pub fn includes(&self, failure: &TestResult) -> bool {
        self.0.iter().any(|on_base| {
            on_base.id == failure.id && gist_of_message(on_base) == gist_of_message(failure)
        })
    }

    /// The ids of the failures among these results that the base has too.
    pub fn known_among<'a>(
        &self,
        results: impl IntoIterator<Item = &'a TestResult>,
    ) -> Vec<TestId> {
        let known = results
            .into_iter()
            .filter(|result| result.is_failure() && self.includes(result));
        known.map(|result| result.id.clone()).collect()
    }
}

/// The latest result of each test in these runs, which come newest first.
pub fn latest_results_in(record: &Record, runs: &[StoredRun]) -> Result<Vec<TestResult>> {
    let mut latest = Vec::new();
    let mut tests_with_newer_result = HashSet::new();
    let mut repeats_in_a_row = 0;
    for run in runs {
        let is_import = run.conditions.origin == RunOrigin::Import;
        if is_import && repeats_in_a_row >= MOST_REPEATED_IMPORTS {
            continue;
        }
        let mut results = record.results(run.id)?;
        results.retain(|result| !tests_with_newer_result.contains(&result.id));
        repeats_in_a_row = if is_import && results.is_empty() {
            repeats_in_a_row + 1
        } else {
            0
        };
        tests_with_newer_result.extend(results.iter().map(|result| result.id.clone()));
        latest.extend(results);
        // A failure of an older run that this one lacks, such as a suite's that did not load, is over.
        if run.is_complete() {
            break;
        }
    }
    Ok(latest)
}

/// Those of [`latest_results_in`] that are failures. This is quick where no run had any.
pub fn latest_failures_in(record: &Record, runs: &[StoredRun]) -> Result<Vec<TestResult>> {
    if runs.iter().all(|run| run.failure_count == 0) {
        return Ok(Vec::new());
    }
    let mut results = latest_results_in(record, runs)?;
    results.retain(TestResult::is_failure);
    Ok(results)
}

fn gist_of_message(result: &TestResult) -> Cow<'_, str> {
    let failure = result.failure.as_ref();
    let first_line = failure.and_then(|failure| failure.message.lines().next());
    VOLATILE_TEXT.replace_all(first_line.unwrap_or_default(), "")
}
