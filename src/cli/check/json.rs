//! What `check` prints as JSON.

use serde::Serialize;

use crate::cli::risk::ScoredCommitJson;
use crate::cli::triage::json::SuspectJson;
use crate::deps::classes::NewCycle;
use crate::domain::{ReachedMethod, Severity, TestId, TestResult};
use crate::ops::check::{BehaviourChange, CheckReport};

#[derive(Serialize)]
pub(super) struct CheckJson<'a> {
    ok: bool,
    commits: Vec<ScoredCommitJson>,
    new_failures: Vec<&'a TestId>,
    known_failures: Vec<&'a TestId>,
    suspects: Vec<SuspectJson<'a>>,
    untested: Vec<UntestedJson<'a>>,
    /// Why the change does not pass `--fail-under`.
    coverage_shortfall: Option<&'a str>,
    behaviour_changes: Vec<BehaviourChangeJson<'a>>,
    new_cycles: &'a [NewCycle],
    not_checked: &'a [String],
}

#[derive(Serialize)]
struct UntestedJson<'a> {
    path: &'a str,
    lines: Vec<u32>,
}

#[derive(Serialize)]
struct BehaviourChangeJson<'a> {
    severity: Severity,
    summary: String,
    commit: String,
    method: Option<&'a ReachedMethod>,
}

impl<'a> CheckJson<'a> {
    pub fn new(report: &'a CheckReport) -> Self {
        let ids = |results: &'a [TestResult]| results.iter().map(|result| &result.id).collect();
        let untested = report.untested.iter().map(|file| UntestedJson {
            path: &file.path,
            lines: file.lines.iter().collect(),
        });
        let changes = report.behaviour_changes.iter();
        Self {
            ok: report.is_ok(),
            commits: report.commits.iter().map(ScoredCommitJson::from).collect(),
            new_failures: ids(&report.new_failures),
            known_failures: ids(&report.known_failures),
            suspects: report.suspects.iter().map(SuspectJson::new).collect(),
            untested: untested.collect(),
            coverage_shortfall: report.coverage_shortfall.as_deref(),
            behaviour_changes: changes.map(BehaviourChangeJson::new).collect(),
            new_cycles: &report.new_cycles,
            not_checked: &report.not_checked,
        }
    }
}

impl<'a> BehaviourChangeJson<'a> {
    fn new(change: &'a BehaviourChange) -> Self {
        Self {
            severity: change.difference.severity,
            summary: change.summary(),
            commit: change.commit.to_string(),
            method: change.difference.method.as_ref(),
        }
    }
}
