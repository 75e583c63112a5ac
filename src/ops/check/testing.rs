//! Gets the results of the tests that a change affects, from the record as far as that holds, and
//! tries the failures on the base.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::domain::text::pluralize;
use crate::domain::{Error, ErrorKind, Job, Observations, Result, Role, TestResult};
use crate::git::Sources;
use crate::language::runner::FinishedRun;
use crate::languages::role_of;
use crate::ops::order::{self, InventoryAccuracy, SelectionRules};
use crate::ops::test::{self, TestRequest, TestRunReport};
use crate::store::{Record, RunMark, RunOrigin};
use crate::workspace::known_failures::latest_results_in;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};
use crate::workspace::{ChangeRange, TestedCode, Workspace, detect_runner};

/// The base gets at least this long, even past the budget, or known failures would pass for new.
const LEAST_TIME_ON_BASE: Duration = Duration::from_secs(15);
/// All the tests count as quick if they take less than this share of the time.
const FULL_RUN_SHARE: f64 = 0.25;

pub(super) struct ChangeTester<'a> {
    pub workspace: &'a Workspace,
    pub range: &'a ChangeRange,
    /// The newer end of the range.
    pub code: TestedCode,
    pub arguments: &'a [String],
    pub job: &'a Job,
}

/// The latest result of each test that has run on the code, and what is missing among those.
#[derive(Default)]
pub(super) struct TestedChange {
    pub observations: Observations,
    /// Some tests have no result, since the change does not reach them.
    pub left_tests_out: bool,
    /// Some affected tests have no result, since the time ran out.
    pub is_unfinished: bool,
    pub broken: Option<Error>,
    pub not_checked: Vec<String>,
}

impl ChangeTester<'_> {
    /// A project with no tests that we could run is no error.
    pub fn why_no_runner(&self) -> Result<Option<String>> {
        let root = self.workspace.repository.root();
        let sources = Sources::of(&self.range.objects, self.code.tree, root)?;
        match detect_runner(&self.workspace.config.test, &sources, root) {
            Err(error) if error.kind == ErrorKind::Input => Ok(Some(error.one_line())),
            _ => Ok(None),
        }
    }

    /// There is none before the first commit, or if nothing has changed.
    pub fn base_code(&self) -> Option<TestedCode> {
        if self.range.old_tree == self.code.tree {
            return None;
        }
        Some(TestedCode {
            tree: self.range.old_tree,
            commit: Some(self.range.base?),
            has_uncommitted_work: false,
        })
    }

    pub fn run_affected_tests(&self, deadline: Instant) -> Result<TestedChange> {
        let record = Record::open(&self.workspace.state_dir)?;
        let mut runs =
            order::runs_that_still_hold(self.workspace, &record, self.range, self.arguments)?;
        // Other arguments may have picked other tests.
        runs.retain(|run| run.conditions.arguments == self.arguments);
        let stored = latest_results_in(&record, &runs)?;
        let has_full_run = runs.iter().any(|run| run.conditions.is_full_run);
        let was_checked = self.arguments.is_empty()
            && record.has_check(self.code.tree, Some(self.range.old_tree))?;

        let mut tested = TestedChange::default();
        if has_full_run || (was_checked && self.covers_affected_tests(&stored)?) {
            tested.observations.results = stored;
            tested.left_tests_out = !has_full_run;
            return Ok(tested);
        }

        // A run can be red though its tests pass, so only the passes of a sound check are taken over.
        let unbroken = record.runs_marked(RunMark::Unbroken)?;
        runs.retain(|run| unbroken.contains(&run.id));
        let mut taken_over = latest_results_in(&record, &runs)?;
        let stored_failures: Vec<_> = stored.into_iter().filter(TestResult::is_failure).collect();
        taken_over.retain(|result| {
            !result.is_failure()
                && stored_failures
                    .iter()
                    .all(|failure| failure.id != result.id)
        });

        let mut request = self.request(&taken_over, deadline)?;
        if self.is_full_run_worthwhile(&record, deadline)? {
            request.selection_rules.affected_only = false;
        }
        let report = test::run(self.workspace, &request, self.job)?;
        tested.left_tests_out = report.unaffected_count > 0;
        let finished = &report.finished;
        for note in finished.notes.iter().chain(&finished.disagreements) {
            self.job.announce(note);
        }
        if let Some(gap) = gap_in(&report) {
            tested.not_checked.push(gap);
            tested.is_unfinished = !report.over_budget.is_empty() || finished.cut_short;
            // They stand until their tests get a turn.
            taken_over.extend(stored_failures);
        }
        if finished.broken.is_none() {
            self.remember(&record, finished, tested.not_checked.is_empty())?;
        }
        tested.broken = report.finished.broken;
        tested.observations.results = report.finished.observations.results;
        tested.observations.fill_from(Observations {
            results: taken_over,
            ..Observations::default()
        });
        if tested.is_unfinished && tested.observations.results.is_empty() {
            let error = Error::environment("the budget ran out before any test had ended");
            tested.broken =
                Some(error.hint("raise --budget, or run `forewarn test`, which has none"));
        }
        Ok(tested)
    }

    /// An edited test can leave state behind that fails a later one, which no selection sees. So
    /// after such an edit all the tests run, if they are quick.
    fn is_full_run_worthwhile(&self, record: &Record, deadline: Instant) -> Result<bool> {
        let objects = self.range.objects.open()?;
        let changes = objects.changes_without_renames(self.range.old_tree, self.code.tree)?;
        if changes
            .iter()
            .all(|change| role_of(change.path()) != Role::Test)
        {
            return Ok(false);
        }
        let Some(full_run) = record.runs()?.into_iter().find(|run| run.is_complete()) else {
            return Ok(false);
        };
        let seconds: f64 = record
            .results(full_run.id)?
            .iter()
            .map(|test| test.seconds)
            .sum();
        let time_left = deadline.saturating_duration_since(Instant::now());
        Ok(seconds < time_left.as_secs_f64() * FULL_RUN_SHARE)
    }

    /// Puts a run in which nothing broke on record as a part of a check, or as the end of one.
    fn remember(
        &self,
        record: &Record,
        finished: &FinishedRun,
        ran_all_affected: bool,
    ) -> Result<()> {
        match finished.stored_as {
            Some(run) => record.mark_run(run, RunMark::Unbroken)?,
            None if finished.observations.results.is_empty() => {}
            // Files changed while the tests ran, so the results belong to no tree.
            None => return Ok(()),
        }
        if ran_all_affected && self.arguments.is_empty() {
            record.add_check(self.code.tree, self.range.old_tree)?;
        }
        Ok(())
    }

    /// Something outside the tree may have changed since the last check, and have affected a test
    /// that it left out. A test that has never had a result is one that the runner passes over.
    fn covers_affected_tests(&self, results: &[TestResult]) -> Result<bool> {
        let test_order = order::tests_of_range(
            self.workspace,
            self.range,
            self.arguments,
            Default::default(),
            InventoryAccuracy::Exact,
            self.job,
        )?;
        let with_result: HashSet<_> = results.iter().map(|result| &result.id).collect();
        let mut affected = test_order.tests.iter().filter(|test| test.affected);
        Ok(!test_order.tests.is_empty()
            && affected
                .all(|test| with_result.contains(&test.id) || test.recent_outcomes.is_empty()))
    }

    fn request(&self, passed: &[TestResult], deadline: Instant) -> Result<TestRequest> {
        // The user's own checkout has the ignored files and the build's output, so it serves if it
        // holds the same code.
        let mut revision = self.range.tip.map(|tip| tip.to_string());
        if revision.is_some() && TestedCode::resolve(self.workspace, None)? == self.code {
            revision = None;
        }
        Ok(TestRequest {
            revision,
            since: self.range.base.map(|base| base.to_string()),
            arguments: self.arguments.to_vec(),
            selection_rules: SelectionRules {
                affected_only: true,
                budget: Some(deadline.saturating_duration_since(Instant::now())),
                shard: None,
            },
            already_passed: passed.iter().map(|result| result.id.clone()).collect(),
            ..TestRequest::default()
        })
    }

    /// A stored run of the base counts only if it had the same environment as a run would now.
    pub fn try_on_base(
        &self,
        failures: &[TestResult],
        deadline: Instant,
    ) -> Result<Vec<TestResult>> {
        let Some(base) = self.base_code() else {
            return Ok(Vec::new());
        };
        if failures.is_empty() {
            return Ok(Vec::new());
        }
        let mut ids: Vec<_> = failures.iter().map(|test| test.id.clone()).collect();
        ids.sort();
        let spec = RunSpec {
            only: Some(ids),
            measures_coverage: false,
            deadline: Some(deadline.max(Instant::now() + LEAST_TIME_ON_BASE)),
            ..RunSpec::on(base, RunOrigin::Probe)
        };
        let job = self.job.prefixed("on the base: ".into());
        let mut runner = RecordingRunner::open(self.workspace, self.code, self.arguments)?;
        let finished = runner.recall_or_run(&spec, &job)?.or_broken()?;
        if finished.cut_short && finished.observations.results.is_empty() {
            return Err(Error::environment("the budget ran out"));
        }
        if let Some(run) = finished.stored_as {
            Record::open(&self.workspace.state_dir)?.mark_run(run, RunMark::Base)?;
        }
        Ok(finished.observations.results)
    }
}

/// Says which of the affected tests did not run, unless a broken build explains that.
fn gap_in(report: &TestRunReport) -> Option<String> {
    if report.finished.broken.is_some() {
        return None;
    }
    if let Some(first) = report.over_budget.first() {
        let tests = pluralize(report.over_budget.len(), "affected test");
        return Some(format!(
            "{tests} that the budget had no room for, starting with {first}; \
             another check goes on with them, and `forewarn test` runs them all"
        ));
    }
    if report.finished.cut_short {
        return Some("some of the tests, since the run ended early".into());
    }
    if report
        .finished
        .own_order
        .as_ref()
        .is_some_and(Vec::is_empty)
    {
        return Some("tests: the runner found none".into());
    }
    None
}
