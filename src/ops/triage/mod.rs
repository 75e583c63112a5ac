//! From failing tests to ranked methods.

mod case;
mod collect;
mod confirm;
mod constants;
mod failures;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use case::Site;
pub use confirm::{Proof, confirm};
pub use failures::test_names;

use crate::change::FileDiff;
use crate::domain::{CommitId, Job, LineSet, Observations, Result, TestId, TestResult};
use crate::triage::{self, Ranked, Technique};
use crate::workspace::Workspace;
use crate::workspace::recording_runner::TestedCode;

#[derive(Clone, Default)]
pub struct Question {
    /// Tests, classes or files; none for the latest failures.
    pub tests: Vec<TestId>,
    pub good: Option<String>,
    pub technique: Technique,
    /// For the runner; `None` for those of the run that failed.
    pub arguments: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct Findings {
    /// The failures that were ranked.
    pub groups: Vec<Group>,
    /// Over all groups, best first.
    pub suspects: Vec<Suspect>,
    pub flaky: Vec<TestResult>,
    pub good: Option<CommitId>,
    pub notes: Vec<String>,
    pub runs: usize,
    pub arguments: Vec<String>,
    /// The text of each file with a suspect, as it was tested.
    pub sources: Arc<BTreeMap<String, Vec<u8>>>,
    subject: TestedCode,
    diffs: Arc<Vec<FileDiff>>,
}

#[derive(Clone)]
pub struct Group {
    pub failures: Vec<TestResult>,
    pub suspects: Vec<Suspect>,
}

#[derive(Clone)]
pub struct Suspect {
    pub site: Site,
    pub score: f64,
    pub evidence: Vec<String>,
    /// Where to look first.
    pub lines: LineSet,
    pub gained: LineSet,
    pub lost: LineSet,
    pub proof: Option<Proof>,
}

/// What was seen of the failures, before any ranking.
struct FailureEvidence {
    subject: TestedCode,
    /// Those that fail each time.
    failing: Vec<TestResult>,
    flaky: Vec<TestResult>,
    here: Observations,
    good: Option<TestedCode>,
    on_good: Observations,
    arguments: Vec<String>,
    notes: Vec<String>,
    runs: usize,
}

/// Runs whatever is needed.
pub fn investigate(workspace: &Workspace, question: &Question, job: &Job) -> Result<Findings> {
    rank(
        workspace,
        collect::by_running(workspace, question, job)?,
        question.technique,
        job,
    )
}

/// Runs nothing, and so may be used just to look. `None` if no test is failing on record.
pub fn from_record(workspace: &Workspace, job: &Job) -> Result<Option<Findings>> {
    collect::from_record(workspace)?
        .map(|material| rank(workspace, material, Technique::Default, job))
        .transpose()
}

fn rank(
    workspace: &Workspace,
    mut material: FailureEvidence,
    technique: Technique,
    job: &Job,
) -> Result<Findings> {
    job.report("ranking", 0, 0);
    let built = case::build(workspace, &material, job)?;
    let suspects = |ranking: Vec<Ranked>| -> Vec<_> {
        let suspect = |Ranked {
                           method,
                           score,
                           mut evidence,
                           lines,
                           gained,
                           lost,
                       }| {
            let site: &Site = &built.sites[method];
            if site.is_removed {
                evidence =
                    vec!["was removed, and ran for the failing test on the good commit".into()];
            }
            let [lines, lost] =
                [lines, lost].map(|lines: LineSet| lines.filtered(|_| !site.is_removed));
            Suspect {
                site: site.clone(),
                score,
                evidence,
                lines,
                gained,
                lost,
                proof: None,
            }
        };
        ranking.into_iter().map(suspect).collect()
    };
    let group = |group: triage::Group| Group {
        failures: group
            .tests
            .iter()
            .map(|test| material.failing[*test].clone())
            .collect(),
        suspects: suspects(group.suspects),
    };
    let groups: Vec<_> = triage::group(&built.case, technique)
        .into_iter()
        .map(group)
        .collect();
    // The paper's techniques know nothing of groups.
    let overall = match technique {
        _ if groups.is_empty() => Vec::new(),
        Technique::Default => groups
            .iter()
            .flat_map(|group| group.suspects.clone())
            .collect(),
        _ => suspects(triage::rank(
            &built.case,
            &built.case.failing.iter().collect::<Vec<_>>(),
            technique,
        )),
    };
    if !groups.is_empty() && material.good.is_none() {
        material.notes.push(
            "no good commit is known, so changes play no part in the ranking; name one with --good"
                .into(),
        );
    }
    if !groups.is_empty()
        && built.case.failing.iter().all(|test| test.ran.is_empty())
        && material.here.outside_tests.files.is_empty()
    {
        material.notes.push(
            "there is no coverage of the failing tests, so only traces and changes are used".into(),
        );
    }
    let FailureEvidence {
        subject,
        flaky,
        good,
        arguments,
        notes,
        runs,
        ..
    } = material;
    let (good, sources, diffs) = (
        good.and_then(|good| good.commit),
        built.sources.into(),
        built.diffs.into(),
    );
    let mut findings = Findings {
        groups,
        suspects: overall,
        flaky,
        good,
        notes,
        runs,
        arguments,
        sources,
        subject,
        diffs,
    };
    findings.sort();
    Ok(findings)
}

impl Findings {
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.groups.iter().flat_map(|group| &group.failures)
    }

    /// Best first, with each method once.
    fn sort(&mut self) {
        for suspects in self
            .groups
            .iter_mut()
            .map(|group| &mut group.suspects)
            .chain([&mut self.suspects])
        {
            suspects.sort_by(|a, b| b.score.total_cmp(&a.score));
            let mut seen = std::collections::HashSet::new();
            suspects.retain(|suspect| seen.insert(suspect.site.id));
        }
    }
}

impl Suspect {
    /// The line to open.
    pub fn focus(&self) -> u32 {
        self.lines.iter().next().unwrap_or(self.site.line)
    }
}
