//! `triage`: gathers the evidence of failing tests, and has their suspects ranked.

mod authorship;
mod confirm;
mod experiments;
mod findings;
mod good_commit;
mod investigation;
mod recorded_failures;
mod test_names;
mod trials;

pub use confirm::{ConfirmRequest, confirm};
pub use experiments::TriageRequest;
pub use findings::Findings;
pub use test_names::test_names;
pub(super) use test_names::{first_unknown_name, is_named_by_any, no_such_test};

use crate::domain::{Job, Result, TestResult};
use crate::store::Record;
use crate::triage::Technique;
pub use crate::triage::{Cause, CauseHunk, CauseMethod, FailureGroup, Proof, Suspect};
use crate::workspace::{TestedCode, Workspace};
use investigation::Investigation;

/// Ranks the suspects of failing tests, after running whatever tests that takes.
pub fn investigate(workspace: &Workspace, request: &TriageRequest, job: &Job) -> Result<Findings> {
    let (investigation, mut runner) = experiments::gather_evidence(workspace, request, job)?;
    let mut findings = Findings::rank(workspace, investigation, request.technique, job)?;
    if let Some(confirmation) = request.confirmation {
        confirm::confirm_with(&mut runner, workspace, &mut findings, confirmation, job)?;
    }
    Ok(findings)
}

/// Ranks the suspects of the tests that are failing on record, if there are any. This runs nothing,
/// so it is safe to use on a repository that is not trusted.
pub fn from_record(workspace: &Workspace, job: &Job) -> Result<Option<Findings>> {
    let Some(investigation) = Investigation::from_record(workspace)? else {
        return Ok(None);
    };
    Findings::rank(workspace, investigation, Technique::Default, job).map(Some)
}

/// The commit that these failures would be compared with, found without running anything.
pub fn good_commit_on_record(
    workspace: &Workspace,
    failing_code: TestedCode,
    failures: &[TestResult],
) -> Result<Option<TestedCode>> {
    let record = Record::open(&workspace.state_dir)?;
    good_commit::find_good_commit(workspace, &record, failing_code, failures)
}

/// Ranks the suspects of these failures from what the record has of both versions, running nothing.
pub fn of_failures(
    workspace: &Workspace,
    failures: Vec<TestResult>,
    failing_code: TestedCode,
    good_code: Option<TestedCode>,
    job: &Job,
) -> Result<Findings> {
    let record = Record::open(&workspace.state_dir)?;
    let investigation = Investigation::of_failures(&record, failures, failing_code, good_code)?;
    Findings::rank(workspace, investigation, Technique::Default, job)
}
