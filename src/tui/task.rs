//! Runs slow work on another thread, and collects what it reports.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};

use crate::domain::{Error, Job, Progress, Result};

/// Hands one result to the drawing thread.
pub type Emit<'a, T> = &'a dyn Fn(T);

type Work<T> = Box<dyn FnOnce(&Job, Emit<T>) -> Result<()> + Send>;

/// A slot for background work that gives results of type `T`.
///
/// One piece of work runs at a time, and of those that are queued behind it only the newest is
/// kept. Dropping the task cancels its work.
pub struct Task<T> {
    running: Option<RunningWork<T>>,
    queued: Option<Work<T>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            running: None,
            queued: None,
        }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Cancels what is running, and starts `work` once that has ended.
    pub fn replace(&mut self, work: impl FnOnce(&Job) -> Result<T> + Send + 'static) {
        self.cancel();
        self.queue(work);
    }

    /// Starts `work` once what is running has finished.
    pub fn queue(&mut self, work: impl FnOnce(&Job) -> Result<T> + Send + 'static) {
        self.queue_streaming(move |job, emit| {
            emit(work(job)?);
            Ok(())
        });
    }

    /// Like [`Task::queue`], for work that hands over several results as it goes.
    pub fn queue_streaming(
        &mut self,
        work: impl FnOnce(&Job, Emit<T>) -> Result<()> + Send + 'static,
    ) {
        self.queued = Some(Box::new(work));
        self.start_queued_work();
    }

    /// Takes the results that have arrived since the last call, oldest first.
    pub fn take_results(&mut self) -> Vec<Result<T>> {
        let mut results = Vec::new();
        while let Some(running) = &self.running {
            match running.results.try_recv() {
                Ok(_) if running.is_cancelled() => {}
                Ok(result) => results.push(result),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.running = None,
            }
        }
        self.start_queued_work();
        results
    }

    /// Takes the newest result that has arrived, and discards any before it.
    pub fn take_result(&mut self) -> Option<Result<T>> {
        self.take_results().pop()
    }

    fn start_queued_work(&mut self) {
        if self.running.is_none()
            && let Some(work) = self.queued.take()
        {
            self.running = Some(RunningWork::start(work));
        }
    }
}

impl<T> Task<T> {
    /// Asks the work to stop. No further result of it is delivered.
    pub fn cancel(&mut self) {
        self.queued = None;
        if let Some(running) = &self.running {
            running.job.cancel();
        }
    }

    /// Work counts as running until taking its results finds that it has ended.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn progress(&self) -> Option<Progress> {
        let running = self.running.as_ref()?;
        running.progress.lock().ok()?.clone()
    }

    /// Takes what the work has announced since the last call, joined into one line.
    pub fn take_announcement(&self) -> Option<String> {
        let running = self.running.as_ref()?;
        let mut announcements = running.announcements.lock().ok()?;
        if announcements.is_empty() {
            return None;
        }
        Some(std::mem::take(&mut *announcements).join("; "))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// The drawing thread's side of work that has started.
struct RunningWork<T> {
    job: Job,
    results: Receiver<Result<T>>,
    progress: Arc<Mutex<Option<Progress>>>,
    announcements: Arc<Mutex<Vec<String>>>,
}

impl<T: Send + 'static> RunningWork<T> {
    fn start(work: Work<T>) -> Self {
        let progress = Arc::new(Mutex::new(None));
        let announcements = Arc::new(Mutex::new(Vec::new()));
        let job = job_writing_to(progress.clone(), announcements.clone());
        let (sender, results) = mpsc::channel();
        let threads_job = job.clone();
        std::thread::spawn(move || run_to_end(work, &threads_job, &sender));
        Self {
            job,
            results,
            progress,
            announcements,
        }
    }

    fn is_cancelled(&self) -> bool {
        self.job.check_cancelled().is_err()
    }
}

fn job_writing_to(
    progress: Arc<Mutex<Option<Progress>>>,
    announcements: Arc<Mutex<Vec<String>>>,
) -> Job {
    let on_progress = move |latest| *progress.lock().expect("no holder panics") = Some(latest);
    let on_announcement = move |text| announcements.lock().expect("no holder panics").push(text);
    Job::reporting_to(on_progress).announcing_to(on_announcement)
}

/// Runs the work and sends its results, followed by its error or its panic if it has one.
fn run_to_end<T>(work: Work<T>, job: &Job, results: &Sender<Result<T>>) {
    // Sending fails only if the task has been dropped, and then nobody wants the result.
    let send = |result| {
        let _ = results.send(result);
    };
    let emit = |value| send(Ok(value));
    match catch_unwind(AssertUnwindSafe(|| work(job, &emit))) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => send(Err(error)),
        Err(panic) => send(Err(error_for_panic(panic.as_ref()))),
    }
}

fn error_for_panic(panic: &(dyn Any + Send)) -> Error {
    let cause = if let Some(message) = panic.downcast_ref::<String>() {
        message.as_str()
    } else if let Some(message) = panic.downcast_ref::<&str>() {
        message
    } else {
        "unknown"
    };
    Error::environment(format!("internal error: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_results<T: Send + 'static>(task: &mut Task<T>) -> Vec<Result<T>> {
        let mut results = Vec::new();
        while task.is_running() {
            results.extend(task.take_results());
            std::thread::yield_now();
        }
        results
    }

    #[test]
    fn only_the_newest_replacement_delivers_its_result() {
        let mut task = Task::default();
        for number in 1..=3 {
            task.replace(move |_| Ok(number));
        }
        let numbers: Vec<_> = all_results(&mut task).into_iter().flatten().collect();
        assert_eq!(numbers, [3]);
    }

    #[test]
    fn a_panic_arrives_as_an_error() {
        let mut task = Task::<()>::default();
        task.queue(|_| panic!("on purpose"));
        let error = all_results(&mut task).remove(0).unwrap_err();
        assert_eq!(error.one_line(), "internal error: on purpose");
    }
}
