//! The results of a run, as they come in.

use std::collections::HashMap;
use std::time::Instant;

use super::FinishedRun;
use super::events::{Event, Finish};
use super::session::ProcessEnd;
use crate::coverage::{Sources, frames};
use crate::domain::text::pluralize;
use crate::domain::{Failure, Job, Outcome, TestId, TestResult};

#[derive(Default)]
pub struct Tally {
    pub results: Vec<TestResult>,
    pub planned: Option<Vec<TestId>>,
    /// Python files that failed to load. They are among the results too.
    pub uncollectable: Vec<TestId>,
    running: Vec<(TestId, Instant, String)>,
    failed_attempts: HashMap<String, usize>,
    failures: usize,
    witnessed: usize,
    notes: Vec<String>,
}

impl Tally {
    /// Gives back what it has no use for.
    pub fn take(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::Plan { ids } => self.planned = Some(ids),
            Event::Start { id } => self.running.push((id, Instant::now(), String::new())),
            Event::Finish(finish) => self.finish(finish),
            Event::Stack { id, trace } => self
                .running
                .iter_mut()
                .filter(|test| test.0 == id)
                .for_each(|test| test.2 = trace.clone()),
            // Every worker of xdist collects, and says the same.
            Event::Uncollectable { id, .. } if self.uncollectable.contains(&id) => {}
            Event::Uncollectable { id, failure } => {
                self.uncollectable.push(id.clone());
                self.results.push(TestResult::failed(id, 0.0, failure));
            }
            Event::Note { text } if self.notes.contains(&text) => {}
            Event::Note { text } => self.notes.push(text),
            other => return Some(other),
        }
        None
    }

    fn finish(
        &mut self,
        Finish {
            id,
            outcome,
            seconds,
            flaky,
            failure,
            attempt_of,
        }: Finish,
    ) {
        if let Some(at) = self.running.iter().position(|test| test.0 == id) {
            self.running.remove(at);
        }
        let result = TestResult {
            id,
            outcome,
            seconds,
            flaky,
            failure,
        };
        match attempt_of
            .as_ref()
            .and_then(|key| self.failed_attempts.get(key))
        {
            Some(&first) if outcome == Outcome::Pass => {
                self.results[first] = TestResult {
                    flaky: true,
                    ..result
                }
            }
            Some(_) => {}
            None => {
                self.failed_attempts.extend(
                    attempt_of
                        .filter(|_| result.is_failure())
                        .map(|key| (key, self.results.len())),
                );
                self.failures += usize::from(result.is_failure());
                self.results.push(result);
            }
        }
    }

    pub fn report(&mut self, idle: &str, job: &Job) {
        let failed = if self.failures > 0 {
            format!("{} failed  ", self.failures)
        } else {
            String::new()
        };
        let done = if self.planned.is_none() {
            format!("{}  ", pluralize(self.results.len(), "test"))
        } else {
            String::new()
        };
        let activity = match self
            .running
            .last()
            .map(|test| &test.0)
            .or(self.results.last().map(|result| &result.id))
        {
            Some(id) => format!("{done}{failed}{id}"),
            None => idle.into(),
        };
        job.report(
            &activity,
            self.results.len(),
            self.planned.as_ref().map_or(0, Vec::len),
        );
        job.send_results(
            &self.results[std::mem::replace(&mut self.witnessed, self.results.len())..],
        );
    }

    /// A test that started and never ended has hung or crashed, unless we ran out of time. `stack` is for those with none.
    pub fn close(mut self, end: &ProcessEnd, stack: &str, sources: &Sources) -> FinishedRun {
        let cut_short = !self.running.is_empty() || !matches!(end, ProcessEnd::Exited(_));
        for (id, started, trace) in self
            .running
            .into_iter()
            .filter(|_| !matches!(end, ProcessEnd::OutOfTime))
        {
            let message = match end {
                ProcessEnd::Hung(limit) => format!("timed out after {}s", limit.as_secs_f32()),
                _ => "the test process ended during this test".into(),
            };
            self.notes
                .push(format!("{id}: {message}, so later tests may not have run"));
            let trace = format!(
                "{message}\n{}",
                if trace.is_empty() { stack } else { &trace }
            );
            self.results.push(TestResult::failed(
                id,
                started.elapsed().as_secs_f64(),
                Failure {
                    message,
                    trace,
                    frames: Vec::new(),
                },
            ));
        }
        for failure in self
            .results
            .iter_mut()
            .filter_map(|result| result.failure.as_mut())
        {
            failure.drop_colours();
            failure.frames.retain(|frame| sources.has(&frame.path));
            if failure.frames.is_empty() {
                failure.frames = frames(&failure.trace, sources);
            }
        }
        let planned = self.planned.unwrap_or_default();
        let cut_short = cut_short || self.results.len() < planned.len();
        let mut finished = FinishedRun {
            cut_short,
            planned,
            notes: self.notes,
            ..FinishedRun::default()
        };
        finished.observations.results = self.results;
        finished
    }
}
