//! Ranks the suspects for the latest failures, and reads the lines of a failure's trace.

use crate::domain::{Job, Result};
use crate::languages;
use crate::ops::test;
use crate::ops::triage::{self, Findings, TriageRequest};
pub use crate::syntax::FILE_UNIT_NAME;
use crate::workspace::Workspace;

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

/// Ranks after running whatever tests that takes.
pub fn rank_by_running(workspace: &Workspace, job: &Job) -> Result<Ranking> {
    let findings = triage::investigate(workspace, &TriageRequest::default(), job)?;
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
