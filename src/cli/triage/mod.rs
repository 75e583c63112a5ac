//! `triage`: prints the suspects of failing tests, and their cause if that is asked for.

pub(super) mod json;
pub(super) mod text;

use super::args::{self, Format};
use super::console::{Console, warn};
use crate::domain::{Error, Result};
use crate::ops::triage::{self, ConfirmRequest, Findings, TriageRequest};
use crate::workspace::Workspace;
use json::TriageJson;

/// Without `--max-count`, each group shows this many suspects.
const SUSPECTS_IN_TEXT: usize = 5;

pub fn run(mut workspace: Workspace, arguments: args::Triage, console: &mut Console) -> Result<()> {
    if arguments.patch && console.format == Format::Json {
        return Err(Error::input("--patch prints a patch, and no JSON"));
    }
    arguments.running.apply(&mut workspace);
    let mut request = TriageRequest {
        tests: triage::test_names(&workspace, &arguments.tests),
        good_revision: arguments.good,
        technique: arguments.technique,
        ..TriageRequest::default()
    };
    if !arguments.running.arguments.is_empty() {
        request.runner_arguments = Some(arguments.running.arguments);
    }
    let seeks_cause = arguments.confirm || arguments.patch;
    if seeks_cause {
        request.confirmation = Some(ConfirmRequest {
            budget: arguments.budget,
            only_site: None,
        });
    }
    let findings = console.with_children(|job| triage::investigate(&workspace, &request, job))?;

    if arguments.patch || console.format == Format::Json {
        for note in findings.all_notes() {
            warn(&note);
        }
    }
    if arguments.patch {
        return print_patch(&findings, console);
    }
    console.result(&TriageJson::new(&findings, arguments.limit), || {
        let limit = arguments.limit.unwrap_or(SUSPECTS_IN_TEXT);
        text::lines(&findings, limit, seeks_cause)
    })
}

fn print_patch(findings: &Findings, console: &mut Console) -> Result<()> {
    if findings.groups.is_empty() {
        warn("no test fails every time, so there is nothing to undo");
    } else if findings.patch.is_empty() {
        warn("no cause was proved, so the patch is empty");
    }
    console.raw(&findings.patch)
}
