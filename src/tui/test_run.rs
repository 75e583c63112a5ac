//! The test run that the user has started, with each outcome as it comes in.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};

use super::cleanup;
use super::task::Task;
use crate::domain::{Outcome, Progress, Result, TestId, TestResult};
use crate::ops::Workspace;
use crate::ops::test::{self, TestRequest, TestRunReport};

/// The latest test run, which may still be going.
#[derive(Default)]
pub struct TestRun {
    task: Task<TestRunReport>,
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
        let (sender, receiver) = mpsc::channel();
        self.live_results = Some(receiver);
        self.outcomes.clear();
        self.task.queue(move |job| {
            let _guard = cleanup::delay_exit();
            test::run(&workspace, &request, &job.sending_results_to(sender))
        });
    }

    pub fn cancel(&mut self) {
        self.task.cancel();
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.task.progress()
    }

    pub fn take_announcement(&self) -> Option<String> {
        self.task.take_announcement()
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
        match self.task.take_result()? {
            Ok(report) => Some(self.finish(report)),
            Err(error) => Some(Err(error)),
        }
    }

    fn finish(&mut self, report: TestRunReport) -> Result<TestRunSummary> {
        let new_and_known = report.new_and_known();
        let mut finished = report.finished;
        finished.notes.splice(0..0, new_and_known);
        // A rerun in the runner's own order may have overturned what came in live.
        self.live_results = None;
        self.outcomes.clear();
        for result in &finished.observations.results {
            self.add_outcome(result);
        }
        if let Some(error) = finished.broken {
            return Err(error);
        }
        finished.notes.append(&mut finished.disagreements);
        Ok(TestRunSummary {
            tally: finished.observations.tally(),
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
