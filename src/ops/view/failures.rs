//! Ranks the suspects for the latest failures, and reads the lines of a failure's trace.

use crate::domain::{CommitId, GeneratedFile, Job, Result, TestId};
use crate::languages;
use crate::ops::test;
use crate::ops::triage::{self, Findings, TriageRequest};
pub use crate::syntax::FILE_UNIT_NAME;
use crate::workspace::{TestedCode, Workspace};

/// The findings of triage at one moment.
pub struct Ranking {
    /// The newest test run that the findings take into account, if any test has run.
    pub run: Option<i64>,
    /// This is `None` if no test is failing on record.
    pub findings: Option<Findings>,
}

/// Ranks from the record, running nothing. Gives `None` if `known_run` is still the newest run.
pub fn rank_if_outdated(
    workspace: &Workspace,
    known_run: Option<i64>,
    job: &Job,
) -> Result<Option<Ranking>> {
    let run = test::latest_run(workspace)?;
    if run == known_run {
        return Ok(None);
    }
    let findings = triage::from_record(workspace, job)?;
    Ok(Some(Ranking { run, findings }))
}

/// A generated test that fails on a commit, and that need not be in the project.
#[derive(Clone)]
pub struct GeneratedFailure {
    pub commit: CommitId,
    pub file: GeneratedFile,
    pub test: TestId,
}

/// Ranks after running whatever tests that takes.
pub fn rank_by_running(workspace: &Workspace, job: &Job) -> Result<Ranking> {
    rank_for(workspace, &TriageRequest::default(), job)
}

/// Runs the test on its commit and on the parent, in a scratch checkout, and ranks its suspects.
pub fn rank_generated(
    workspace: &Workspace,
    failure: &GeneratedFailure,
    job: &Job,
) -> Result<Ranking> {
    let tree = workspace.repository.tree_with_file(
        failure.commit,
        &failure.file.path,
        failure.file.source.as_bytes(),
        &workspace.kept_objects(),
    )?;
    let request = TriageRequest {
        tests: vec![failure.test.clone()],
        good_revision: Some(format!("{}^", failure.commit)),
        failing_code: Some(TestedCode {
            tree,
            commit: Some(failure.commit),
            has_uncommitted_work: true,
        }),
        ..TriageRequest::default()
    };
    rank_for(workspace, &request, job)
}

fn rank_for(workspace: &Workspace, request: &TriageRequest, job: &Job) -> Result<Ranking> {
    let findings = triage::investigate(workspace, request, job)?;
    Ok(Ranking {
        run: test::latest_run(workspace)?,
        findings: Some(findings),
    })
}

/// Whether the test runner marks this line of a trace as the one that says what went wrong.
pub fn is_marked_as_cause(line: &str) -> bool {
    languages::is_cause_in_trace(line)
}

/// Whether this line of a trace states an error, be it the last one or one that led to it.
pub fn states_an_error(line: &str) -> bool {
    is_marked_as_cause(line) || line.starts_with("Caused by")
}
