//! Finds a commit on which the failing tests still passed, without running any.

use std::collections::HashSet;

use crate::domain::{CommitId, Outcome, Result, TestResult};
use crate::store::{Record, RunConditions};
use crate::workspace::{ChangeRange, TestedCode, Workspace};

/// A test that has not passed in this many runs has no useful good commit.
const RUNS_SEARCHED: usize = 200;

/// The last commit of this branch where the record has the tests passing, or else the merge base.
/// There is none if that commit holds the failing code itself.
pub fn find_good_commit(
    workspace: &Workspace,
    record: &Record,
    failing_code: TestedCode,
    failures: &[TestResult],
) -> Result<Option<TestedCode>> {
    let Some(head) = failing_code.commit else {
        return Ok(None);
    };
    let commit = match last_passing_commit(workspace, record, failing_code, head, failures)? {
        Some(commit) => commit,
        None => ChangeRange::branch_base(workspace, head)?,
    };
    let good_code = TestedCode::of_commit(workspace, commit)?;
    if good_code.tree == failing_code.tree {
        return Ok(None);
    }
    Ok(Some(good_code))
}

/// The newest ancestor of `head` where one of the tests passed, and none has failed since.
fn last_passing_commit(
    workspace: &Workspace,
    record: &Record,
    failing_code: TestedCode,
    head: CommitId,
    failures: &[TestResult],
) -> Result<Option<CommitId>> {
    let failing_ids: HashSet<_> = failures.iter().map(|test| test.id.0.as_str()).collect();
    let mut runs = record.runs()?;
    runs.retain(|run| run.has_automated_results());

    let mut trees_with_failure = HashSet::new();
    let mut best = None;
    for run in runs.iter().take(RUNS_SEARCHED) {
        let tree = run.conditions.tree;
        if run.conditions.commit.is_none() || tree == failing_code.tree {
            continue;
        }
        let outcomes = outcomes_of(&failing_ids, &record.results(run.id)?);
        if outcomes.contains(&Outcome::Fail) {
            trees_with_failure.insert(tree);
        }
        if trees_with_failure.contains(&tree) || !outcomes.contains(&Outcome::Pass) {
            continue;
        }
        let Some(commit) = commit_tested_in(workspace, &run.conditions, head)? else {
            continue;
        };
        if best == Some(commit) || !is_ancestor(workspace, commit, head)? {
            continue;
        }
        // Once the runs lead to older commits than the best so far, the search is over.
        if best.is_some_and(|best| is_ancestor(workspace, commit, best).unwrap_or(true)) {
            break;
        }
        best = Some(commit);
    }
    Ok(best)
}

/// The id of a suite that fails to load stands for all the tests in that suite.
fn outcomes_of(ids: &HashSet<&str>, results: &[TestResult]) -> Vec<Outcome> {
    results
        .iter()
        .filter(|result| ids.contains(result.id.0.as_str()) || ids.contains(result.id.suite()))
        .map(|result| result.outcome)
        .collect()
}

/// Work that was tested and then committed counts as that commit.
fn commit_tested_in(
    workspace: &Workspace,
    conditions: &RunConditions,
    head: CommitId,
) -> Result<Option<CommitId>> {
    if conditions.has_uncommitted_work {
        workspace.repository.commit_with_tree(head, conditions.tree)
    } else {
        Ok(conditions.commit)
    }
}

fn is_ancestor(workspace: &Workspace, older: CommitId, newer: CommitId) -> Result<bool> {
    let repository = &workspace.repository;
    Ok(repository.merge_base(newer, &[older.to_string()])? == Some(older))
}
