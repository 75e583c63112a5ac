//! Orders a plan of manual tests, and records what a tester found.
//!
//! Manual tests have no code to look at, only their scripts and the words of the commits.

use std::path::Path;

use super::ordered::{OrderedTest, TestOrder};
use crate::domain::{CommitId, Job, Observations, Outcome, Result, TestId, TestResult};
use crate::reports::manual::{ManualTest, read_plan};
use crate::store::{Record, RunConditions, RunOrigin, StoredRun};
use crate::test_order::{self, Candidate, OrderSettings};
use crate::workspace::{ChangeRange, TestedCode, Workspace, change_text, test_history};

/// A run that a tester makes one outcome at a time has this in place of an environment's hash.
const HAND_ENTERED_HASH: u64 = 1;

/// Outcomes that are entered less than this far apart, on one commit, form one run.
const SAME_RUN_SECONDS: i64 = 3600;

/// Orders the tests of the plan at this path. Unless the user named the range, it may be widened.
pub(super) fn order_plan(
    workspace: &Workspace,
    plan_path: &Path,
    mut range: ChangeRange,
    range_is_named: bool,
    settings: OrderSettings,
    job: &Job,
) -> Result<TestOrder> {
    let plan = read_plan(plan_path)?;
    let history = test_history::update_test_history(workspace, job)?.history;
    if let Some(head) = workspace.repository.head
        && range.base == Some(head)
        && !range_is_named
    {
        range = changes_since_last_tested(workspace, head)?;
    }
    let candidates: Vec<_> = plan.iter().map(to_candidate).collect();
    let change = change_text::messages_and_paths(workspace, &range)?;
    let backend = &mut workspace.backend(job);

    let mut tests = Vec::new();
    for ranked in test_order::rank(&history, &change, &candidates, settings, backend)? {
        let index = ranked.candidate;
        tests.push(OrderedTest {
            affected: true,
            manual: Some(Box::new(plan[index].clone())),
            ..OrderedTest::new(ranked, &candidates[index], &history)
        });
    }
    Ok(TestOrder {
        tests,
        why_all_affected: None,
        history,
    })
}

fn to_candidate(test: &ManualTest) -> Candidate {
    let text = format!("{}\n{}\n{}", test.title, test.steps, test.other_text);
    Candidate::new(test.id.clone(), text, Vec::new())
}

/// Manual tests are mostly run on the main branch, where the change is what came since they last
/// were. If that is not known, it is the newest commit.
fn changes_since_last_tested(workspace: &Workspace, head: CommitId) -> Result<ChangeRange> {
    let runs = match Record::open_if_present(&workspace.state_dir)? {
        Some(record) => record.runs()?,
        None => Vec::new(),
    };
    let last_tested = runs
        .iter()
        .filter(|run| run.conditions.origin == RunOrigin::Manual)
        .filter_map(|run| run.conditions.commit)
        .find(|&commit| commit != head);
    if last_tested.is_some()
        && let Ok(range) = ChangeRange::between(workspace, last_tested, Some(head))
    {
        return Ok(range);
    }
    ChangeRange::of_commit(workspace, head)
}

/// Records the outcome that a tester found. Entering a test again in the same run corrects it.
pub fn record_outcome(workspace: &Workspace, test: &TestId, outcome: Outcome) -> Result<()> {
    let head = TestedCode::of_commit(workspace, workspace.repository.require_head()?)?;
    let conditions = RunConditions {
        environment_hash: HAND_ENTERED_HASH,
        ..head.partial_run_conditions(RunOrigin::Manual)
    };
    let record = Record::open(&workspace.state_dir)?;
    let mut observations = Observations::default();
    let mut continued_run = None;
    if let Some(newest) = record.runs()?.first()
        && is_continued_by(newest, &conditions)
    {
        continued_run = Some(newest.id);
        observations.results = record.results(newest.id)?;
    }
    let results = &mut observations.results;
    results.retain(|result| result.id != *test);
    results.push(TestResult::new(test.clone(), outcome, 0.0));
    record.add_run_replacing(continued_run, &conditions, &observations, &[])?;
    Ok(())
}

fn is_continued_by(run: &StoredRun, entry: &RunConditions) -> bool {
    let earlier = &run.conditions;
    earlier.origin == RunOrigin::Manual
        && earlier.environment_hash == HAND_ENTERED_HASH
        && earlier.commit == entry.commit
        && entry.recorded_at - earlier.recorded_at < SAME_RUN_SECONDS
}
