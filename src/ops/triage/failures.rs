//! What the record says: which tests are failing, and where they last passed.

use std::collections::HashSet;
use std::path::Path;

use crate::domain::{Outcome, Result, TestId, TestResult};
use crate::store::{Record, StoredRun};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::recording_runner::TestedCode;

/// A test that has not passed in this many runs has no useful good commit.
const RUNS_SEARCHED: usize = 200;

/// Names as users type them, with Python paths from the current folder, as ids from the root.
pub fn test_names(workspace: &Workspace, typed: &[String]) -> Vec<TestId> {
    let name = |typed: &String| {
        let (file, rest) = typed.split_at(typed.find("::").unwrap_or(typed.len()));
        let absolute = Path::new(file).canonicalize().unwrap_or_default();
        match absolute.strip_prefix(workspace.repository.root()) {
            Ok(path) if file.ends_with(".py") => TestId(format!("{}{rest}", path.display())),
            _ => TestId(typed.trim_end_matches("()").into()),
        }
    };
    typed.iter().map(name).collect()
}

/// Tests whose latest result is a failure, with the newest run that had one.
pub fn latest(record: &Record) -> Result<Option<(StoredRun, Vec<TestResult>)>> {
    let runs: Vec<_> = record
        .runs()?
        .into_iter()
        .filter(|run| run.has_automated_results())
        .collect();
    let (mut settled, mut failing, mut newest) = (HashSet::new(), Vec::new(), None);
    // An import may be one shard of many, so only a whole run of ours, or other code, ends the search.
    let same_code = runs
        .iter()
        .take_while(|run| run.conditions.tree == runs[0].conditions.tree)
        .count();
    let recent = &runs[..runs
        .iter()
        .position(StoredRun::is_complete)
        .map_or(same_code, |at| same_code.min(at + 1))];
    for run in recent {
        let results = record.results(run.id)?;
        let failed = results.iter().filter(|result| {
            run.failed > 0 && result.is_failure() && !settled.contains(&result.id)
        });
        failing.extend(failed.cloned());
        newest = newest.or((!failing.is_empty()).then(|| run.clone()));
        settled.extend(results.into_iter().map(|result| result.id));
    }
    Ok(newest.map(|run| (run, failing)))
}

/// The last commit of this branch where none of the tests failed and one passed, or else the merge base.
pub fn good_commit(
    workspace: &Workspace,
    record: &Record,
    subject: TestedCode,
    failing: &[TestResult],
) -> Result<Option<TestedCode>> {
    let Some(head) = subject.commit else {
        return Ok(None);
    };
    let wanted: HashSet<_> = failing
        .iter()
        .flat_map(|failure| [&*failure.id.0])
        .collect();
    let (mut best, mut failed_on) = (None, HashSet::new());
    for run in record
        .runs()?
        .iter()
        .filter(|run| run.has_automated_results())
        .take(RUNS_SEARCHED)
    {
        let Some(commit) = run
            .conditions
            .commit
            .filter(|_| run.conditions.tree != subject.tree)
        else {
            continue;
        };
        let results = record.results(run.id)?;
        let outcomes: Vec<_> = results
            .iter()
            .filter(|result| wanted.contains(&*result.id.0) || wanted.contains(result.id.suite()))
            .collect();
        if outcomes.iter().any(|result| result.is_failure()) {
            failed_on.insert(run.conditions.tree);
        }
        if failed_on.contains(&run.conditions.tree)
            || !outcomes
                .iter()
                .any(|result| result.outcome == Outcome::Pass)
        {
            continue;
        }
        // Work that was tested and then committed counts as that commit.
        let commit = if run.conditions.dirty {
            workspace
                .repository
                .commit_with_tree(head, run.conditions.tree)?
        } else {
            Some(commit)
        };
        let is_ancestor = |older, newer| {
            Ok::<_, crate::domain::Error>(
                workspace
                    .repository
                    .merge_base(newer, &[format!("{older}")])?
                    == Some(older),
            )
        };
        if let Some(commit) = commit.filter(|commit| Some(*commit) != best)
            && is_ancestor(commit, head)?
        {
            if best.is_some_and(|best| is_ancestor(commit, best).unwrap_or(true)) {
                break;
            }
            best = Some(commit);
        }
    }
    let good = TestedCode::of_commit(
        workspace,
        best.map_or_else(|| ChangeRange::branch_base(workspace, head), Ok)?,
    )?;
    Ok(Some(good).filter(|good| good.tree != subject.tree))
}
