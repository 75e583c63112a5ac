//! What `triage` prints as JSON.

use serde::Serialize;

use crate::domain::TestResult;
use crate::ops::triage::{CauseMethod, FailureGroup, Findings, Proof, Suspect};

/// Without `--max-count`, each group has this many suspects. The overall list has them all.
const SUSPECTS_IN_JSON: usize = 10;

#[derive(Serialize)]
pub struct TriageJson<'a> {
    cause: Vec<CauseJson<'a>>,
    failures: Vec<&'a str>,
    flaky: Vec<&'a str>,
    good: Option<String>,
    groups: Vec<GroupJson<'a>>,
    notes: Vec<String>,
    runs: usize,
    suspects: Vec<SuspectJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    cause: Vec<CauseJson<'a>>,
    failures: Vec<&'a str>,
    notes: &'a [String],
    suspects: Vec<SuspectJson<'a>>,
}

#[derive(Serialize, PartialEq)]
struct CauseJson<'a> {
    /// That of its first hunk. This is null for work that is not committed.
    commit: Option<String>,
    hunks: Vec<HunkJson<'a>>,
    line: u32,
    lines: Vec<u32>,
    name: &'a str,
    path: &'a str,
}

#[derive(Serialize, PartialEq)]
struct HunkJson<'a> {
    commit: Option<String>,
    line: u32,
    new: &'a [String],
    old: &'a [String],
}

#[derive(Serialize)]
pub struct SuspectJson<'a> {
    /// Whether undoing its change cured a failure. This is null if that could not be tried.
    confirmed: Option<bool>,
    evidence: &'a [String],
    line: u32,
    lines: Vec<u32>,
    name: &'a str,
    path: &'a str,
    score: f64,
}

impl<'a> TriageJson<'a> {
    pub fn new(findings: &'a Findings, limit: Option<usize>) -> Self {
        let group_json = |group: &'a FailureGroup| GroupJson {
            cause: CauseJson::list(group),
            failures: ids_of(&group.failures),
            notes: &group.notes,
            suspects: SuspectJson::list(&group.suspects, limit.unwrap_or(SUSPECTS_IN_JSON)),
        };
        let mut cause = Vec::new();
        for method in findings.groups.iter().flat_map(CauseJson::list) {
            if !cause.contains(&method) {
                cause.push(method);
            }
        }
        Self {
            cause,
            failures: ids_of(findings.failures()),
            flaky: ids_of(&findings.flaky),
            good: findings.good_commit.map(|commit| commit.to_string()),
            groups: findings.groups.iter().map(group_json).collect(),
            notes: findings.all_notes(),
            runs: findings.run_count,
            suspects: SuspectJson::list(&findings.suspects, limit.unwrap_or(usize::MAX)),
        }
    }
}

impl<'a> CauseJson<'a> {
    fn list(group: &'a FailureGroup) -> Vec<Self> {
        let methods = group.cause.iter().flat_map(|cause| &cause.methods);
        methods.map(Self::new).collect()
    }

    fn new(method: &'a CauseMethod) -> Self {
        let mut hunks = Vec::new();
        for hunk in &method.hunks {
            hunks.push(HunkJson {
                commit: hunk.commit.map(|commit| commit.to_string()),
                line: hunk.first_line(),
                new: &hunk.new_text,
                old: &hunk.old_text,
            });
        }
        Self {
            commit: hunks[0].commit.clone(),
            hunks,
            line: method.line,
            lines: method.lines().iter().collect(),
            name: &method.name,
            path: &method.path,
        }
    }
}

impl<'a> SuspectJson<'a> {
    fn list(suspects: &'a [Suspect], limit: usize) -> Vec<Self> {
        suspects.iter().take(limit).map(Self::new).collect()
    }

    pub fn new(suspect: &'a Suspect) -> Self {
        Self {
            confirmed: match suspect.proof {
                Some(Proof::Cures { .. }) => Some(true),
                Some(Proof::NoEffect) => Some(false),
                Some(Proof::DoesNotBuild | Proof::FailsInAnotherWay) | None => None,
            },
            evidence: &suspect.reasons,
            line: suspect.site.line,
            lines: suspect.lines.iter().collect(),
            name: &suspect.site.name,
            path: &suspect.site.path,
            score: suspect.score,
        }
    }
}

fn ids_of<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> Vec<&'a str> {
    results.into_iter().map(|test| test.id.0.as_str()).collect()
}
