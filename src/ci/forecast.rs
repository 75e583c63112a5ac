//! Advises whether to run the next build now or to batch it, and gives the reasons.

use super::history::{FinishedBuilds, SeriesResults};
use super::pending_build::PendingBuild;
use super::predictor::Predictor;
use crate::domain::text::{percent, pluralize};
use crate::domain::{Build, BuiltChange};

/// With this many commits waiting, a larger batch would make a failure slow to trace.
const LARGEST_BATCH: f32 = 8.0;
/// With fewer builds than this on record, batching is never advised.
const FEWEST_BUILDS_TO_BATCH: usize = 30;
/// One reason counts the failures among this many of the newest builds.
const RECENT_BUILDS: u32 = 20;

/// The outlook for a build that has not run yet.
pub struct Forecast {
    /// The chance that it fails.
    pub probability: f32,
    /// Whether to run it now. Otherwise it can be batched with later commits.
    pub should_run: bool,
    pub reasons: Vec<String>,
}

impl Forecast {
    /// The chance and the advice in one line.
    pub fn summary(&self) -> String {
        let chance = percent(self.probability.into());
        let advice = if self.should_run {
            "run it now"
        } else {
            "batch it with later commits"
        };
        format!("{chance} chance that CI fails; advice: {advice}")
    }

    /// The advice as the one word that scripts test for.
    pub fn advice(&self) -> &'static str {
        if self.should_run { "run" } else { "batch" }
    }
}

/// Predicts the `next` build from `builds`, which are in the order in which they started.
pub fn forecast(builds: &[Build], next: &PendingBuild) -> Forecast {
    let mut predictor = Predictor::new(builds);
    for _ in builds {
        predictor.start_next_build();
    }
    // All builds on record have finished, whatever this machine's clock says.
    predictor.advance_to(i64::MAX);
    predictor.refit();

    let history = predictor.history();
    let estimate = predictor.estimate(next);
    let mut should_run = estimate.is_flagged || history.of_same_branch(next).last_failed();
    let mut reasons = describe_evidence(history, next);
    if let Some(change) = next.change
        && change.commits >= LARGEST_BATCH
    {
        should_run = true;
        reasons.push("a larger batch would make a failure slow to trace".into());
    }
    if builds.len() < FEWEST_BUILDS_TO_BATCH {
        should_run = true;
        reasons.push("too few builds are on record to advise batching".into());
    }
    Forecast {
        probability: estimate.probability,
        should_run,
        reasons,
    }
}

fn describe_evidence(history: &FinishedBuilds, next: &PendingBuild) -> Vec<String> {
    let mut reasons = vec![
        describe_branch(next.branch, &history.of_same_branch(next)),
        describe_recent_builds(&history.all),
    ];
    if let Some(change) = &next.change {
        reasons.push(describe_size(change));
        if let Some(risk) = change.risk {
            let risk = percent(risk.into());
            reasons.push(format!("the risk of a defect in them is {risk}"));
        }
    }
    reasons
}

fn describe_branch(name: &str, results: &SeriesResults) -> String {
    let name = if name.is_empty() { "this branch" } else { name };
    if results.builds == 0 {
        return format!("{name} has not been built before");
    }
    match results.failures_in_a_row() {
        0 => format!("the last build of {name} passed"),
        1 => format!("the last build of {name} failed"),
        failures => format!("the last {failures} builds of {name} failed"),
    }
}

fn describe_recent_builds(results: &SeriesResults) -> String {
    let failures = results.failures_among_last(RECENT_BUILDS);
    let builds = pluralize(results.builds.min(RECENT_BUILDS) as usize, "build");
    format!("{failures} of the last {builds} failed")
}

fn describe_size(change: &BuiltChange) -> String {
    let commits = pluralize(change.commits as usize, "commit");
    let lines = pluralize(change.code_lines as usize, "line");
    let files = pluralize(change.files as usize, "file change");
    format!("{commits}, with {lines} of code among {files}")
}
