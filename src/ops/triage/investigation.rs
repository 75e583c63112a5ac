//! The evidence of some failures, together with where it came from.

use super::good_commit::find_good_commit;
use super::recorded_failures::{latest_failures, observations_of_tree};
use crate::domain::{Result, TestResult};
use crate::store::Record;
use crate::triage::FailureEvidence;
use crate::workspace::{TestedCode, Workspace};

/// All that is gathered before the ranking.
pub struct Investigation {
    pub failing_code: TestedCode,
    /// The commit that the failing code is compared with.
    pub good_code: Option<TestedCode>,
    pub evidence: FailureEvidence,
    pub runner_arguments: Vec<String>,
    /// What the user should know of gaps in the evidence.
    pub notes: Vec<String>,
    /// How many times tests were run to gather it.
    pub run_count: usize,
}

impl Investigation {
    /// Starts with no evidence.
    pub fn new(failing_code: TestedCode, runner_arguments: Vec<String>) -> Self {
        Self {
            failing_code,
            good_code: None,
            evidence: FailureEvidence::default(),
            runner_arguments,
            notes: Vec::new(),
            run_count: 0,
        }
    }

    /// Gathers what the record says of the latest failures, if it has any.
    pub fn from_record(workspace: &Workspace) -> Result<Option<Self>> {
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
            return Ok(None);
        };
        let Some(latest) = latest_failures(&record)? else {
            return Ok(None);
        };
        let conditions = latest.run.conditions;
        let failing_code = TestedCode {
            tree: conditions.tree,
            commit: conditions.commit,
            has_uncommitted_work: conditions.has_uncommitted_work,
        };
        let good_code = find_good_commit(workspace, &record, failing_code, &latest.failures)?;
        Ok(Some(Self {
            runner_arguments: conditions.arguments,
            ..Self::of_failures(&record, latest.failures, failing_code, good_code)?
        }))
    }

    /// Gathers what the record has of both versions.
    pub fn of_failures(
        record: &Record,
        failures: Vec<TestResult>,
        failing_code: TestedCode,
        good_code: Option<TestedCode>,
    ) -> Result<Self> {
        let mut evidence = FailureEvidence {
            failing: failures,
            on_failing_code: observations_of_tree(record, failing_code.tree)?,
            ..FailureEvidence::default()
        };
        if let Some(good_code) = good_code {
            evidence.on_good_commit = observations_of_tree(record, good_code.tree)?;
        }
        Ok(Self {
            good_code,
            evidence,
            ..Self::new(failing_code, Vec::new())
        })
    }
}
