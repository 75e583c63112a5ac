//! Build histories: a table, or the JSON of GitHub or GitLab.

mod json;
mod table;

use std::path::Path;

use super::table::is_table;
use crate::domain::{Build, BuildOutcome, CommitId, Result};

const UNFINISHED: &str = "|queued|requested|waiting|pending|in_progress|action_required|created|waiting_for_resource|\
    waiting_for_callback|preparing|running|started|canceling|manual|scheduled";

#[derive(Default)]
pub struct Builds {
    pub builds: Vec<Build>,
    /// Those that have not ended, or that no push started.
    pub left_out: usize,
}

/// `None` if the file is of another sort. `resolve` finds a commit by the start of its id.
pub fn read(path: &Path, resolve: &dyn Fn(&str) -> Option<CommitId>) -> Result<Option<Builds>> {
    if is_table(path) {
        table::read(path, resolve)
    } else {
        json::read(path)
    }
}

/// As [`read`], for a file that must hold builds.
pub fn read_alone(path: &Path) -> Result<Builds> {
    json::read(path)?.map_or_else(|| table::read_required(path, &|_| None), Ok)
}

/// `Some(None)` for a build that has not ended, and `None` for an unknown word.
fn ending(word: &str) -> Option<Option<BuildOutcome>> {
    Some(Some(match &*word.to_lowercase().replace([' ', '-'], "_") {
        "passed" | "pass" | "success" | "successful" | "succeeded" | "ok" | "fixed" => {
            BuildOutcome::Passed
        }
        "failed" | "fail" | "failure" | "timed_out" | "unstable" | "broken" => BuildOutcome::Failed,
        "cancelled" | "canceled" | "aborted" | "skipped" | "neutral" | "stale" | "not_built" => {
            BuildOutcome::Cancelled
        }
        "errored" | "error" | "startup_failure" => BuildOutcome::Errored,
        other => {
            return UNFINISHED
                .split('|')
                .any(|known| known == other)
                .then_some(None);
        }
    }))
}
