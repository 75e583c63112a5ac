//! How slow work reports progress and learns that it is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use super::error::{Error, ErrorKind, Result};
use super::testing::TestResult;

/// How far slow work has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Progress {
    pub activity: String,
    pub done: u64,
    /// This is zero while the amount of work is unknown.
    pub total: u64,
}

type Listener<T> = Arc<dyn Fn(T) + Send + Sync>;

/// The link between slow work and whoever waits for it. Clones share one cancellation flag and the
/// same listeners. The default job reports to nobody.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    progress_listener: Option<Listener<Progress>>,
    announcement_listener: Option<Listener<String>>,
    result_sender: Option<Sender<TestResult>>,
}

impl Job {
    pub fn reporting_to(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            progress_listener: Some(Arc::new(listener)),
            ..Self::default()
        }
    }

    pub fn announcing_to(self, listener: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self {
            announcement_listener: Some(Arc::new(listener)),
            ..self
        }
    }

    pub fn sending_results_to(&self, sender: Sender<TestResult>) -> Self {
        Self {
            result_sender: Some(sender),
            ..self.clone()
        }
    }

    /// Gives a job with the same listeners, which is cancelled without this one, and not with it.
    pub fn cancelled_apart(&self) -> Self {
        Self {
            cancelled: Arc::default(),
            ..self.clone()
        }
    }

    /// Gives the same job, with these words put before each activity that it reports.
    pub fn prefixed(&self, prefix: String) -> Self {
        let outer = self.clone();
        let relay = move |progress: Progress| {
            let activity = format!("{prefix}{}", progress.activity);
            outer.report(&activity, progress.done as usize, progress.total as usize);
        };
        Self {
            progress_listener: Some(Arc::new(relay)),
            ..self.clone()
        }
    }

    /// Says what is being done. The next report replaces this one, and it may never be shown.
    pub fn report(&self, activity: &str, done: usize, total: usize) {
        if let Some(listener) = &self.progress_listener {
            listener(Progress {
                activity: activity.into(),
                done: done as u64,
                total: total as u64,
            });
        }
    }

    /// Says something that, unlike progress, the user must see.
    pub fn announce(&self, message: &str) {
        if let Some(listener) = &self.announcement_listener {
            listener(message.into());
        }
    }

    /// Passes on the results of tests that have just ended.
    pub fn send_results(&self, results: &[TestResult]) {
        let Some(sender) = &self.result_sender else {
            return;
        };
        for result in results {
            // The tests go on even if nobody is looking any more.
            let _ = sender.send(result.clone());
        }
    }

    /// Setting this flag cancels the job, which even a signal handler can do.
    pub fn cancellation_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the job has been cancelled. Slow work calls this between its steps.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        Ok(())
    }
}
