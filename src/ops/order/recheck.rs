//! Makes sure that a run's verdict is the runner's, and not the work of our order or selection.
//!
//! Doubtful tests are rerun in the runner's own order. Where that changes an outcome, the run is
//! made again with the suites that the test needs left to the runner, and those are remembered.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use super::selection::SelectionRules;
use crate::domain::text::pluralize;
use crate::domain::{Job, Outcome, Result, TestId};
use crate::language::runner::{FinishedRun, RunOptions, RunPlan};
use crate::store::{Record, RunOrigin};
use crate::test_order::doubts::{self, Difference, Doubt, DoubtReason, PastRun};
use crate::test_order::rerun_scope::{RerunScope, exact_scope, first_scope};
use crate::workspace::Workspace;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec};

/// A test's last outcome is sought in at most this many runs.
const PAST_RUNS: usize = 16;

/// The run that stands.
pub struct RecheckedRun {
    pub finished: FinishedRun,
    /// The plan that it followed.
    pub last_plan: RunPlan,
    /// The tests that had another outcome in our order than in the runner's.
    pub order_dependent: Vec<TestId>,
}

/// Takes the run that `spec` has just given, and gives it back unless a rerun overturns it.
pub fn in_runner_order(
    workspace: &Workspace,
    runner: &mut RecordingRunner,
    spec: &RunSpec,
    rules: SelectionRules,
    finished: FinishedRun,
    job: &Job,
) -> Result<RecheckedRun> {
    let was_recalled = runner.run_count == 0;
    let record = Record::open(&workspace.state_dir)?;
    let mut recheck = Recheck {
        runner,
        spec: spec.clone(),
        is_in_a_hurry: rules.affected_only || rules.budget.is_some(),
        job,
        record,
        finished,
        settled: HashSet::new(),
        order_dependent: Vec::new(),
        notes: Vec::new(),
    };
    // Whoever watches the output, or sits in the debugger, does not want it all a second time.
    let is_watched = recheck.finished.used_terminal || spec.plan.options.shows_output;
    if spec.plan.interferes() && !was_recalled && !is_watched {
        let past = past_runs(&recheck.record, recheck.finished.stored_as)?;
        // A run that replaces another has a new order, and may get further.
        while recheck.settle_doubts(&past)? {}
    }
    recheck.finished.notes.append(&mut recheck.notes);
    Ok(RecheckedRun {
        finished: recheck.finished,
        last_plan: recheck.spec.plan,
        order_dependent: recheck.order_dependent,
    })
}

/// The runs before this one, newest first, back to the last one of all the tests.
fn past_runs(record: &Record, this_run: Option<i64>) -> Result<Vec<PastRun>> {
    let mut runs = record.runs()?;
    runs.retain(|run| run.has_automated_results() && Some(run.id) != this_run);
    let mut past = Vec::new();
    for run in runs.iter().take(PAST_RUNS) {
        past.push(PastRun {
            results: record.results(run.id)?,
            is_full_run: run.is_complete(),
        });
        if run.is_complete() {
            break;
        }
    }
    Ok(past)
}

/// The run that stands so far, with its spec, and what has been found out about it.
struct Recheck<'a, 'runner> {
    runner: &'a mut RecordingRunner<'runner>,
    spec: RunSpec,
    is_in_a_hurry: bool,
    job: &'a Job,
    record: Record,
    finished: FinishedRun,
    /// The tests that have been rerun already.
    settled: HashSet<TestId>,
    order_dependent: Vec<TestId>,
    notes: Vec<String>,
}

impl Recheck<'_, '_> {
    /// Says whether the run was replaced.
    fn settle_doubts(&mut self, past: &[PastRun]) -> Result<bool> {
        let mut doubts = doubts::find_doubts(&self.finished, past);
        doubts.retain(|doubt| !self.settled.contains(&doubt.test));
        if doubts.is_empty() || self.finished.broken.is_some() {
            return Ok(false);
        }
        self.settled
            .extend(doubts.iter().map(|doubt| doubt.test.clone()));
        let Some(reference) = self.rerun_in_runner_order(&doubts, past)? else {
            return Ok(false);
        };
        let differences = doubts::differences(&self.finished, &reference);
        let is_replaced = !differences.is_empty() && self.failures_recur(&differences)?;
        if is_replaced {
            self.run_again_with_needed_suites(&differences, &reference)?;
        }
        self.take_over_failures(reference)?;
        Ok(is_replaced)
    }

    /// Gives a run whose outcomes are the runner's own, unless less was enough to end the doubts.
    fn rerun_in_runner_order(
        &mut self,
        doubts: &[Doubt],
        past: &[PastRun],
    ) -> Result<Option<FinishedRun>> {
        let doubted = || doubts.iter().map(|doubt| &doubt.test);
        if self.is_out_of_time() {
            self.note_lack_of_time(doubts);
            return Ok(None);
        }
        self.job.announce(&announcement(doubts));
        let scope = first_scope(&self.finished, doubts, past, self.is_in_a_hurry);
        if scope.suites.is_some() && self.spec.only.is_none() {
            let narrow_run = self.rerun(&scope)?;
            let differences = doubts::differences(&self.finished, &narrow_run);
            let is_doubted = |difference: &Difference| self.settled.contains(&difference.test);
            if !differences.iter().any(is_doubted) {
                if scope.leaves_verdict_open {
                    let note = "only their own suites were rerun; \
                        `forewarn test` also shows whether they need a test of another";
                    self.notes.push(note.into());
                }
                self.note_lack_of_time(doubts);
                return Ok(None);
            }
        }
        let reference = self.rerun(&exact_scope(&self.finished, doubted()))?;
        self.note_lack_of_time(doubts);
        Ok(Some(reference))
    }

    fn rerun(&mut self, scope: &RerunScope) -> Result<FinishedRun> {
        let mut spec = self.probe(RunPlan {
            leave_out: scope.leave_out.clone(),
            keeps_order: true,
            options: RunOptions {
                keyword: self.spec.plan.options.keyword.clone(),
                ..RunOptions::default()
            },
            ..RunPlan::default()
        });
        if let Some(suites) = &scope.suites {
            spec.only = Some(suites.iter().cloned().map(TestId).collect());
        }
        let job = self.job.prefixed("in the runner's order: ".into());
        self.runner.run(&spec, &job)
    }

    fn probe(&self, plan: RunPlan) -> RunSpec {
        RunSpec {
            origin: RunOrigin::Probe,
            plan,
            measures_coverage: false,
            ..self.spec.clone()
        }
    }

    /// A flaky test passes on a rerun too. The order is to blame only if ours fails it once more.
    fn failures_recur(&mut self, differences: &[Difference]) -> Result<bool> {
        let cured: Vec<_> = differences
            .iter()
            .filter(|difference| difference.in_our_order == Outcome::Fail)
            .map(|difference| &difference.test)
            .collect();
        let order = doubts::order_of(&self.finished);
        let Some(last) = order.iter().rposition(|test| cured.contains(test)) else {
            return Ok(true);
        };
        let mut plan = self.spec.plan.clone();
        plan.leave_out
            .extend(order[last + 1..].iter().copied().cloned());
        let job = self.job.prefixed("in forewarn's order again: ".into());
        let repeat = self.runner.run(&self.probe(plan), &job)?;

        let outcomes = doubts::outcomes(&repeat);
        let mut all_recur = true;
        for test in cured {
            if outcomes.get(test) != Some(&Outcome::Fail) {
                all_recur = false;
                self.notes.push(format!(
                    "{test} did not fail again in either order, so it may be flaky, \
                     or disturbed by being traced"
                ));
            }
        }
        Ok(all_recur)
    }

    /// Tries the tests' own suites first, and then all the suites that the runner puts before them.
    fn run_again_with_needed_suites(
        &mut self,
        differences: &[Difference],
        reference: &FinishedRun,
    ) -> Result<()> {
        let own_order = doubts::order_of(reference);
        for takes_earlier_suites in [false, true] {
            let mut needs = Vec::new();
            for Difference { test, .. } in differences {
                let mut suites = BTreeSet::from([test.suite().to_owned()]);
                if takes_earlier_suites {
                    let earlier = own_order.iter().take_while(|other| **other != test);
                    suites.extend(earlier.map(|other| other.suite().to_owned()));
                }
                self.spec.plan.leave_to_runner(&suites);
                needs.push(suites);
            }
            if self.is_out_of_time() {
                break;
            }
            self.discredit_run()?;
            self.finished = self.runner.run(&self.spec, self.job)?;

            let remaining = doubts::differences(&self.finished, reference);
            if remaining.is_empty() || takes_earlier_suites {
                for (difference, suites) in differences.iter().zip(&needs) {
                    if remaining.iter().all(|other| other.test != difference.test) {
                        self.remember(difference, suites)?;
                    }
                }
                break;
            }
        }
        Ok(())
    }

    fn remember(&mut self, difference: &Difference, suites: &BTreeSet<String>) -> Result<()> {
        self.record.add_order_dependence(&difference.test, suites)?;
        self.order_dependent.push(difference.test.clone());
        self.notes.push(format!(
            "{} depends on other tests: it {} in forewarn's order and {} in the runner's own, \
             which is kept for it from now on",
            difference.test,
            in_words(difference.in_our_order),
            in_words(difference.in_runner_order),
        ));
        Ok(())
    }

    /// A run cannot be green once the runner has failed a test in its own order. A shard answers
    /// only for its own tests.
    fn take_over_failures(&mut self, reference: FinishedRun) -> Result<()> {
        if !self.finished.is_green() {
            return Ok(());
        }
        for failure in reference.observations.results {
            if failure.is_failure() && self.spec.plan.is_in_shard(&failure.id) {
                self.discredit_run()?;
                self.notes.push(format!(
                    "{} failed in the rerun in the runner's own order",
                    failure.id
                ));
                let results = &mut self.finished.observations.results;
                results.retain(|result| result.id != failure.id);
                results.push(failure);
            }
        }
        Ok(())
    }

    fn discredit_run(&mut self) -> Result<()> {
        match self.finished.stored_as.take() {
            Some(run) => self.record.discredit_run(run),
            None => Ok(()),
        }
    }

    fn is_out_of_time(&self) -> bool {
        let deadline = self.spec.deadline;
        deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn note_lack_of_time(&mut self, doubts: &[Doubt]) {
        if self.is_out_of_time() {
            self.notes.push(format!(
                "the budget left no time to check {} in the runner's own order",
                pluralize(doubts.len(), "test")
            ));
        }
    }
}

/// Names a failure if there is one, so that the user can start on it while the rerun goes on.
fn announcement(doubts: &[Doubt]) -> String {
    let failure = doubts
        .iter()
        .find(|doubt| doubt.reason == DoubtReason::Failed);
    let doubt = failure.unwrap_or(&doubts[0]);
    let outcome = match doubt.reason {
        DoubtReason::Failed => "failed",
        DoubtReason::Skipped { .. } => "was skipped",
        DoubtReason::PassedWithout(_) => "no longer fails",
    };
    format!(
        "{} {outcome}; checking {} in the runner's own order",
        doubt.test,
        pluralize(doubts.len(), "test")
    )
}

fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => "passes",
        Outcome::Fail => "fails",
        Outcome::Skip => "is skipped",
    }
}
