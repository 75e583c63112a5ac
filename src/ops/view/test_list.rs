//! Loads the tests in the order to run them, and gives the shorter forms of their names.

use crate::domain::{Job, Result, TestId};
use crate::languages;
use crate::ops::order::{self, OrderRequest, OrderedTest};
use crate::workspace::Workspace;

/// The characters that may stand between a test's own name and its class or file.
const NAME_SEPARATORS: [char; 2] = [':', '#'];

/// Orders the tests of the configured manual plan or, without one, the tests in the code.
pub fn load(workspace: &Workspace, job: &Job) -> Result<Vec<OrderedTest>> {
    let plan = workspace.config.test.plan.as_ref();
    let request = OrderRequest {
        plan: plan.map(|plan| workspace.repository.root().join(plan)),
        ..OrderRequest::default()
    };
    Ok(order::tests(workspace, &request, job)?.tests)
}

/// The id without the folders or packages that lead to its suite.
pub fn name_from_suite(test: &TestId) -> &str {
    languages::short_test_name(test)
}

/// The id without its suite. This is empty for an id that stands for a whole suite.
pub fn name_within_suite(test: &TestId) -> &str {
    test.0[test.suite().len()..].trim_start_matches(NAME_SEPARATORS)
}

/// Whatever follows the last separator in the id, even if that lies within the parameters.
pub fn last_segment(test: &TestId) -> &str {
    test.0.rsplit(NAME_SEPARATORS).next().unwrap_or_default()
}
