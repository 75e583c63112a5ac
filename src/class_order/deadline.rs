//! When a search must stop and give the best that it has.

use std::time::{Duration, Instant};

use crate::domain::Job;

/// Passes when the time is up, or when the job is cancelled.
pub struct Deadline<'a> {
    /// This is `None` if the limit is too far off for the clock.
    instant: Option<Instant>,
    pub job: &'a Job,
}

impl<'a> Deadline<'a> {
    pub fn after(time_limit: Duration, job: &'a Job) -> Self {
        Self {
            instant: Instant::now().checked_add(time_limit),
            job,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.job.check_cancelled().is_err()
            || self.instant.is_some_and(|instant| Instant::now() > instant)
    }
}
