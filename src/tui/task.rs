//! Slow work on another thread. One runs at a time, and only the newest request waits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, RwLock};

use crate::domain::{Error, Job, Progress, Result};

/// Hands a result to the view. Work may do so many times.
pub type Emit<'a, T> = &'a dyn Fn(T);
type Work<T> = Box<dyn FnOnce(&Job, Emit<T>) -> Result<()> + Send>;

/// Held for reading by work that must not be cut off.
static CLEANUP: RwLock<()> = RwLock::new(());

/// Keeps the process alive until this is dropped, for work that has children to end and folders to remove.
pub fn needs_cleanup() -> impl Sized {
    CLEANUP.read()
}

pub fn wait_for_cleanup() {
    drop(CLEANUP.write());
}

pub struct Task<T> {
    running: Option<Running<T>>,
    waiting: Option<Work<T>>,
}

struct Running<T> {
    job: Job,
    results: Receiver<Result<T>>,
    progress: Arc<Mutex<Option<Progress>>>,
    announced: Arc<Mutex<Vec<String>>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            running: None,
            waiting: None,
        }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Cancels what is running; nothing more is heard from it.
    pub fn replace(&mut self, work: impl FnOnce(&Job, Emit<T>) -> Result<()> + Send + 'static) {
        self.cancel();
        self.queue(work);
    }

    /// Lets what is running finish first.
    pub fn queue(&mut self, work: impl FnOnce(&Job, Emit<T>) -> Result<()> + Send + 'static) {
        self.waiting = Some(Box::new(work));
        self.start_next();
    }

    pub fn cancel(&mut self) {
        self.waiting = None;
        self.running.iter().for_each(|running| running.job.cancel());
    }

    /// What has arrived since the last call.
    pub fn poll(&mut self) -> Vec<Result<T>> {
        let mut arrived = Vec::new();
        while let Some(running) = &self.running {
            match running.results.try_recv() {
                Ok(result) if running.job.check_cancelled().is_ok() => arrived.push(result),
                Ok(_) => {}
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.running = None,
            }
        }
        self.start_next();
        arrived
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.running.as_ref()?.progress.lock().ok()?.clone()
    }

    pub fn take_announcement(&self) -> Option<String> {
        let news = std::mem::take(&mut *self.running.as_ref()?.announced.lock().ok()?);
        (!news.is_empty()).then(|| news.join("; "))
    }

    fn start_next(&mut self) {
        let Some(work) = self.waiting.take_if(|_| self.running.is_none()) else {
            return;
        };
        let (progress, (sender, results)) = (Arc::new(Mutex::new(None)), mpsc::channel());
        let latest = progress.clone();
        let job = Job::reporting_to(move |progress| {
            *latest.lock().expect("no holder panics") = Some(progress)
        });
        let announced = Arc::new(Mutex::new(Vec::new()));
        let news = announced.clone();
        let job = job.announcing_to(move |said| news.lock().expect("no holder panics").push(said));
        let theirs = job.clone();
        std::thread::spawn(move || {
            let emit = |result| drop(sender.send(Ok(result)));
            let outcome =
                catch_unwind(AssertUnwindSafe(|| work(&theirs, &emit))).unwrap_or_else(|panic| {
                    let cause = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or(panic.downcast_ref::<&str>().copied());
                    Err(Error::environment(format!(
                        "internal error: {}",
                        cause.unwrap_or("unknown")
                    )))
                });
            outcome.or_else(|error| sender.send(Err(error))).is_ok()
        });
        self.running = Some(Running {
            job,
            results,
            progress,
            announced,
        });
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.running.iter().for_each(|running| running.job.cancel());
    }
}
