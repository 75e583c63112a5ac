//! The words that CI services have for the state of a build.

use crate::domain::BuildOutcome;

const UNFINISHED_STATUSES: &[&str] = &[
    "",
    "queued",
    "requested",
    "waiting",
    "pending",
    "in_progress",
    "action_required",
    "created",
    "waiting_for_resource",
    "waiting_for_callback",
    "preparing",
    "running",
    "started",
    "canceling",
    "scheduled",
];

pub(super) enum BuildStatus {
    Ended(BuildOutcome),
    Unfinished,
    /// The word is not one that any known service uses.
    Unknown,
}

impl BuildStatus {
    pub fn parse(word: &str) -> Self {
        match word.to_lowercase().replace([' ', '-'], "_").as_str() {
            "passed" | "pass" | "success" | "successful" | "succeeded" | "ok" | "fixed" => {
                Self::Ended(BuildOutcome::Passed)
            }
            // The automatic jobs of such a pipeline have passed, and a manual one still waits.
            "manual" => Self::Ended(BuildOutcome::Passed),
            "failed" | "fail" | "failure" | "timed_out" | "unstable" | "broken" => {
                Self::Ended(BuildOutcome::Failed)
            }
            "cancelled" | "canceled" | "aborted" | "skipped" | "neutral" | "stale"
            | "not_built" => Self::Ended(BuildOutcome::Cancelled),
            "errored" | "error" | "startup_failure" => Self::Ended(BuildOutcome::Errored),
            other if UNFINISHED_STATUSES.contains(&other) => Self::Unfinished,
            _ => Self::Unknown,
        }
    }
}
