//! Manual plans: no code to look at, only the tests' scripts and the commits' words.

use std::path::Path;

use super::{Ordering, Question, history};
use crate::domain::{Job, Observations, Outcome, Result, TestId, TestResult};
use crate::reports::manual::read_plan;
use crate::store::{Record, RunConditions, RunOrigin};
use crate::test_order::Candidate;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::recording_runner::TestedCode;

/// The recipe of a run that is made tick by tick.
const TICKED: u64 = 1;

pub(super) fn order(
    workspace: &Workspace,
    plan: &Path,
    mut span: ChangeRange,
    question: &Question,
    job: &Job,
) -> Result<Ordering> {
    let (scripts, history) = (read_plan(plan)?, history::catch_up(workspace, job)?.history);
    // Manual tests are mostly run on the main branch, where the change is what came since they last were.
    if let Some(head) = workspace
        .repository
        .head
        .filter(|head| question.range.is_none() && span.base == Some(*head))
    {
        let runs = Record::open_if_present(&workspace.state_dir)?
            .map_or(Ok(Vec::new()), |record| record.runs())?;
        let tested = runs
            .iter()
            .filter(|run| run.conditions.origin == RunOrigin::Manual)
            .filter_map(|run| run.conditions.commit)
            .find(|commit| *commit != head);
        span = tested
            .and_then(|base| ChangeRange::between(workspace, Some(base), Some(head)).ok())
            .map_or_else(|| ChangeRange::of_commit(workspace, head), Ok)?;
    }
    let text = |test: &crate::reports::manual::ManualTest| {
        format!("{}\n{}\n{}", test.title, test.steps, test.other_text)
    };
    let candidates: Vec<_> = scripts
        .iter()
        .map(|test| Candidate::new(test.id.clone(), text(test)))
        .collect();
    let change = super::change_text(workspace, &span)?;
    let tests = super::ranked(
        &history,
        &change,
        &candidates,
        question.settings,
        &mut workspace.backend(job),
        |test, index| {
            (test.manual, test.affected) = (Some(scripts[index].clone().into()), true);
        },
    )?;
    Ok(Ordering {
        tests,
        all_affected: None,
        history,
    })
}

/// Records what a tester found. Ticks on one commit, less than an hour apart, form one run, so a second tick corrects the first.
pub fn tick(workspace: &Workspace, test: &TestId, outcome: Outcome) -> Result<()> {
    let setting = TestedCode::of_commit(workspace, workspace.repository.require_head()?)?
        .setting(RunOrigin::Manual);
    let record = Record::open(&workspace.state_dir)?;
    let runs = record.runs()?;
    let is_open = |run: &&crate::store::StoredRun| {
        run.conditions.origin == RunOrigin::Manual
            && run.conditions.environment_hash == TICKED
            && run.conditions.commit == setting.commit
            && setting.recorded_at - run.conditions.recorded_at < 3600
    };
    let open = runs.first().filter(is_open).map(|run| run.id);
    let mut results = open.map_or(Ok(Vec::new()), |run| record.results(run))?;
    results.retain(|result| result.id != *test);
    results.push(TestResult::new(test.clone(), outcome, 0.0));
    record
        .put_run(
            open,
            &RunConditions {
                environment_hash: TICKED,
                ..setting
            },
            &Observations {
                results,
                ..Observations::default()
            },
            &[],
        )
        .map(drop)
}
