//! How slow work reports progress and learns that it is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use super::{Error, ErrorKind, Result, TestResult};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Progress {
    pub activity: String,
    pub done: u64,
    /// Zero while the amount of work is unknown.
    pub total: u64,
}

/// Clones share one cancellation flag and one listener.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    audience: Option<Arc<dyn Fn(String) + Send + Sync>>,
    witness: Option<Sender<TestResult>>,
}

impl Job {
    pub fn reporting_to(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..Self::default()
        }
    }

    pub fn report(&self, activity: &str, done: usize, total: usize) {
        if let Some(listener) = &self.listener {
            listener(Progress {
                activity: activity.into(),
                done: done as u64,
                total: total as u64,
            });
        }
    }

    pub fn announcing_to(self, audience: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self {
            audience: Some(Arc::new(audience)),
            ..self
        }
    }

    /// The same job, with these words before each activity.
    pub fn prefixed(&self, prefix: String) -> Self {
        let outer = self.clone();
        let relay = move |step: Progress| {
            outer.report(
                &format!("{prefix}{}", step.activity),
                step.done as usize,
                step.total as usize,
            )
        };
        Self {
            listener: Some(Arc::new(relay)),
            ..self.clone()
        }
    }

    /// Unlike progress, this must be seen.
    pub fn announce(&self, news: &str) {
        self.audience
            .iter()
            .for_each(|audience| audience(news.into()));
    }

    pub fn sending_results_to(&self, witness: Sender<TestResult>) -> Self {
        Self {
            witness: Some(witness),
            ..self.clone()
        }
    }

    /// Passes on the results of tests that have just ended.
    pub fn send_results(&self, results: &[TestResult]) {
        if let Some(witness) = &self.witness {
            let _nobody_is_looking = results
                .iter()
                .try_for_each(|result| witness.send(result.clone()));
        }
    }

    /// Setting it cancels the job.
    pub fn cancellation_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        Ok(())
    }
}
