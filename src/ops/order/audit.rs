//! Checks `--affected` against a run of all the tests, and says what it could not see.

use std::collections::HashSet;

use super::ordered::TestOrder;
use crate::domain::text::pluralize;
use crate::domain::{Result, TestId};
use crate::language::runner::FinishedRun;
use crate::store::{Audit, Record};
use crate::workspace::Workspace;

impl TestOrder {
    /// The tests that `--affected` leaves out.
    pub fn unaffected(&self) -> HashSet<TestId> {
        let unaffected = self.tests.iter().filter(|test| !test.affected);
        unaffected.map(|test| test.id.clone()).collect()
    }

    /// Says how many tests run only because not all that they use was seen, and gives an example.
    pub fn describe_unseen(&self) -> Option<String> {
        let mut unseen = self
            .tests
            .iter()
            .filter_map(|test| Some((&test.id, test.blind_spot.as_ref()?)));
        let (test, blind_spot) = unseen.next()?;
        Some(match unseen.count() {
            0 => format!("{test} always runs, since it {blind_spot}"),
            others => format!(
                "{} tests always run, since not all that they use was seen: {test} {blind_spot}",
                others + 1
            ),
        })
    }
}

/// Records how the choice that was made before a run of all the tests holds up against its results.
/// Gives the failing tests that `--affected` would have left out.
pub fn audit(
    workspace: &Workspace,
    unaffected: &HashSet<TestId>,
    finished: &FinishedRun,
) -> Result<Vec<TestId>> {
    let mut audit = Audit::default();
    for result in &finished.observations.results {
        let is_left_out = unaffected.contains(&result.id);
        audit.test_count += 1;
        audit.left_out_count += u32::from(is_left_out);
        audit.failure_count += u32::from(result.is_failure());
        if is_left_out && result.is_failure() {
            audit.missed.push(result.id.clone());
        }
    }
    // A choice of all the tests cannot be wrong, and would only flatter the tally.
    if audit.left_out_count > 0 {
        Record::open(&workspace.state_dir)?.add_audit(&audit)?;
    }
    Ok(audit.missed)
}

/// The warning for the failing tests that `--affected` would have left out, if there are any.
pub fn describe_missed(missed: &[TestId]) -> Option<String> {
    let first = missed.first()?;
    Some(format!(
        "`--affected` would have left out {}, starting with {first}. Unless it is flaky, \
         it depends on something that forewarn cannot see; list it under test.always_run",
        pluralize(missed.len(), "failing test"),
    ))
}
