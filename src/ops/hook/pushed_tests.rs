//! The tests most worth running before a push. The hook names them, or runs them if the user has
//! asked for that.

use std::time::Duration;

use crate::domain::{Job, Result, TestId};
use crate::ops::check::{self, CheckReport, CheckRequest};
use crate::ops::order::{self, SelectionRules};
use crate::ops::test::{self, TestRequest, TestRunReport};
use crate::workspace::{ChangeRange, Workspace};

const TESTS_NAMED: usize = 3;

/// The first few test functions of the order, among those that something ties to the change.
pub fn tests_to_run_first(
    workspace: &Workspace,
    range: &ChangeRange,
    job: &Job,
) -> Result<Vec<TestId>> {
    let test_order = order::tests_of_range(
        workspace,
        range,
        &[],
        Default::default(),
        order::InventoryAccuracy::Quick,
        job,
    )?;
    let mut functions = Vec::new();
    for test in test_order.tests.iter().filter(|test| test.is_linked) {
        let function = TestId(test.id.without_parameters().into());
        if !functions.contains(&function) {
            functions.push(function);
        }
        if functions.len() == TESTS_NAMED {
            break;
        }
    }
    Ok(functions)
}

/// Tests the pushed tip for as long as `hook.tests` allows. No command from the repository's own
/// config is run.
pub fn run_tests(workspace: &Workspace, range: &ChangeRange, job: &Job) -> Result<TestRunReport> {
    let request = TestRequest {
        revision: range.tip.map(|tip| tip.to_string()),
        since: range.base.map(|base| base.to_string()),
        selection_rules: SelectionRules {
            budget: Some(workspace.config.hook.tests),
            ..SelectionRules::default()
        },
        ..TestRequest::default()
    };
    test::run(&for_the_hook(workspace)?, &request, job)
}

/// Checks the pushed change. Here too, no command from the repository's own config is run.
pub fn check_push(
    workspace: &Workspace,
    range: &ChangeRange,
    budget: Duration,
    job: &Job,
) -> Result<CheckReport> {
    check::run_on(
        &for_the_hook(workspace)?,
        range,
        &CheckRequest::within(budget),
        job,
    )
}

fn for_the_hook(workspace: &Workspace) -> Result<Workspace> {
    let mut workspace = workspace.with_own_config()?;
    // The range has taken the base into account already, if it resolves.
    workspace.config.diff.base = None;
    Ok(workspace)
}
