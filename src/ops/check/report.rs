//! What a check is asked, and what it finds.

use std::time::Duration;

use super::behaviour::BehaviourChange;
use crate::deps::classes::NewCycle;
use crate::domain::text::pluralize;
use crate::domain::{Error, LineSet, TestResult};
use crate::ops::risk::ScoredCommit;
use crate::ops::triage::Suspect;

#[derive(Clone)]
pub struct CheckRequest {
    pub budget: Duration,
    /// The least patch coverage that passes, in percent.
    pub fail_under: Option<f64>,
    pub runner_arguments: Vec<String>,
}

impl CheckRequest {
    pub const USUAL_BUDGET: Duration = Duration::from_secs(60);

    pub fn within(budget: Duration) -> Self {
        Self {
            budget,
            fail_under: None,
            runner_arguments: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct CheckReport {
    /// The two ends of the change, for a heading.
    pub range_title: String,
    /// The newest comes first.
    pub commits: Vec<ScoredCommit>,
    /// How many tests passed, failed and were skipped, in words, if any ran.
    pub tally: Option<String>,
    pub new_failures: Vec<TestResult>,
    /// These fail on the base too.
    pub known_failures: Vec<TestResult>,
    /// The likeliest causes of the new failures, best first.
    pub suspects: Vec<Suspect>,
    pub untested: Vec<UntestedFile>,
    /// The patch coverage in a phrase, if it is known.
    pub coverage: Option<String>,
    /// Why the change does not pass `--fail-under`.
    pub coverage_shortfall: Option<String>,
    /// Crashes come first.
    pub behaviour_changes: Vec<BehaviourChange>,
    pub new_cycles: Vec<NewCycle>,
    /// Why some or all of the tests could not be run.
    pub broken: Option<Error>,
    /// Each says what was not looked at, and why.
    pub not_checked: Vec<String>,
}

/// The changed lines of one file that no test ran.
pub struct UntestedFile {
    pub path: String,
    pub lines: LineSet,
}

impl CheckReport {
    pub fn crash_count(&self) -> usize {
        let changes = self.behaviour_changes.iter();
        changes.filter(|change| change.is_crash()).count()
    }

    /// Whether the range changes code, and yet generating tests was advised for none of its commits.
    pub fn has_only_unsearched_commits(&self) -> bool {
        let is_passed_over = |commit: &ScoredCommit| {
            commit.generation_verdict.is_none() && !commit.assessment.advises_tests()
        };
        self.commits
            .iter()
            .any(|commit| commit.changes_known_language)
            && self.commits.iter().all(is_passed_over)
    }

    fn has_confirmed_change(&self) -> bool {
        self.behaviour_changes
            .iter()
            .any(|change| change.is_confirmed)
    }

    /// Whether a new failure, a crash, a confirmed regression or the coverage gate speaks against
    /// the change.
    pub fn has_finding(&self) -> bool {
        !self.new_failures.is_empty()
            || self.crash_count() > 0
            || self.has_confirmed_change()
            || self.coverage_shortfall.is_some()
    }

    pub fn is_ok(&self) -> bool {
        !self.has_finding() && self.broken.is_none()
    }

    /// The answer in a few words.
    pub fn verdict(&self) -> String {
        let mut causes = Vec::new();
        if !self.new_failures.is_empty() {
            causes.push(pluralize(self.new_failures.len(), "new failure"));
        }
        if self.crash_count() > 0 {
            causes.push("a crash".into());
        }
        if self.has_confirmed_change() {
            causes.push("a change of behaviour that was labelled defective".into());
        }
        if self.broken.is_some() {
            causes.push("the tests could not be run".into());
        }
        if self.coverage_shortfall.is_some() {
            causes.push("too little coverage".into());
        }
        if !causes.is_empty() {
            format!("Not ready to push: {}", causes.join(", "))
        } else if !self.behaviour_changes.is_empty() && !self.not_checked.is_empty() {
            "Nothing new fails, but not all was checked, and behaviour changed: was that meant?"
                .into()
        } else if !self.behaviour_changes.is_empty() {
            "Nothing new fails, but behaviour changed: was that meant?".into()
        } else if !self.not_checked.is_empty() {
            "Nothing new fails, but not all was checked".into()
        } else if !self.new_cycles.is_empty() {
            "Ready to push, though it adds a dependency cycle".into()
        } else if !self.known_failures.is_empty() {
            "Ready to push, though the base's failures remain".into()
        } else {
            "Ready to push".into()
        }
    }

    /// Says what the verdict rests on.
    pub fn basis(&self) -> String {
        let commits = pluralize(self.commits.len(), "commit");
        let mut parts = vec![format!("{}, {commits}", self.range_title)];
        parts.push(self.tally.clone().unwrap_or("no test ran".into()));
        parts.extend(self.coverage.clone());
        parts.join("; ")
    }
}
