//! The tests most worth running before a push: named, or run if the user has asked for that.

use std::time::Duration;

use crate::domain::{CommitId, Job, Result, TestId};
use crate::ops::order::{self, Choice};
use crate::ops::test::{self, Order, Tested};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

const NAMED: usize = 3;

/// Only tests that something ties to the change.
pub fn first_few(workspace: &Workspace, span: &ChangeRange, job: &Job) -> Result<Vec<TestId>> {
    let ordering = order::of_span(workspace, span, Default::default(), order::Care::Quick, job)?;
    let mut functions = Vec::new();
    for test in ordering
        .tests
        .iter()
        .filter(|test| test.is_linked)
        .map(|test| TestId(test.id.without_parameters().into()))
    {
        if functions.len() == NAMED {
            break;
        }
        functions.extend(Some(test).filter(|test| !functions.contains(test)));
    }
    Ok(functions)
}

/// Nothing that the repository's own config says is run.
pub fn run(
    workspace: &Workspace,
    base: Option<CommitId>,
    tip: CommitId,
    budget: Duration,
    job: &Job,
) -> Result<Tested> {
    let choice = Choice {
        budget: Some(budget),
        ..Choice::default()
    };
    test::run(
        &workspace.with_own_config()?,
        &Order {
            revision: Some(tip.to_string()),
            since: base.map(|base| base.to_string()),
            choice,
            ..Order::default()
        },
        job,
    )
}
