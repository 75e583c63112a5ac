//! Says what the record alone knows of a change. Nothing here runs a test, so it is quick, and safe
//! in a repository that is not trusted.

use super::behaviour::{BehaviourChange, recorded_changes};
use super::steps::scored_commits;
use crate::domain::{Job, Result, TestId};
use crate::store::Record;
use crate::workspace::known_failures::{BaseFailures, latest_failures_in};
use crate::workspace::{ChangeRange, Workspace};

/// What the tests did on the newer end of a change.
#[derive(Default)]
pub struct RecordedTests {
    /// Some test has run on it, or a check has found that none needs to.
    pub has_run: bool,
    /// All the tests that the change affects have run.
    pub is_checked: bool,
    pub new_failures: Vec<TestId>,
    /// How many more tests fail, and do so on the base too.
    pub known_failure_count: usize,
}

impl RecordedTests {
    pub fn of(workspace: &Workspace, range: &ChangeRange) -> Result<Self> {
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
            return Ok(Self::default());
        };
        let tree = range.new_tree;
        let mut runs = record.runs()?;
        runs.retain(|run| run.conditions.tree == tree && run.has_automated_results());
        let mut recorded = Self {
            has_run: !runs.is_empty() || record.has_check(tree, None)?,
            is_checked: runs.iter().any(|run| run.is_complete())
                || record.has_check(tree, Some(range.old_tree))?,
            ..Self::default()
        };
        let failures = latest_failures_in(&record, &runs)?;
        if failures.is_empty() {
            return Ok(recorded);
        }
        let on_base = BaseFailures::on_record(workspace, range.old_tree, tree)?;
        for failure in failures {
            if on_base.includes(&failure) {
                recorded.known_failure_count += 1;
            } else {
                recorded.new_failures.push(failure.id);
            }
        }
        Ok(recorded)
    }
}

/// How the current branch stands, with its uncommitted work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BranchState {
    #[default]
    Unchecked,
    NewFailures(usize),
    Crash,
    Passed,
}

pub fn branch_state(workspace: &Workspace, job: &Job) -> Result<BranchState> {
    if !workspace.state_dir.join(Record::FILE).exists() {
        return Ok(BranchState::Unchecked);
    }
    let range = ChangeRange::resolve(workspace, None)?;
    let tests = RecordedTests::of(workspace, &range)?;
    if !tests.new_failures.is_empty() {
        return Ok(BranchState::NewFailures(tests.new_failures.len()));
    }
    let commits = scored_commits(workspace, &range, job)?;
    let changes = recorded_changes(workspace, &commits, range.new_tree)?;
    if changes.first().is_some_and(BehaviourChange::is_crash) {
        Ok(BranchState::Crash)
    } else if tests.is_checked {
        Ok(BranchState::Passed)
    } else {
        Ok(BranchState::Unchecked)
    }
}
