//! Collects the results of a run from its events, while it runs.

use std::collections::{HashMap, HashSet};
use std::process::Command;
use std::time::Instant;

use super::events::{Event, EventReader, FinishedTest, Measurement, ResultEvent};
use super::finished::FinishedRun;
use super::request::RunRequest;
use super::session::{Poll, ProcessEnd, Session};
use crate::domain::text::pluralize;
use crate::domain::{Failure, Outcome, Result, TestId, TestResult};

/// A test that has started and not yet ended.
struct RunningTest {
    id: TestId,
    started: Instant,
    /// Where it stood when its process ended. This is empty if the process did not say.
    stack: String,
}

/// The results so far.
#[derive(Default)]
pub struct Tally {
    pub results: Vec<TestResult>,
    /// The tests that the runner set out to run, once it has said so.
    pub planned: Option<Vec<TestId>>,
    /// The files of tests that failed to load. They are among the results too.
    pub uncollectable: Vec<TestId>,
    /// The command is ended once a test has failed. This is for runners that cannot be told to.
    pub ends_at_first_failure: bool,
    own_order: Option<Vec<TestId>>,
    expected_failures: HashSet<TestId>,
    unconditional_skips: HashSet<TestId>,
    running: Vec<RunningTest>,
    /// For each test that the runner may try again, the index of its failure in `results`.
    failed_attempts: HashMap<String, usize>,
    failure_count: usize,
    /// How many of the results have been sent to whoever watches the job.
    sent_count: usize,
    notes: Vec<String>,
}

impl Tally {
    /// Runs a command that writes events, and takes them in until it ends.
    pub fn follow<M: Measurement>(
        &mut self,
        session: &Session,
        command: &mut Command,
        events: &mut EventReader,
        measurement: &mut M,
    ) -> Result<ProcessEnd> {
        let end = session.watch(command, &mut |poll: Poll| {
            let heard_something = self.read_new_events(events, measurement)?;
            if poll.is_progress_due {
                self.report_progress(session);
            }
            self.send_new_results(session);
            if self.ends_at_first_failure && self.failure_count > 0 {
                session.end_command();
            }
            Ok(heard_something)
        })?;
        self.read_new_events(events, measurement)?;
        self.send_new_results(session);
        Ok(end)
    }

    /// Says whether there were any.
    fn read_new_events<M: Measurement>(
        &mut self,
        events: &mut EventReader,
        measurement: &mut M,
    ) -> Result<bool> {
        let mut heard_something = false;
        while let Some(event) = events.next()? {
            heard_something = true;
            match event {
                Event::Result(event) => self.record(event),
                Event::Measurement(event) => measurement.record(event),
            }
        }
        Ok(heard_something)
    }

    fn record(&mut self, event: ResultEvent) {
        match event {
            ResultEvent::Plan { ids, own_order } => {
                self.planned = Some(ids);
                self.own_order = own_order;
            }
            ResultEvent::Start { id } => self.running.push(RunningTest {
                id,
                started: Instant::now(),
                stack: String::new(),
            }),
            ResultEvent::Finish(test) => self.record_finish(test),
            ResultEvent::Stack { id, trace } => {
                for test in self.running.iter_mut().filter(|test| test.id == id) {
                    test.stack = trace.clone();
                }
            }
            // Each worker of a parallel run loads the tests, and reports the same things.
            ResultEvent::Uncollectable { id, failure } => {
                if !self.uncollectable.contains(&id) {
                    self.uncollectable.push(id.clone());
                    self.results.push(TestResult::failed(id, 0.0, failure));
                }
            }
            ResultEvent::Note { text } => {
                if !self.notes.contains(&text) {
                    self.notes.push(text);
                }
            }
        }
    }

    fn record_finish(&mut self, test: FinishedTest) {
        if let Some(index) = self
            .running
            .iter()
            .position(|running| running.id == test.id)
        {
            self.running.remove(index);
        }
        if test.expected_failure {
            self.expected_failures.insert(test.id.clone());
        }
        if test.unconditional {
            self.unconditional_skips.insert(test.id.clone());
        }
        let result = TestResult {
            id: test.id,
            outcome: test.outcome,
            seconds: test.seconds,
            flaky: test.flaky,
            failure: test.failure,
        };
        let earlier_failure = test
            .attempt_of
            .as_ref()
            .and_then(|key| self.failed_attempts.get(key));
        if let Some(&index) = earlier_failure {
            // The first failure stands unless a later attempt passes.
            if result.outcome == Outcome::Pass {
                self.failure_count = self.failure_count.saturating_sub(1);
                self.results[index] = TestResult {
                    flaky: true,
                    ..result
                };
            }
            return;
        }
        if result.is_failure() {
            self.failure_count += 1;
            if let Some(key) = test.attempt_of {
                self.failed_attempts.insert(key, self.results.len());
            }
        }
        self.results.push(result);
    }

    fn report_progress(&self, session: &Session) {
        let activity = match self.latest_test() {
            Some(test) => format!("{}{test}", self.counts_text()),
            None => session.phase(),
        };
        let total = self.planned.as_ref().map_or(0, Vec::len);
        session.job.report(&activity, self.results.len(), total);
    }

    fn send_new_results(&mut self, session: &Session) {
        for result in &mut self.results[self.sent_count..] {
            if let Some(failure) = &mut result.failure {
                tidy_failure(failure, session.request);
            }
        }
        session.job.send_results(&self.results[self.sent_count..]);
        self.sent_count = self.results.len();
    }

    fn latest_test(&self) -> Option<&TestId> {
        match self.running.last() {
            Some(test) => Some(&test.id),
            None => self.results.last().map(|result| &result.id),
        }
    }

    /// The counts that a progress bar does not show by itself, such as `12 tests  1 failed  `.
    fn counts_text(&self) -> String {
        let mut text = String::new();
        if self.planned.is_none() {
            text += &format!("{}  ", pluralize(self.results.len(), "test"));
        }
        if self.failure_count > 0 {
            text += &format!("{} failed  ", self.failure_count);
        }
        text
    }

    /// Ends the tally. A test that started and never ended has hung or crashed, unless we ran out
    /// of time. `fallback_stack` is shown for such a test if no event gave its stack.
    pub fn close(
        mut self,
        end: &ProcessEnd,
        fallback_stack: &str,
        request: &RunRequest,
    ) -> FinishedRun {
        let was_interrupted = !self.running.is_empty() || !matches!(end, ProcessEnd::Exited(_));
        if !matches!(end, ProcessEnd::OutOfTime) {
            self.fail_running_tests(end, fallback_stack);
        }
        for result in &mut self.results {
            if let Some(failure) = &mut result.failure {
                tidy_failure(failure, request);
            }
        }
        let planned = self.planned.unwrap_or_default();
        let mut finished = FinishedRun {
            cut_short: was_interrupted || self.results.len() < planned.len(),
            planned,
            own_order: self.own_order,
            unconditional_skips: self.unconditional_skips,
            expected_failures: self.expected_failures,
            notes: self.notes,
            ..FinishedRun::default()
        };
        finished.observations.results = self.results;
        finished
    }

    fn fail_running_tests(&mut self, end: &ProcessEnd, fallback_stack: &str) {
        let message = match end {
            ProcessEnd::Hung(limit) => format!("timed out after {}s", limit.as_secs_f32()),
            _ => "the test process ended during this test".into(),
        };
        for test in self.running.drain(..) {
            self.notes.push(format!(
                "{}: {message}, so later tests may not have run",
                test.id
            ));
            let stack = if test.stack.is_empty() {
                fallback_stack
            } else {
                &test.stack
            };
            let failure = Failure {
                message: message.clone(),
                trace: format!("{message}\n{stack}"),
                frames: Vec::new(),
            };
            let seconds = test.started.elapsed().as_secs_f64();
            self.results
                .push(TestResult::failed(test.id, seconds, failure));
        }
    }
}

/// Leaves a failure with plain text, and with the frames that lie in the repository.
pub(super) fn tidy_failure(failure: &mut Failure, request: &RunRequest) {
    failure.drop_colours();
    failure
        .frames
        .retain(|frame| request.sources.has(&frame.path));
    if failure.frames.is_empty() {
        failure.frames = (request.readers.find_frames)(&failure.trace, request.sources);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attempt(outcome: Outcome, key: &str) -> ResultEvent {
        ResultEvent::Finish(FinishedTest {
            id: TestId("shop.CartTest#total".into()),
            outcome,
            seconds: 0.0,
            flaky: false,
            unconditional: false,
            expected_failure: false,
            failure: None,
            attempt_of: Some(key.into()),
        })
    }

    #[test]
    fn a_repeated_test_counts_once_and_an_overload_counts_apart() {
        use Outcome::{Fail, Pass};
        let cases = [
            ([(Fail, "one"), (Pass, "one")], vec![(Pass, true)]),
            ([(Fail, "one"), (Fail, "one")], vec![(Fail, false)]),
            (
                [(Fail, "one"), (Pass, "other")],
                vec![(Fail, false), (Pass, false)],
            ),
        ];
        for (attempts, expected) in cases {
            let mut tally = Tally::default();
            for (outcome, key) in attempts {
                tally.record(attempt(outcome, key));
            }
            let results: Vec<_> = tally
                .results
                .iter()
                .map(|result| (result.outcome, result.flaky))
                .collect();
            assert_eq!(results, expected, "{attempts:?}");
        }
    }
}
