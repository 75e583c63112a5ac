//! The test run that the user has started, with each outcome as it comes in.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};

use super::cleanup;
use super::task::Task;
use crate::domain::{Outcome, Progress, Result, TestId, TestResult};
use crate::ops::Workspace;
use crate::ops::test::{self, TestRequest, TestRunReport};
use crate::ops::triage::Findings;
use crate::ops::view::test_list::name_from_suite;
use crate::ops::watch::{self, WatchEvent};

/// The latest test run, which may still be going.
#[derive(Default)]
pub struct TestRun {
    /// What watching has found of the cause of its last failures, until a tab takes it.
    pub explained: Option<Findings>,
    /// The user has run tests here, and so trusts the repository's code.
    pub has_been_started: bool,
    task: Task<TestRunReport>,
    /// The runs that follow each save. They stand in for `task` while they go on.
    watch: Task<WatchEvent>,
    is_watch_running_tests: bool,
    /// What the watch has to say of its first failure, and of its latest run.
    first_failure: Option<String>,
    watch_summary: Option<Result<TestRunSummary>>,
    top_suspect: Option<String>,
    live_results: Option<Receiver<TestResult>>,
    outcomes: HashMap<TestId, Outcome>,
}

/// What to tell the user about a run that has come to its end.
pub struct TestRunSummary {
    /// How many tests passed, failed and were skipped, in words.
    pub tally: String,
    pub has_failures: bool,
    pub notes: Vec<String>,
}

impl TestRun {
    pub fn start(&mut self, workspace: Workspace, request: TestRequest) {
        self.has_been_started = true;
        let (sender, receiver) = mpsc::channel();
        self.live_results = Some(receiver);
        self.outcomes.clear();
        self.task.queue(move |job| {
            let _guard = cleanup::delay_exit();
            test::run(&workspace, &request, &job.sending_results_to(sender))
        });
    }

    pub fn start_watching(&mut self, workspace: Workspace) {
        self.live_results = None;
        self.watch.queue_streaming(move |job, emit| {
            let _guard = cleanup::delay_exit();
            let seeks_causes = true;
            watch::watch(
                &workspace,
                &TestRequest::default(),
                seeks_causes,
                job,
                &mut |event| {
                    emit(event);
                    Ok(())
                },
            )
        });
    }

    pub fn is_watching(&self) -> bool {
        self.watch.is_running()
    }

    /// This ends the watch too.
    pub fn cancel(&mut self) {
        self.task.cancel();
        self.watch.cancel();
        self.is_watch_running_tests = false;
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running() || self.is_watch_running_tests
    }

    pub fn progress(&self) -> Option<Progress> {
        if self.is_watch_running_tests {
            return self.watch.progress();
        }
        self.task.progress()
    }

    pub fn take_announcement(&self) -> Option<String> {
        let of_watch = || self.watch.take_announcement();
        self.task.take_announcement().or_else(of_watch)
    }

    /// Says once which test of the watch's run failed first, and what may be behind that.
    pub fn take_first_failure(&mut self) -> Option<String> {
        self.first_failure.take()
    }

    /// Takes in what the watch has reported, and says whether there was anything.
    pub fn poll_watch(&mut self) -> bool {
        let was_watching = self.is_watching();
        let events = self.watch.take_results();
        let has_news = !events.is_empty() || was_watching != self.is_watching();
        for event in events {
            match event {
                Ok(WatchEvent::Started) => {
                    self.is_watch_running_tests = true;
                    self.top_suspect = None;
                    self.outcomes.clear();
                }
                Ok(WatchEvent::Result(result)) => self.add_outcome(&result),
                Ok(WatchEvent::FirstFailure(failure, suspect)) => {
                    let name = suspect.map(|suspect| suspect.site.name);
                    self.top_suspect = name.map(|name| format!("top suspect: {name}"));
                    let mut clauses = vec![format!("{} failed", name_from_suite(&failure.id))];
                    clauses.extend(self.top_suspect.clone());
                    self.first_failure = Some(clauses.join("; "));
                }
                Ok(WatchEvent::Finished(Ok(report))) => {
                    self.is_watch_running_tests = false;
                    self.watch_summary = Some(self.finish(*report));
                }
                Ok(WatchEvent::Explained(findings)) => self.explained = Some(*findings),
                Ok(WatchEvent::Finished(Err(error))) | Err(error) => {
                    self.is_watch_running_tests = false;
                    self.watch_summary = Some(Err(error));
                }
            }
        }
        has_news
    }

    pub fn outcome_of(&self, test: &TestId) -> Option<Outcome> {
        self.outcomes.get(test).copied()
    }

    /// Takes in the tests that have ended since the last call, and says whether there were any.
    pub fn poll_outcomes(&mut self) -> bool {
        let Some(live_results) = &self.live_results else {
            return false;
        };
        let results: Vec<_> = live_results.try_iter().collect();
        for result in &results {
            self.add_outcome(result);
        }
        !results.is_empty()
    }

    /// Gives the summary once, when the run has ended. A run that broke down gives an error.
    pub fn take_summary(&mut self) -> Option<Result<TestRunSummary>> {
        if self.watch_summary.is_some() {
            return self.watch_summary.take();
        }
        match self.task.take_result()? {
            Ok(report) => Some(self.finish(report)),
            Err(error) => Some(Err(error)),
        }
    }

    fn finish(&mut self, report: TestRunReport) -> Result<TestRunSummary> {
        let new_and_known = report.new_and_known();
        let mut finished = report.finished;
        finished.notes.splice(0..0, new_and_known);
        let top_suspect = self.top_suspect.take();
        if !finished.is_green() {
            finished.notes.splice(0..0, top_suspect);
        }
        // A rerun in the runner's own order may have overturned what came in live.
        self.live_results = None;
        self.outcomes.clear();
        for result in &finished.observations.results {
            self.add_outcome(result);
        }
        if let Some(error) = finished.broken.take() {
            return Err(error);
        }
        finished.notes.append(&mut finished.disagreements);
        Ok(TestRunSummary {
            tally: finished.tally(),
            has_failures: finished.observations.count(Outcome::Fail) > 0,
            notes: finished.notes,
        })
    }

    /// A test function counts as failed if any of its parameter sets has.
    fn add_outcome(&mut self, result: &TestResult) {
        self.outcomes.insert(result.id.clone(), result.outcome);
        let function = TestId(result.id.without_parameters().into());
        if result.is_failure() {
            self.outcomes.insert(function, Outcome::Fail);
        } else {
            self.outcomes.entry(function).or_insert(result.outcome);
        }
    }
}
