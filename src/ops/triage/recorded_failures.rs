//! Reads from the record which tests are failing, and what they ran.

use std::collections::HashSet;

use crate::domain::{ObjectId, Observations, Result, TestResult};
use crate::store::{Record, RunOrigin, StoredRun};

/// The observations of a tree are pieced together from at most this many of its newest runs.
const RUNS_MERGED: usize = 8;

/// The tests whose latest result is a failure.
pub struct RecordedFailures {
    /// The newest run that had one of them.
    pub run: StoredRun,
    pub failures: Vec<TestResult>,
}

/// Gives `None` if no test is failing on the code that was tested last.
pub fn latest_failures(record: &Record) -> Result<Option<RecordedFailures>> {
    let mut tests_with_newer_result = HashSet::new();
    let mut latest: Option<RecordedFailures> = None;
    for run in runs_of_latest_code(record)? {
        let results = record.results(run.id)?;
        for result in &results {
            if result.is_failure() && !tests_with_newer_result.contains(&result.id) {
                let latest = latest.get_or_insert_with(|| RecordedFailures {
                    run: run.clone(),
                    failures: Vec::new(),
                });
                latest.failures.push(result.clone());
            }
        }
        tests_with_newer_result.extend(results.into_iter().map(|result| result.id));
    }
    Ok(latest)
}

/// The newest runs of automated tests, newest first. An import may be one shard of many, so the
/// list ends only with a complete run of our own, or before a run of other code.
fn runs_of_latest_code(record: &Record) -> Result<Vec<StoredRun>> {
    let mut runs = Vec::<StoredRun>::new();
    for run in record.runs()? {
        if !run.has_automated_results() {
            continue;
        }
        if let Some(newer) = runs.last()
            && (newer.is_complete() || newer.conditions.tree != run.conditions.tree)
        {
            break;
        }
        runs.push(run);
    }
    Ok(runs)
}

/// The latest result and footprint of each test that has run on exactly this tree.
pub fn observations_of_tree(record: &Record, tree: ObjectId) -> Result<Observations> {
    let mut runs = record.runs()?;
    runs.retain(|run| run.conditions.tree == tree && run.conditions.origin != RunOrigin::Probe);
    let mut observations = Observations::default();
    for run in runs.iter().take(RUNS_MERGED) {
        observations.fill_from(record.observations(run.id)?);
    }
    Ok(observations)
}
