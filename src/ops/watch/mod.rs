//! `test --watch`: on each save, runs the last failures and the tests that the edit can affect.

mod saves;

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use super::test::{self, TestRequest, TestRunReport};
use super::triage::{self, ConfirmRequest, Findings, Suspect};
use crate::domain::{Job, Result, TestResult};
use crate::workspace::{TestedCode, Workspace};
use saves::SaveWatcher;

/// How often to look whether a run has ended, or has had a failure.
const WAIT_WHILE_RUNNING: Duration = Duration::from_millis(10);
/// How often to look whether the job has been cancelled. A save is noticed at once.
const WAIT_WHILE_IDLE: Duration = Duration::from_millis(250);
/// The next save ends a search for a cause sooner.
const CAUSE_BUDGET: Duration = Duration::from_secs(120);

pub enum WatchEvent {
    /// A run starts, and takes the place of any that had not finished.
    Started,
    /// A test has ended. Its outcome may yet be overturned by a rerun.
    Result(TestResult),
    /// The run's first failure, with the method that is likeliest to be behind it.
    FirstFailure(TestResult, Option<Box<Suspect>>),
    Finished(Result<Box<TestRunReport>>),
    /// The search for the cause of the last run's failures has come to its end.
    Explained(Box<Findings>),
}

/// Goes on until the job is cancelled. It starts with a run, as if something had been saved.
pub fn watch(
    workspace: &Workspace,
    request: &TestRequest,
    seeks_causes: bool,
    job: &Job,
    on_event: &mut dyn FnMut(WatchEvent) -> Result<()>,
) -> Result<()> {
    let mut request = request.clone();
    request.selection_rules.affected_only = true;
    request.is_since_last_run = request.since.is_none();
    let mut watch = Watch {
        saves: SaveWatcher::start(workspace)?,
        workspace: workspace.clone(),
        last_green: None,
        seeks_causes,
        job,
        on_event,
    };
    loop {
        let was_overtaken = watch.run(&request)?;
        while !was_overtaken && !watch.saves.wait_while_idle(WAIT_WHILE_IDLE)? {
            job.check_cancelled()?;
        }
        // The user may have committed, or changed the branch.
        watch.workspace.repository = workspace.reopen()?.repository;
    }
}

struct Watch<'a> {
    workspace: Workspace,
    saves: SaveWatcher,
    /// The code of the latest run in which nothing failed. Suspects are sought in what changed since.
    last_green: Option<TestedCode>,
    seeks_causes: bool,
    job: &'a Job,
    on_event: &'a mut dyn FnMut(WatchEvent) -> Result<()>,
}

impl Watch<'_> {
    /// Says whether a save put an end to the run.
    fn run(&mut self, request: &TestRequest) -> Result<bool> {
        (self.on_event)(WatchEvent::Started)?;
        let (sender, results) = mpsc::channel();
        let run_job = self.job.cancelled_apart().sending_results_to(sender);
        let workspace = self.workspace.clone();
        let (was_overtaken, report) = thread::scope(|scope| {
            let run = scope.spawn(|| test::run(&workspace, request, &run_job));
            let was_overtaken = self.follow(&run, &results);
            run_job.cancel();
            (was_overtaken, run.join().expect("the run does not panic"))
        });
        if was_overtaken? {
            return Ok(true);
        }
        let mut unexplained = None;
        if let Ok(report) = &report {
            let results = report.finished.observations.results.iter();
            let failures: Vec<_> = results.filter(|it| it.is_failure()).cloned().collect();
            if report.finished.is_green() {
                self.last_green = Some(report.code);
            } else if self.seeks_causes && !failures.is_empty() {
                unexplained = Some((failures, report.code));
            }
        }
        (self.on_event)(WatchEvent::Finished(report.map(Box::new)))?;
        if self.saves.end_run()? {
            return Ok(true);
        }
        match unexplained {
            Some((failures, code)) => self.seek_cause(failures, code, &request.arguments),
            None => Ok(false),
        }
    }

    /// Says whether a save put an end to the search.
    fn seek_cause(
        &mut self,
        failures: Vec<TestResult>,
        failing_code: TestedCode,
        arguments: &[String],
    ) -> Result<bool> {
        let workspace = &self.workspace;
        let last_green = self.last_green;
        let search_job = Job::default();
        let search = || -> Result<Findings> {
            let mut findings = rank(workspace, failures, failing_code, last_green)?;
            findings.runner_arguments = arguments.into();
            let request = ConfirmRequest {
                budget: CAUSE_BUDGET,
                only_site: None,
            };
            triage::confirm(workspace, &mut findings, request, &search_job)?;
            Ok(findings)
        };
        let (was_overtaken, findings) = thread::scope(|scope| {
            let search = scope.spawn(search);
            let was_overtaken = wait_for_end_or_save(&search, &mut self.saves, self.job);
            search_job.cancel();
            (
                was_overtaken,
                search.join().expect("the search does not panic"),
            )
        });
        if was_overtaken? {
            return Ok(true);
        }
        // Nobody asked for the search, so its trouble must not end the watch.
        if let Ok(findings) = findings {
            (self.on_event)(WatchEvent::Explained(Box::new(findings)))?;
        }
        Ok(false)
    }

    /// Passes results on until the run ends, and says whether a save came first.
    fn follow<T>(
        &mut self,
        run: &ScopedJoinHandle<T>,
        results: &Receiver<TestResult>,
    ) -> Result<bool> {
        let mut has_shown_failure = false;
        loop {
            let has_ended = run.is_finished();
            self.job.check_cancelled()?;
            for result in results.try_iter() {
                if result.is_failure() && !has_shown_failure {
                    has_shown_failure = true;
                    // The failure is worth showing even if nothing can be said of its cause.
                    let suspect = self.top_suspect(&result).ok().flatten();
                    let event = WatchEvent::FirstFailure(result.clone(), suspect.map(Box::new));
                    (self.on_event)(event)?;
                }
                (self.on_event)(WatchEvent::Result(result))?;
            }
            if has_ended {
                return Ok(false);
            }
            if self.saves.wait_while_running(WAIT_WHILE_RUNNING)? {
                return Ok(true);
            }
        }
    }

    /// This run's coverage is not stored yet, so the ranking rests on the trace and the change.
    fn top_suspect(&self, failure: &TestResult) -> Result<Option<Suspect>> {
        let workspace = &self.workspace;
        let failing_code = TestedCode::resolve(workspace, None)?;
        let failures = vec![failure.clone()];
        let findings = rank(workspace, failures, failing_code, self.last_green)?;
        Ok(findings.suspects.into_iter().next())
    }
}

/// Ranks from the record, running nothing.
fn rank(
    workspace: &Workspace,
    failures: Vec<TestResult>,
    failing_code: TestedCode,
    last_green: Option<TestedCode>,
) -> Result<Findings> {
    let good_code = match last_green {
        Some(code) => Some(code),
        None => triage::good_commit_on_record(workspace, failing_code, &failures)?,
    };
    let quiet_job = Job::default();
    triage::of_failures(workspace, failures, failing_code, good_code, &quiet_job)
}

/// Says whether a save came first.
fn wait_for_end_or_save<T>(
    work: &ScopedJoinHandle<T>,
    saves: &mut SaveWatcher,
    job: &Job,
) -> Result<bool> {
    while !work.is_finished() {
        job.check_cancelled()?;
        if saves.wait_while_idle(WAIT_WHILE_RUNNING)? {
            return Ok(true);
        }
    }
    Ok(false)
}
