//! Orders the tests in the code, by their history and by the impact of the change.

use rayon::prelude::*;

use super::affected::{AssessedChange, assess};
use super::ordered::{OrderedTest, SourceLocation, TestOrder};
use crate::change::FileDiff;
use crate::deps::TestLink;
use crate::domain::{Job, Result};
use crate::impact::{self, Inventory, ListedTest};
use crate::test_order::{self, Candidate, ChangeText, OrderSettings, RankedTest};
use crate::workspace::inventory::{InventoryAccuracy, load_inventory};
use crate::workspace::{ChangeRange, Workspace, change_text, test_history};

/// Orders the tests that the newer end of the range has.
pub fn tests_of_range(
    workspace: &Workspace,
    range: &ChangeRange,
    settings: OrderSettings,
    accuracy: InventoryAccuracy,
    job: &Job,
) -> Result<TestOrder> {
    let (learned, inventory) = rayon::join(
        || test_history::update_test_history(workspace, job),
        || load_inventory(workspace, range, accuracy, job),
    );
    let learned = learned?;
    let inventory = inventory?;
    let listed = impact::list_tests(&inventory, &learned.recorded_tests());
    let history = learned.history;
    if listed.is_empty() {
        return Ok(TestOrder {
            tests: Vec::new(),
            why_all_affected: None,
            history,
        });
    }

    let AssessedChange { impact, diffs } = assess(workspace, range, &inventory, &listed, job)?;
    let links = impact::link_tests(&inventory, &listed, &impact, &diffs);
    let candidates: Vec<_> = listed.par_iter().zip(links).map(to_candidate).collect();
    let change = describe_change(workspace, range, &diffs)?;
    let backend = &mut workspace.backend(job);
    let ranking = test_order::rank(&history, &change, &candidates, settings, backend)?;

    let to_ordered = |ranked: RankedTest| {
        let index = ranked.candidate;
        let mut test = OrderedTest::new(ranked, &candidates[index], &history);
        test.affected |= impact.affects(index);
        test.location = location_of(&listed[index], &inventory);
        test
    };
    Ok(TestOrder {
        tests: ranking.into_par_iter().map(to_ordered).collect(),
        why_all_affected: impact.why_all_affected(),
        history,
    })
}

/// Reads HEAD's source into the cache, so that the first push has only its own changes to read.
pub fn warm_source_cache(workspace: &Workspace, job: &Job) -> Result<()> {
    let range = ChangeRange::between(workspace, None, workspace.repository.head)?;
    load_inventory(workspace, &range, InventoryAccuracy::Exact, job)?;
    Ok(())
}

fn to_candidate((test, links): (&ListedTest, Vec<TestLink>)) -> Candidate {
    let text = test.id.without_parameters().into();
    Candidate::new(test.id.clone(), text, links)
}

fn location_of(test: &ListedTest, inventory: &Inventory) -> Option<SourceLocation> {
    Some(SourceLocation {
        path: inventory.files[test.file?].path.clone(),
        line: test.definition.map_or(1, |definition| definition.line),
    })
}

/// Joins the messages of the commits with the names of the changed files and methods.
fn describe_change(
    workspace: &Workspace,
    range: &ChangeRange,
    diffs: &[FileDiff],
) -> Result<ChangeText> {
    let mut parts = vec![change_text::commit_messages(workspace, range)?];
    for diff in diffs {
        parts.push(diff.path.clone());
        parts.extend(diff.methods.iter().map(|method| method.name.clone()));
    }
    Ok(ChangeText::of(&parts.join("\n")))
}
