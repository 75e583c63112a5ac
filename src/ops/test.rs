//! Runs the tests that the user asked for, in the order and within the limits that they chose.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::order::recheck::{self, RecheckedRun};
use super::order::{self, SelectedTests, SelectionRules, audit, loading, named, remembered};
use crate::domain::text::pluralize;
use crate::domain::{ErrorKind, Job, Outcome, Result, TestId, TestResult};
use crate::language::runner::{FinishedRun, RunOptions, RunPlan};
use crate::languages::{file_defines, test_is_named};
use crate::store::{Record, RunOrigin};
use crate::test_order::OrderSettings;
use crate::workspace::known_failures::{BaseFailures, latest_failures_in};
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{ChangeRange, TestedCode, Workspace};

/// What to test, and how. The default is all the tests of the working tree.
#[derive(Default, Clone)]
pub struct TestRequest {
    /// A commit to test in a scratch checkout, in place of the working tree.
    pub revision: Option<String>,
    /// Where the change starts, in place of the merge base.
    pub since: Option<String>,
    /// These are passed on to the runner.
    pub arguments: Vec<String>,
    /// The change starts at the code that was tested last, wherever the branch starts.
    pub is_since_last_run: bool,
    /// Runs only these tests, suites, files or folders. A class may lack its package.
    pub only: Option<Vec<TestId>>,
    pub options: RunOptions,
    /// The results of an equal run on record will do.
    pub may_use_stored_results: bool,
    /// Which tests may be left out.
    pub selection_rules: SelectionRules,
    /// How the tests are ordered.
    pub settings: OrderSettings,
    pub keeps_runner_order: bool,
    /// Suites run in the integration order of their classes, and not the likeliest to fail first.
    pub follows_integration_order: bool,
    /// These count as unaffected, since they have passed on this very code.
    pub already_passed: HashSet<TestId>,
}

/// The run, and what it left out.
pub struct TestRunReport {
    pub finished: FinishedRun,
    pub code: TestedCode,
    /// How long the user waited.
    pub duration: Duration,
    /// How many tests were left out because the change cannot matter to them.
    pub unaffected_count: usize,
    /// The tests that were left out for lack of time, the likeliest to fail first.
    pub over_budget: Vec<TestId>,
    /// The tests that this run found to have another outcome in our order than in the runner's.
    pub order_dependent: Vec<TestId>,
    /// Why every test ran, though only the affected ones were asked for.
    pub why_all: Option<String>,
    /// The tests that failed in this run of all of them, and that `--affected` would have left out.
    pub missed_by_affected: Vec<TestId>,
    /// The failing tests that, by the record, fail on the base too.
    pub known_failures: Vec<TestId>,
}

/// What was decided before the run.
#[derive(Default)]
struct Choice {
    selected: SelectedTests,
    /// The request's choice of tests, in the terms that runners understand.
    only: Option<Vec<TestId>>,
    /// The tests that `--affected` leaves out, whether or not it was asked for.
    unaffected: HashSet<TestId>,
    base_failures: BaseFailures,
}

pub fn run(workspace: &Workspace, request: &TestRequest, job: &Job) -> Result<TestRunReport> {
    let started = Instant::now();
    let deadline = request
        .selection_rules
        .budget
        .and_then(|budget| Instant::now().checked_add(budget));
    let code = TestedCode::resolve(workspace, request.revision.as_deref())?;
    let mut runner = RecordingRunner::open(workspace, code, &request.arguments)?;
    // A run that the user takes part in is not repeated, so its order must be beyond doubt.
    let is_watched = request.options.shows_output
        || request.options.debugs_failures
        || runner.arguments_need_terminal();
    let request = &TestRequest {
        keeps_runner_order: request.keeps_runner_order || is_watched,
        ..request.clone()
    };
    let choice = match choose_tests(workspace, code, request, job) {
        Ok(choice) => choice,
        // Old files that a clone lacks must not keep its tests from running. A shard cannot fall
        // back like this, since every shard would then run every test.
        Err(error)
            if error.kind == ErrorKind::Environment && request.selection_rules.shard.is_none() =>
        {
            job.announce(&format!(
                "all tests run, in their own order: {}",
                error.message
            ));
            let mut choice = Choice {
                only: request.only.clone(),
                ..Choice::default()
            };
            if request.selection_rules.affected_only {
                choice.selected.why_all = Some(error.message);
            }
            choice
        }
        Err(error) => return Err(error),
    };
    let chosen = choice.selected;

    let mut spec = RunSpec {
        in_place: request.revision.is_none() && workspace.repository.work_tree.is_some(),
        only: choice.only,
        plan: chosen.plan.clone(),
        deadline,
        ..RunSpec::on(code, RunOrigin::Test)
    };
    spec.plan.options = request.options.clone();
    remembered::keep_runner_order(workspace, &mut spec.plan)?;
    let first_run = if request.may_use_stored_results {
        runner.recall_or_run(&spec, job)?
    } else {
        runner.run(&spec, job)?
    };
    let rules = request.selection_rules;
    let RecheckedRun {
        mut finished,
        last_plan,
        order_dependent,
    } = recheck::in_runner_order(workspace, &mut runner, &spec, rules, first_run, job)?;
    remembered::hide_borrowed_tests(&chosen.plan, &last_plan, &mut finished);
    let met_every_suite = request.only.is_none() && request.arguments.is_empty();
    if met_every_suite && finished.is_complete() && finished.stored_as.is_some() {
        loading::note_that_all_suites_load(workspace, code.tree);
    }
    let mut missed_by_affected = Vec::new();
    let ran_all_tests = request.only.is_none() && !request.may_leave_tests_out();
    if ran_all_tests && finished.stored_as.is_some() {
        missed_by_affected = audit::audit(workspace, &choice.unaffected, &finished)?;
        finished
            .notes
            .extend(audit::describe_missed(&missed_by_affected));
    }
    let over_budget = match deadline {
        Some(deadline) => tests_over_budget(&finished, &spec.plan, &chosen.wanted, deadline),
        None => Vec::new(),
    };
    Ok(TestRunReport {
        known_failures: choice
            .base_failures
            .known_among(&finished.observations.results),
        unaffected_count: without_those_that_ran(chosen.unaffected, &finished).len(),
        finished,
        code,
        duration: started.elapsed(),
        over_budget,
        order_dependent,
        why_all: chosen.why_all,
        missed_by_affected,
    })
}

/// The newest run of automated tests that the user made or imported.
pub fn latest_run(workspace: &Workspace) -> Result<Option<i64>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(None);
    };
    let runs = record.runs()?;
    Ok(runs
        .iter()
        .find(|run| run.has_automated_results())
        .map(|run| run.id))
}

/// The tests whose latest result is a failure, on whichever code that was.
pub fn last_failures(workspace: &Workspace) -> Result<Vec<TestId>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Vec::new());
    };
    let mut runs = record.runs()?;
    runs.retain(|run| run.has_automated_results());
    let failures = latest_failures_in(&record, &runs)?;
    Ok(failures.into_iter().map(|failure| failure.id).collect())
}

/// Whether some result is of the named test, or of one in the named suite or file. A folder counts
/// as having one if there is any result, since not every id shows its folder.
pub fn has_result(name: &TestId, results: &[TestResult]) -> bool {
    results.iter().any(|result| {
        name.is_folder() || test_is_named(&result.id, &name.0) || file_defines(&name.0, &result.id)
    })
}

/// Orders the tests and leaves out what the request allows.
fn choose_tests(
    workspace: &Workspace,
    code: TestedCode,
    request: &TestRequest,
    job: &Job,
) -> Result<Choice> {
    let mut range = tested_change(workspace, code, request.since.as_deref())?;
    let base_failures = BaseFailures::on_record(workspace, range.old_tree, range.new_tree)?;
    if request.is_since_last_run {
        // An empty range leaves only what changed since each test ran.
        range.base = range.tip;
        range.old_tree = range.new_tree;
    }
    let mut test_order = order::tests_of_range(
        workspace,
        &range,
        &request.arguments,
        request.settings,
        order::InventoryAccuracy::Exact,
        job,
    )?;
    for test in &mut test_order.tests {
        test.affected &= !request.already_passed.contains(&test.id);
    }
    if request.follows_integration_order {
        test_order.follow_integration_order(workspace, &range, job)?;
    }
    let mut selected = test_order.select(workspace, &range, request.selection_rules, job)?;
    let wants_order = workspace.config.test.order || request.follows_integration_order;
    selected.plan.keeps_order = request.keeps_runner_order || !wants_order;
    if selected.plan.keeps_order && !request.may_leave_tests_out() && request.only.is_none() {
        selected = SelectedTests::default();
    }
    let rules = request.selection_rules;
    if rules.affected_only && rules.shard.is_none() && !selected.unaffected.is_empty() {
        selected.plan.all_suites_load = loading::all_suites_load(workspace, &range, job);
    }
    let mut only = None;
    if let Some(names) = &request.only {
        let plan = &mut selected.plan;
        only = Some(named::resolve_names(names, &test_order.tests, plan));
    }

    if let Some(reason) = &selected.why_all {
        job.announce(&format!("every test counts as affected: {reason}"));
    }
    if request.selection_rules.affected_only
        && let Some(unseen) = test_order.describe_unseen()
    {
        job.announce(&unseen);
    }
    Ok(Choice {
        selected,
        unaffected: test_order.unaffected(),
        only,
        base_failures,
    })
}

impl TestRunReport {
    /// Says how many of the failures are new, if any is known.
    pub fn new_and_known(&self) -> Option<String> {
        let known_count = self.known_failures.len();
        if known_count == 0 {
            return None;
        }
        let new_count = self.finished.observations.count(Outcome::Fail) - known_count;
        let new = pluralize(new_count, "new failure");
        Some(format!("{new}, and {known_count} that the base has too"))
    }
}

impl TestRequest {
    pub fn may_leave_tests_out(&self) -> bool {
        self.selection_rules.affected_only
            || self.selection_rules.budget.is_some()
            || self.selection_rules.shard.is_some()
            || self.options.keyword.is_some()
    }
}

/// The change from `since`, or else from the merge base, to the tested code.
fn tested_change(
    workspace: &Workspace,
    code: TestedCode,
    since: Option<&str>,
) -> Result<ChangeRange> {
    let base = match (since, code.commit) {
        (Some(since), _) => Some(workspace.repository.resolve(since)?),
        (None, Some(tip)) => Some(ChangeRange::branch_base(workspace, tip)?),
        (None, None) => None,
    };
    let objects = workspace.objects();
    let old_tree = match base {
        Some(base) => objects.open()?.tree_of(base)?,
        None => objects.empty_tree(),
    };
    Ok(ChangeRange {
        base,
        tip: code.commit,
        old_tree,
        new_tree: code.tree,
        objects,
    })
}

/// The tests that would have run with more time. `wanted` are all of those, in their order.
fn tests_over_budget(
    finished: &FinishedRun,
    plan: &RunPlan,
    wanted: &[TestId],
    deadline: Instant,
) -> Vec<TestId> {
    let ended_before_listing_tests = finished.planned.is_empty() && Instant::now() > deadline;
    let mut tests = finished.planned.clone();
    if ended_before_listing_tests {
        tests.extend_from_slice(wanted);
    } else {
        let had_no_room: HashSet<_> = plan.leave_out.iter().collect();
        tests.extend(
            wanted
                .iter()
                .filter(|test| had_no_room.contains(test))
                .cloned(),
        );
    }
    without_those_that_ran(tests, finished)
}

/// A test that the plan left out still runs if another needs it.
fn without_those_that_ran(mut tests: Vec<TestId>, finished: &FinishedRun) -> Vec<TestId> {
    let mut ran = HashSet::new();
    for result in &finished.observations.results {
        ran.insert(result.id.0.as_str());
        ran.insert(result.id.without_parameters());
    }
    tests.retain(|test| !ran.contains(test.0.as_str()));
    tests
}
